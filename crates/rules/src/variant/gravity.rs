//! Marks fall to the lowest free square of their column.

use std::collections::HashSet;

use super::play::{Choices, Play, placement, playable_squares, some_game_is_won};
use crate::{Board, IllegalMove, InvalidPosition, Mark, Move, Square};

/// A board whose past is not found within this many steps is given the benefit of the doubt.
const MAX_STEPS_BACK: usize = 2000;

pub(super) struct Gravity;

impl Play for Gravity {
    fn moves(&self, board: &Board, _: Mark) -> Vec<Move> {
        board
            .squares_with(None)
            .filter(|&square| is_supported(board, square))
            .map(Move::to)
            .collect()
    }

    fn check(&self, board: &Board, played: Move, _: Mark) -> Result<Move, IllegalMove> {
        if is_supported(board, played.square) {
            placement(played)
        } else {
            Err(IllegalMove::NotLowest)
        }
    }

    fn can_still_win(&self, board: &Board, turn: Mark, mark: Mark) -> bool {
        some_game_is_won(self, (board.clone(), turn), mark, |board| {
            let is_blocked = |&square: &Square| board.get(square) == Some(mark.other());
            board.rules().lines().any(|line| !line.iter().any(is_blocked))
        })
    }

    fn choices(&self, board: &Board, mark: Mark) -> Choices {
        playable_squares(self, board, mark)
    }

    fn check_board(&self, board: &Board, turn: Mark) -> Result<(), InvalidPosition> {
        let mut marks = Mark::BOTH.into_iter().flat_map(|mark| board.squares_with(Some(mark)));
        if !marks.all(|square| is_supported(board, square)) {
            Err(InvalidPosition::Floating)
        } else if can_be_emptied(&mut board.clone(), turn.other(), &mut HashSet::new()) {
            Ok(())
        } else {
            Err(InvalidPosition::Impossible(turn))
        }
    }
}

fn is_supported(board: &Board, square: Square) -> bool {
    let below = square + Square::from(board.rules().width());
    below >= board.rules().square_count() || board.get(below).is_some()
}

/// Whether the sides can take turns at lifting their own marks off the top, until none is left.
fn can_be_emptied(board: &mut Board, mark: Mark, seen: &mut HashSet<Board>) -> bool {
    let (width, own) =
        (board.rules().width().into(), Vec::from_iter(board.squares_with(Some(mark))));
    if own.is_empty() || seen.len() > MAX_STEPS_BACK {
        return true;
    }
    seen.insert(board.clone())
        && own.into_iter().any(|square| {
            if square.checked_sub(width).is_some_and(|above| board.get(above).is_some()) {
                return false;
            }
            board.set(square, None);
            let is_emptied = can_be_emptied(board, mark.other(), seen);
            board.set(square, Some(mark));
            is_emptied
        })
}
