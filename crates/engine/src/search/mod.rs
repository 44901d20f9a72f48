//! Play on boards that are too large to solve.

mod deepening;
mod geometry;
mod grid;
mod shape;
mod squares;
mod table;
mod threats;
mod worth;

use std::cmp::Reverse;

use noughts_rules::{Move, Position, Square};
use rand::{Rng, seq::SliceRandom};

use self::{
    deepening::{Search, promise},
    grid::Grid,
    threats::{DEEPEST, Prover, at_a_glance, defences},
    worth::Threat,
};
use crate::{effort::Effort, value::Value};

/// About a tenth of the time for a move.
const STEPS_FOR_A_PROOF: u64 = 15_000;

/// For a game in progress.
pub(crate) fn best_move(position: &Position, rng: &mut impl Rng, effort: &mut Effort) -> Move {
    let mut grid = Grid::new(position);
    let proof = |effort: &mut Effort| Prover::default().find_win(&mut grid, effort);
    if let Some((square, _)) = effort.within(STEPS_FOR_A_PROOF, proof) {
        return Move::to(square);
    }
    let mut squares = Vec::from_iter(worth_trying(&mut grid));
    // So that equal moves vary from game to game.
    squares.shuffle(rng);
    sort_by_promise(&grid, &mut squares);
    if is_under_way(position) {
        Search::new(&mut grid, effort).sort(&mut squares);
    }
    Move::to(squares[0])
}

/// Every legal move, best first, with what is proved of it in about that many `steps`. Whatever ends
/// within four moves is found with none. `played` is looked at before the rest.
pub(crate) fn rank(
    position: &Position,
    played: Option<Move>,
    steps: u64,
    effort: &mut Effort,
) -> Vec<(Move, Option<Value>)> {
    let (grid, prover) = (&mut Grid::new(position), &mut Prover::default());
    let mut squares = Vec::from_iter(grid.free().iter());
    sort_by_promise(grid, &mut squares);
    let mut values = vec![None; position.rules().square_count().into()];
    for &square in &squares {
        let is_line = grid.squares(grid.turn(), Threat::Win).contains(square);
        let after =
            if is_line { Some(Value::LOST) } else { grid.after(square, |it| at_a_glance(it)) };
        values[usize::from(square)] = after.map(Value::one_move_earlier);
    }

    let mut open =
        Vec::from_iter(squares.iter().copied().filter(|&it| values[usize::from(it)].is_none()));
    if let Some((square, moves)) = effort.within(steps / 4, |effort| prover.find_win(grid, effort))
    {
        values[usize::from(square)].get_or_insert(Value::win_in(moves));
    } else if steps > 0 && is_under_way(position) {
        effort.within(steps / 2, |effort| Search::new(grid, effort).sort(&mut open));
    }

    let mut prove = |squares: &[Square], effort: &mut Effort| {
        for (depth, &square) in
            (0..=DEEPEST).flat_map(|depth| squares.iter().map(move |it| (depth, it)))
        {
            let value = &mut values[usize::from(square)];
            if value.is_none() && effort.step() {
                *value = grid
                    .after(square, |grid| prover.value(grid, depth, effort))
                    .map(Value::one_move_earlier);
            }
        }
    };
    effort.within(steps / 8, |effort| prove(played.map(|it| it.square).as_slice(), effort));
    effort.within(steps / 4, |effort| prove(&open, effort));

    // What is not proved stands between the wins and the losses, in the search's order.
    squares.sort_by_cached_key(|square| {
        let value = match values[usize::from(*square)] {
            // A long proof need not be the shortest, so its length says nothing of how hard a move fights.
            Some(Value::Loss(5..)) => Value::Loss(u16::MAX),
            proved => proved.unwrap_or(Value::Draw),
        };
        (Reverse(value), open.iter().position(|it| it == square))
    });
    squares.into_iter().map(|square| (Move::to(square), values[usize::from(square)])).collect()
}

/// On an empty board the middle is the move, and a search would only find noise.
fn is_under_way(position: &Position) -> bool {
    position.board().squares_with(None).count() < position.rules().square_count().into()
}

fn worth_trying(grid: &mut Grid) -> impl Iterator<Item = Square> + use<> {
    defences(grid).filter(|squares| !squares.is_empty()).unwrap_or(grid.candidates()).iter()
}

fn sort_by_promise(grid: &Grid, squares: &mut [Square]) {
    squares.sort_by_key(|&square| (Reverse(promise(grid, square)), grid.place(square).remoteness));
}

#[cfg(test)]
mod tests;
