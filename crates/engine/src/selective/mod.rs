//! Play on free boards that are too large to solve. The search first looks for a win forced by threats,
//! and then runs iterative-deepening alpha-beta with a transposition table.
//!
//! Alpha-beta skips moves that look poor, so it proves nothing. The coach trusts only `threats`, whose
//! defender tries every move that could matter.

mod alpha_beta;
mod bitboard;
mod evaluation;
mod geometry;
mod grid;
mod history;
mod pattern;
mod threats;
pub mod tuning;

use std::cmp::Reverse;

use noughts_rules::{Move, Position, Square};
use rand::{Rng, seq::SliceRandom};

use self::{
    alpha_beta::Search,
    evaluation::Threat,
    grid::Grid,
    threats::{MAX_THREAT_DEPTH, Prover, defences, immediate_value},
};
use crate::{budget::Budget, transposition::TranspositionTable, value::Value};

/// About a thirtieth of the time for a move.
const NODES_FOR_PROOF: u64 = 8_000;

/// `position` must be in progress.
pub(crate) fn best_move(position: &Position, rng: &mut impl Rng, budget: &mut Budget) -> Move {
    let mut grid = Grid::new(position);
    let proof = |budget: &mut Budget| Prover::default().find_win(&mut grid, budget);
    if let Some((square, _)) = budget.with_limit(NODES_FOR_PROOF, proof) {
        return Move::to(square);
    }
    let mut squares = Vec::from_iter(root_moves(&grid));
    // The shuffle makes equal moves vary from game to game.
    squares.shuffle(rng);
    order_moves(&grid, &mut squares);
    if grid.has_marks() {
        Search::new(&mut grid, &mut TranspositionTable::new(u64::MAX), budget)
            .iterative_deepening(&mut squares);
    }
    Move::to(squares[0])
}

/// Every legal move, best first, with its value if about `nodes` nodes prove one. Endings within
/// four moves are found even with zero nodes. `played` is searched before the other moves.
pub(crate) fn rank(
    position: &Position,
    played: Option<Move>,
    nodes: u64,
    budget: &mut Budget,
) -> Vec<(Move, Option<Value>)> {
    let (grid, prover) = (&mut Grid::new(position), &mut Prover::default());
    let mut squares = Vec::from_iter(grid.free().iter());
    order_moves(grid, &mut squares);
    let mut values = vec![None; position.rules().square_count().into()];
    for &square in &squares {
        let is_line = grid.squares(grid.turn(), Threat::Win).contains(square);
        let after =
            if is_line { Some(Value::LOST) } else { grid.after(square, |it| immediate_value(it)) };
        values[usize::from(square)] = after.map(Value::one_move_earlier);
    }

    let mut unproved =
        Vec::from_iter(squares.iter().copied().filter(|&it| values[usize::from(it)].is_none()));
    let win = budget.with_limit(nodes / 8, |budget| prover.find_win(grid, budget));
    if let Some((square, moves)) = win {
        values[usize::from(square)].get_or_insert(Value::win_in(moves));
    } else if nodes > 0 && grid.has_marks() {
        budget.with_limit(nodes / 4, |budget| {
            Search::new(grid, &mut TranspositionTable::new(nodes), budget)
                .iterative_deepening(&mut unproved)
        });
    }

    let mut prove = |square: Square, max_depth, budget: &mut Budget| {
        let value = &mut values[usize::from(square)];
        if value.is_none() && budget.spend_node() {
            let after = grid.after(square, |it| {
                (0..=max_depth).find_map(|depth| prover.value(it, depth, budget))
            });
            *value = after.map(Value::one_move_earlier);
        }
        *value
    };
    budget.with_limit(nodes / 4, |budget| {
        played.map(|it| prove(it.square, MAX_THREAT_DEPTH, budget))
    });
    // Tries to refute the best move, and tries the next only if that one is proved to lose.
    budget.with_limit(nodes / 2, |budget| {
        let mut look =
            |square| budget.with_limit(nodes / 8, |budget| prove(square, MAX_THREAT_DEPTH, budget));
        unproved.iter().find(|&&square| !matches!(look(square), Some(Value::Loss(_))));
    });
    budget.with_limit(nodes / 8, |budget| {
        for depth in 0..=MAX_THREAT_DEPTH {
            unproved.iter().for_each(|&square| _ = prove(square, depth, budget));
        }
    });

    // Unproved moves rank between the wins and the losses, in the search's order.
    squares.sort_by_cached_key(|square| {
        let value = match values[usize::from(*square)] {
            // A long proof need not be the shortest, so all long losses rank the same.
            Some(Value::Loss(5..)) => Value::Loss(u16::MAX),
            proved => proved.unwrap_or(Value::Draw),
        };
        (Reverse(value), unproved.iter().position(|it| it == square))
    });
    squares.into_iter().map(|square| (Move::to(square), values[usize::from(square)])).collect()
}

fn root_moves(grid: &Grid) -> impl Iterator<Item = Square> + use<> {
    defences(grid).filter(|squares| !squares.is_empty()).unwrap_or(grid.candidates()).iter()
}

fn order_moves(grid: &Grid, squares: &mut [Square]) {
    // On an empty board only the distance counts.
    let (ordering, has_marks) = (grid.ordering(), grid.has_marks());
    squares.sort_by_key(|&square| {
        (Reverse(has_marks.then(|| ordering(square))), grid.geometry(square).center_distance)
    });
}

#[cfg(test)]
mod tests;
