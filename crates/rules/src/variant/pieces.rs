//! Each side places three pieces on the classic board, and then moves them.

use super::{
    free::Free,
    kind::Movement,
    play::{Choices, Play, placement},
};
use crate::{Board, IllegalMove, InvalidPosition, Mark, Move, Rules, Square};

impl Movement {
    fn reaches(self, from: Square, to: Square) -> bool {
        const CENTER: Square = 4;
        let steps = (from % 3).abs_diff(to % 3) + (from / 3).abs_diff(to / 3);
        // Both diagonals run through the center.
        self == Self::Anywhere || steps == 1 || from == CENTER || to == CENTER
    }
}

impl Play for Movement {
    fn moves(&self, board: &Board, mark: Mark) -> Vec<Move> {
        if !are_all_down(board, mark) {
            return Free.moves(board, mark);
        }
        let slides_to = |square| {
            let near =
                board.squares_with(Some(mark)).filter(move |&from| self.reaches(from, square));
            near.map(move |from| Move::slide(from, square))
        };
        board.squares_with(None).flat_map(slides_to).collect()
    }

    /// When several errors apply, the order of the arms picks the one that the API promises.
    fn check(&self, board: &Board, played: Move, mark: Mark) -> Result<Move, IllegalMove> {
        match played.from {
            _ if !are_all_down(board, mark) => placement(played),
            None => Err(IllegalMove::MustMovePiece),
            Some(from) if board.get(from) != Some(mark) => Err(IllegalMove::NotOwnPiece),
            Some(from) if !self.reaches(from, played.square) => Err(IllegalMove::TooFar),
            Some(_) => Ok(played),
        }
    }

    /// Pieces that move can always come to stand in a line.
    fn can_still_win(&self, _: &Board, _: Mark, _: Mark) -> bool {
        true
    }

    fn choices(&self, board: &Board, mark: Mark) -> Choices {
        legal_moves(self, board, mark)
    }

    fn check_board(&self, board: &Board, turn: Mark) -> Result<(), InvalidPosition> {
        check_count(board, turn)
    }
}

fn are_all_down(board: &Board, mark: Mark) -> bool {
    board.squares_with(Some(mark)).count() >= Rules::PIECES
}

pub(super) fn legal_moves(play: &dyn Play, board: &Board, mark: Mark) -> Choices {
    let moves = if are_all_down(board, mark) { play.moves(board, mark) } else { Vec::new() };
    Choices { moves, squares: Vec::new() }
}

/// The side that has just moved has at least as many pieces as the other.
pub(super) fn check_count(board: &Board, turn: Mark) -> Result<(), InvalidPosition> {
    let count = board.squares_with(Some(turn.other())).count();
    if count > Rules::PIECES { Err(InvalidPosition::TooManyPieces) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_step_follows_the_eight_lines() {
        let reach = |from| {
            Vec::from_iter((0..9).filter(|&to| to != from && Movement::Adjacent.reaches(from, to)))
        };
        assert_eq!(reach(0), [1, 3, 4]);
        assert_eq!(reach(2), [1, 4, 5]);
        assert_eq!(reach(3), [0, 4, 6]);
        assert_eq!(reach(4), [0, 1, 2, 3, 5, 6, 7, 8]);
    }
}
