//! What a search has learnt about moves in other positions, for ordering them in this one.

use noughts_rules::{Rules, Square};

use super::{evaluation::ORDER_SCALE, grid::Grid};

const SQUARES: usize = (Rules::MAX_SIDE as usize).pow(2);
/// A move's record approaches this, which is worth [`ORDER_SCALE`].
const MAX_RECORD: i32 = 1024;
const MAX_REWARD: i32 = 400;
const COUNTER_MOVE_BONUS: i32 = ORDER_SCALE / 2;

/// The history and counter-move heuristics. Each table is indexed by the mover's mark and a square.
pub(super) struct History {
    records: [[i16; SQUARES]; 2],
    /// What last refuted a move on that square.
    counter_moves: [[Option<Square>; SQUARES]; 2],
}

impl History {
    pub(super) fn new() -> Self {
        Self { records: [[0; SQUARES]; 2], counter_moves: [[None; SQUARES]; 2] }
    }

    /// Gives what to add to [`Grid::ordering`].
    pub(super) fn bonus(&self, grid: &Grid) -> impl Fn(Square) -> i32 {
        let records = &self.records[grid.turn() as usize];
        let counter = self.counter_moves[grid.turn() as usize][last_square(grid)];
        move |square| {
            i32::from(records[usize::from(square)]) * ORDER_SCALE / MAX_RECORD
                + if counter == Some(square) { COUNTER_MOVE_BONUS } else { 0 }
        }
    }

    pub(super) fn note_cutoff(&mut self, grid: &Grid, square: Square, depth: i32) {
        self.counter_moves[grid.turn() as usize][last_square(grid)] = Some(square);
        self.reward(grid, square, depth);
    }

    pub(super) fn note_failure(&mut self, grid: &Grid, square: Square, depth: i32) {
        self.reward(grid, square, -depth.max(0) / 4);
    }

    fn reward(&mut self, grid: &Grid, square: Square, depth: i32) {
        let record = &mut self.records[grid.turn() as usize][usize::from(square)];
        let reward = (2 * depth).clamp(-MAX_REWARD, MAX_REWARD);
        *record += (reward - i32::from(*record) * reward.abs() / MAX_RECORD) as i16;
    }
}

fn last_square(grid: &Grid) -> usize {
    grid.last_move().map_or(0, usize::from)
}
