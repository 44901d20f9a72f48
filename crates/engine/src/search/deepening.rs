//! Alpha-beta search, ever deeper until the effort is spent. It skips moves that look poor, so even
//! its wins and losses are guesses: only [`threats`](super::threats) proves anything.

use std::cmp::Reverse;

use noughts_rules::Square;

use super::{
    grid::Grid,
    squares::Squares,
    table::Table,
    threats::{at_a_glance, blocks, defences, win_by_fours},
    worth::Threat,
};
use crate::{effort::Effort, value::Value};

/// The score of a line made now. A later one scores one less for each move.
const WON: i32 = 30_000;
/// Scores beyond this are wins.
const DECIDED: i32 = WON - 1000;
/// Depth is counted in parts of a move, since a forced one costs less.
const MOVE: i32 = 4;
const DEEPEST: i32 = 60;
/// What one move can be expected to add to the score.
const MARGIN: i32 = 60;
const STEPS_FOR_FOURS: u64 = 60;

pub(super) struct Search<'a, 'b> {
    grid: &'a mut Grid,
    effort: &'a mut Effort<'b>,
    table: Table,
    /// The moves still to try at each level, as one stack.
    moves: Vec<(i32, Square)>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub(super) fn new(grid: &'a mut Grid, effort: &'a mut Effort<'b>) -> Self {
        Self { grid, effort, table: Table::new(), moves: Vec::new() }
    }

    /// Moves the best of `squares` to the front. They should start in order of promise.
    pub(super) fn sort(mut self, squares: &mut [Square]) {
        for depth in (1..=DEEPEST).map(|moves| moves * MOVE) {
            let mut best = -WON;
            for index in 0..squares.len() {
                let score = self.try_move(squares[index], index, depth, best, WON);
                if self.effort.is_spent() {
                    return;
                }
                if score > best {
                    best = score;
                    squares[..=index].rotate_right(1);
                }
            }
            if best.abs() > DECIDED || squares.len() == 1 {
                return;
            }
        }
    }

    /// The score for the side to move, exact if it is between `alpha` and `beta`.
    fn score(&mut self, depth: i32, alpha: i32, beta: i32) -> i32 {
        let me = self.grid.turn();
        if let Some(value) = at_a_glance(self.grid) {
            return score_of(value);
        }
        if !self.effort.step() || self.grid.free().is_empty() {
            return 0;
        }
        if let Some(block) = blocks(self.grid).iter().next() {
            return self.score_after(block, depth, alpha, beta);
        }
        let they_can_force = !self.grid.at_least(me.other(), Threat::Four).is_empty();
        if self.grid.has(me, Threat::DoubleThree) && !they_can_force {
            return score_of(Value::win_in(5));
        }

        let is_threatened = self.grid.has(me.other(), Threat::Fork);
        let guess = self.grid.score().clamp(-DECIDED / 2, DECIDED / 2);
        let is_main_line = beta - alpha > 1;
        if !is_threatened {
            let margin = MARGIN * depth.max(0) / MOVE;
            let may_skip = depth <= 0 || !is_main_line && beta.abs() < DECIDED;
            if may_skip && guess - margin >= beta {
                return guess;
            }
            if depth <= 0 || may_skip && guess + 2 * margin <= alpha {
                return self.score_by_fours().unwrap_or(guess);
            }
        } else if depth <= -2 * MOVE {
            return self.score_by_fours().unwrap_or(guess);
        }

        let hash = self.grid.hash();
        let known = self.table.get(hash);
        if let Some(known) = known {
            let (at_least, at_most) = (known.at_least.into(), known.at_most.into());
            let is_deep_enough = i32::from(known.depth) >= depth && !is_main_line;
            if at_least >= beta && (is_deep_enough || at_least > DECIDED) {
                return at_least;
            }
            if at_most <= alpha && (is_deep_enough || at_most < -DECIDED) {
                return at_most;
            }
        } else if let Some(score) = self.score_by_fours() {
            return score;
        }

        // A mark never hurts its side, so a position that is good enough without a move is good enough.
        if !is_main_line && !is_threatened && depth >= 2 * MOVE && guess >= beta {
            self.grid.pass();
            let score = -self.score(depth - 3 * MOVE - depth / 6, -beta, -alpha);
            self.grid.pass();
            if score >= beta {
                return score.min(beta.max(DECIDED));
            }
        }

        let (best, square) = self.try_moves(depth, alpha, beta, known.map(|known| known.best));
        let bounds = [if best > alpha { best } else { -WON }, if best < beta { best } else { WON }];
        self.table.put(hash, bounds, depth, square);
        best
    }

    fn try_moves(
        &mut self,
        depth: i32,
        alpha: i32,
        beta: i32,
        first: Option<Square>,
    ) -> (i32, Square) {
        let me = self.grid.turn();
        let (squares, depth, most_quiet) = match defences(self.grid) {
            // At the horizon, threats of one's own would only hide the danger behind it.
            Some(all) if depth <= 0 => (
                all & (!self.grid.at_least(me, Threat::Four)
                    | self.grid.at_least(me.other(), Threat::Four)),
                depth,
                usize::MAX,
            ),
            Some(all) => (all, depth + MOVE / 2, usize::MAX),
            None => (self.grid.candidates(), depth, (4 + depth * 3 / MOVE) as usize),
        };
        let start = self.moves.len();
        self.moves.extend(squares.iter().map(|square| {
            (if Some(square) == first { i32::MAX } else { promise(self.grid, square) }, square)
        }));

        let mut best = (score_of(Value::LOSES_AFTER_NEXT), first.unwrap_or_default());
        for index in 0..self.moves.len() - start {
            if best.0 >= beta || index >= most_quiet && best.0 > -DECIDED || index / 3 >= most_quiet
            {
                break;
            }
            // Most positions need only a move or two, so sorting them all would be a waste.
            let next =
                (start..self.moves.len()).max_by_key(|&it| self.moves[it].0).unwrap_or(start);
            let (_, square) = self.moves.swap_remove(next);
            let score = self.try_move(square, index, depth, alpha.max(best.0), beta);
            if score > best.0 {
                best = (score, if score > alpha || index == 0 { square } else { best.1 });
            }
        }
        self.moves.truncate(start);
        best
    }

    /// A later move is first asked only whether it is any better, and less deeply.
    fn try_move(&mut self, square: Square, index: usize, depth: i32, alpha: i32, beta: i32) -> i32 {
        let depth = depth - MOVE;
        if index > 0 {
            let lateness = (index.ilog2() * (depth.max(0) / MOVE + 1).ilog2()) as i32;
            let reduced = depth - lateness * MOVE / 3;
            let mut score = self.score_after(square, reduced, alpha, alpha + 1);
            if score > alpha && reduced < depth {
                score = self.score_after(square, depth, alpha, alpha + 1);
            }
            if score <= alpha || score >= beta {
                return score;
            }
        }
        self.score_after(square, depth, alpha, beta)
    }

    fn score_after(&mut self, square: Square, depth: i32, alpha: i32, beta: i32) -> i32 {
        // A win is one move further off from here than from there.
        let step = |score: i32| if score.abs() > DECIDED { score.signum() } else { 0 };
        self.grid.play(square);
        let score = -self.score(depth, -beta - step(beta), -alpha - step(alpha));
        self.grid.undo();
        score - step(score)
    }

    fn score_by_fours(&mut self) -> Option<i32> {
        let fours = |effort: &mut Effort| win_by_fours(self.grid, Squares::ALL, effort);
        self.effort.within(STEPS_FOR_FOURS, fours).map(|(_, moves)| score_of(Value::win_in(moves)))
    }
}

/// How good a move looks without any search.
pub(super) fn promise(grid: &Grid, square: Square) -> i32 {
    let urgency = |mark| i32::from(grid.worth(square, mark).when_waiting);
    3 * urgency(grid.turn()) + 2 * urgency(grid.turn().other())
}

fn score_of(value: Value) -> i32 {
    match value {
        Value::Loss(moves) => i32::from(moves) - WON,
        Value::Draw => 0,
        Value::Win(Reverse(moves)) => WON - i32::from(moves),
    }
}
