//! Tic-tac-toe on a board of any size.

use super::play::Play;
use crate::{Board, Mark, Move, Square};

pub(super) struct Free;

impl Play for Free {
    fn can_still_win(&self, board: &Board, turn: Mark, mark: Mark) -> bool {
        can_complete_a_line(board, mark, turn)
    }
}

/// A square is harmless if the other side would not win on it. Given this many to spare, that side
/// is assumed to have enough that make no line together, which keeps the search short.
const SPARE_SQUARES: usize = 8;

/// `mark` can complete a line that has none of the other side's marks, if that side can spend all
/// its turns meanwhile elsewhere without winning first.
fn can_complete_a_line(board: &Board, mark: Mark, turn: Mark) -> bool {
    let other = mark.other();
    let is_harmless = |&square: &Square| !board.makes_a_line(Move::to(square), other);
    let harmless = Vec::from_iter(board.squares_with(None).filter(is_harmless));
    let is_open = |line: &Vec<Square>| line.iter().all(|&square| board.get(square) != Some(other));
    board.rules().lines().filter(is_open).any(|line| {
        let missing = line.iter().filter(|&&square| board.get(square).is_none()).count();
        let turns = missing.saturating_sub(usize::from(turn == mark));
        let elsewhere = Vec::from_iter(harmless.iter().copied().filter(|it| !line.contains(it)));
        elsewhere.len() >= turns + SPARE_SQUARES
            || can_place(&mut board.clone(), other, &elsewhere, turns)
    })
}

/// Whether `mark` can take `count` of the squares without making a line.
fn can_place(board: &mut Board, mark: Mark, squares: &[Square], count: usize) -> bool {
    if count == 0 || squares.len() < count {
        return count == 0;
    }
    let (square, rest) = (squares[0], &squares[1..]);
    let is_harmless = !board.makes_a_line(Move::to(square), mark);
    board.set(square, Some(mark));
    let fits = is_harmless && can_place(board, mark, rest, count - 1);
    board.set(square, None);
    fits || can_place(board, mark, rest, count)
}
