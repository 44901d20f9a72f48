//! A side's fourth mark removes its oldest. The board's memory is the last six moves, oldest first.

use super::{
    pieces::{check_count, legal_moves},
    play::{Choices, Play, placement},
};
use crate::{Board, IllegalMove, InvalidPosition, Mark, Move, Rules, Square};

pub(super) struct Vanishing;

impl Move {
    /// Whether this move, as its player asked for it, is the one that a game has recorded.
    pub fn is_recorded_as(self, recorded: Self, rules: Rules) -> bool {
        self == recorded || (rules == Rules::VANISHING && self == Self::to(recorded.square))
    }
}

impl Play for Vanishing {
    fn moves(&self, board: &Board, mark: Mark) -> Vec<Move> {
        let from = next_to_vanish(board, mark);
        board.squares_with(None).map(|square| Move { from, square }).collect()
    }

    /// A move may name the mark that vanishes, as those of a game's record do.
    fn check(&self, board: &Board, played: Move, mark: Mark) -> Result<Move, IllegalMove> {
        match next_to_vanish(board, mark) {
            None => placement(played),
            Some(oldest) if played.from.is_some_and(|from| from != oldest) => {
                Err(IllegalMove::NotOldest)
            }
            from => Ok(Move { from, ..played }),
        }
    }

    fn remember(&self, board: &mut Board, played: Move) {
        board.memory.rotate_left(1);
        board.memory[board.memory.len() - 1] = Some(played.square as u8);
    }

    fn can_still_win(&self, _: &Board, _: Mark, _: Mark) -> bool {
        true
    }

    fn choices(&self, board: &Board, mark: Mark) -> Choices {
        legal_moves(self, board, mark)
    }

    fn check_board(&self, board: &Board, turn: Mark) -> Result<(), InvalidPosition> {
        check_count(board, turn)
    }

    fn moves_remembered(&self) -> usize {
        2 * Rules::PIECES
    }

    /// Any six moves in a row make the board by themselves, so they may as well be the first.
    fn rewind(&self, board: &Board, recent: &[Move]) -> (Board, Vec<Move>) {
        let mut moves = recent.to_vec();
        moves.iter_mut().take(self.moves_remembered()).for_each(|played| played.from = None);
        (Board::empty(board.rules()), moves)
    }
}

fn next_to_vanish(board: &Board, mark: Mark) -> Option<Square> {
    let remembered = board.memory.into_iter().flatten().map(Square::from);
    remembered.filter(|&square| board.get(square) == Some(mark)).nth_back(Rules::PIECES - 1)
}
