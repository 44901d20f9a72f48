//! Nine classic boards in one of 9 by 9. A move's place in its small board names the small board of
//! the next move, which is the board's memory unless that one is closed.

use std::array;

use super::play::{Choices, Play, placement, playable_squares, some_game_is_won};
use crate::{Board, IllegalMove, InvalidPosition, Mark, Move, Rules, Square};

/// The lines of a small board, and of the large one.
pub const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

pub(super) struct Ultimate;

/// A small board, or the large one with each small board's winner.
#[derive(Clone, Copy)]
struct Grid([Option<Mark>; 9]);

impl Play for Ultimate {
    fn moves(&self, board: &Board, _: Mark) -> Vec<Move> {
        let is_open: [_; 9] = array::from_fn(|small| check_small_board(board, small).is_ok());
        board.squares_with(None).filter(|&square| is_open[split(square).0]).map(Move::to).collect()
    }

    fn check(&self, board: &Board, played: Move, _: Mark) -> Result<Move, IllegalMove> {
        check_small_board(board, split(played.square).0).and(placement(played))
    }

    fn wins(&self, board: &Board, played: Move, mark: Mark) -> bool {
        board.makes_a_line(played, mark) && {
            let mut winners = Grid::of_winners(board);
            winners.0[split(played.square).0] = Some(mark);
            winners.is_won_by(mark)
        }
    }

    fn remember(&self, board: &mut Board, played: Move) {
        let (_, next) = split(played.square);
        board.memory[0] = Grid::small(board, next).is_open().then_some(next as u8);
    }

    fn is_full(&self, board: &Board) -> bool {
        !(0..9).any(|small| Grid::small(board, small).is_open())
    }

    fn winning_squares(&self, board: &Board, mark: Mark) -> Vec<Square> {
        let won = Vec::from_iter(Grid::of_winners(board).lines_of(mark).flatten());
        (0..board.rules().square_count()).filter(|&square| won.contains(&split(square).0)).collect()
    }

    fn can_still_win(&self, board: &Board, turn: Mark, mark: Mark) -> bool {
        some_game_is_won(self, (board.clone(), turn), mark, |board| {
            let is_within_reach = |small| {
                let grid = Grid::small(board, small);
                !grid.is_won_by(mark.other())
                    && Grid(grid.0.map(|it| it.or(Some(mark)))).is_won_by(mark)
            };
            Grid(array::from_fn(|small| is_within_reach(small).then_some(mark))).is_won_by(mark)
        })
    }

    fn choices(&self, board: &Board, mark: Mark) -> Choices {
        playable_squares(self, board, mark)
    }

    /// Play on a small board ends with its first line, so one square must be in all its lines. And each
    /// move but the last that names a board still open was answered there.
    fn check_board(&self, board: &Board, turn: Mark) -> Result<(), InvalidPosition> {
        let has_ended_once = |small| {
            let grid = Grid::small(board, small);
            let lines = || Mark::BOTH.into_iter().flat_map(|mark| grid.lines_of(mark));
            (0..9).any(|place| lines().all(|line| line.contains(&place)))
        };
        let unanswered = |mark: Mark| -> usize {
            let named =
                |small| board.squares_with(Some(mark)).filter(|&it| split(it).1 == small).count();
            let answers = |small| {
                board.squares_with(Some(mark.other())).filter(|&it| split(it).0 == small).count()
            };
            let open = (0..9).filter(|&small| Grid::small(board, small).is_open());
            open.map(|small| named(small).saturating_sub(answers(small))).sum()
        };
        let is_possible =
            (0..9).all(has_ended_once) && unanswered(turn) == 0 && unanswered(turn.other()) <= 1;
        if is_possible { Ok(()) } else { Err(InvalidPosition::Impossible(turn)) }
    }

    fn can_be_blocked(&self) -> bool {
        false
    }

    fn moves_remembered(&self) -> usize {
        1
    }

    fn small_boards(&self, board: &Board) -> String {
        let symbol =
            |grid: Grid| grid.winner().map_or(if grid.is_open() { '.' } else { '=' }, Mark::letter);
        (0..9).map(|small| symbol(Grid::small(board, small))).collect()
    }
}

impl Rules {
    /// Whether a row of marks may run from one square to another: in Ultimate, only within a small board.
    pub(crate) fn are_joined(self, square: Square, other: Square) -> bool {
        self != Self::ULTIMATE || split(square).0 == split(other).0
    }
}

fn check_small_board(board: &Board, small: usize) -> Result<(), IllegalMove> {
    match board.memory[0] {
        Some(sent_to) if usize::from(sent_to) != small => Err(IllegalMove::OtherSmallBoard),
        _ if !Grid::small(board, small).is_open() => Err(IllegalMove::ClosedSmallBoard),
        _ => Ok(()),
    }
}

/// A square's small board, and its place there.
#[inline]
pub fn split(square: Square) -> (usize, usize) {
    let (row, column) = (usize::from(square / 9), usize::from(square % 9));
    (row / 3 * 3 + column / 3, row % 3 * 3 + column % 3)
}

impl Grid {
    fn small(board: &Board, small: usize) -> Self {
        let corner = small / 3 * 27 + small % 3 * 3;
        Self(array::from_fn(|place| board.get((corner + place / 3 * 9 + place % 3) as Square)))
    }

    fn of_winners(board: &Board) -> Self {
        Self(array::from_fn(|small| Self::small(board, small).winner()))
    }

    fn lines_of(self, mark: Mark) -> impl Iterator<Item = [usize; 3]> {
        LINES.into_iter().filter(move |line| line.iter().all(|&place| self.0[place] == Some(mark)))
    }

    fn is_won_by(self, mark: Mark) -> bool {
        self.lines_of(mark).next().is_some()
    }

    fn winner(self) -> Option<Mark> {
        Mark::BOTH.into_iter().find(|&mark| self.is_won_by(mark))
    }

    fn is_open(self) -> bool {
        self.0.contains(&None) && self.winner().is_none()
    }
}
