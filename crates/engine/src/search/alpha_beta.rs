//! Alpha-beta search with iterative deepening, until the budget is spent. Poor-looking moves are
//! pruned, so even its wins and losses are estimates: only [`threats`](super::threats) has proofs.

use std::cmp::Reverse;

use noughts_rules::Square;

use super::{
    bitboard::Bitboard,
    evaluation::Threat,
    grid::Grid,
    threats::{blocks, defences, immediate_value, win_by_fours},
    transposition::TranspositionTable,
};
use crate::{budget::Budget, value::Value};

/// The score of a line made now. A later one scores one less for each move.
const WIN_SCORE: i32 = 30_000;
/// Scores beyond this are wins.
const WIN_THRESHOLD: i32 = WIN_SCORE - 1000;
/// Depth is counted in fractions of a ply, so that a forced move can cost less than a whole one.
const PLY: i32 = 4;
const MAX_PLIES: i32 = 60;
/// What one move can be expected to add to the score.
const FUTILITY_MARGIN: i32 = 60;
const NODES_FOR_FOURS: u64 = 60;

pub(super) struct Search<'a, 'b> {
    grid: &'a mut Grid,
    budget: &'a mut Budget<'b>,
    table: TranspositionTable,
    /// The moves still to try at each level, as one stack.
    moves: Vec<(i32, Square)>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub(super) fn new(grid: &'a mut Grid, budget: &'a mut Budget<'b>) -> Self {
        Self { grid, budget, table: TranspositionTable::new(), moves: Vec::new() }
    }

    /// Moves the best of `squares` to the front. They should start sorted by [`ordering_score`].
    pub(super) fn iterative_deepening(mut self, squares: &mut [Square]) {
        for depth in (1..=MAX_PLIES).map(|moves| moves * PLY) {
            let mut best = -WIN_SCORE;
            for index in 0..squares.len() {
                let score = self.try_move(squares[index], index, depth, best, WIN_SCORE);
                if self.budget.is_spent() {
                    return;
                }
                if score > best {
                    best = score;
                    squares[..=index].rotate_right(1);
                }
            }
            if best.abs() > WIN_THRESHOLD || squares.len() == 1 {
                return;
            }
        }
    }

    /// The score for the side to move, exact if it is between `alpha` and `beta`.
    fn negamax(&mut self, depth: i32, alpha: i32, beta: i32) -> i32 {
        let me = self.grid.turn();
        if let Some(value) = immediate_value(self.grid) {
            return score_of(value);
        }
        if !self.budget.spend_node() || self.grid.free().is_empty() {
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
        let eval = self.grid.static_eval().clamp(-WIN_THRESHOLD / 2, WIN_THRESHOLD / 2);
        let is_pv_node = beta - alpha > 1;
        if !is_threatened {
            let margin = FUTILITY_MARGIN * depth.max(0) / PLY;
            let may_prune = depth <= 0 || !is_pv_node && beta.abs() < WIN_THRESHOLD;
            if may_prune && eval - margin >= beta {
                return eval;
            }
            if depth <= 0 || may_prune && eval + 2 * margin <= alpha {
                return self.score_by_fours().unwrap_or(eval);
            }
        } else if depth <= -2 * PLY {
            return self.score_by_fours().unwrap_or(eval);
        }

        let hash = self.grid.hash();
        let entry = self.table.get(hash);
        if let Some(entry) = entry {
            let (lower, upper) = (entry.lower_bound.into(), entry.upper_bound.into());
            let is_deep_enough = i32::from(entry.depth) >= depth && !is_pv_node;
            if lower >= beta && (is_deep_enough || lower > WIN_THRESHOLD) {
                return lower;
            }
            if upper <= alpha && (is_deep_enough || upper < -WIN_THRESHOLD) {
                return upper;
            }
        } else if let Some(score) = self.score_by_fours() {
            return score;
        }

        // Null-move pruning, which is sound because an extra mark never hurts its side.
        if !is_pv_node && !is_threatened && depth >= 2 * PLY && eval >= beta {
            self.grid.pass();
            let score = -self.negamax(depth - 3 * PLY - depth / 6, -beta, -alpha);
            self.grid.pass();
            if score >= beta {
                return score.min(beta.max(WIN_THRESHOLD));
            }
        }

        let (best, square) = self.try_moves(depth, alpha, beta, entry.map(|entry| entry.best));
        let bounds = [
            if best > alpha { best } else { -WIN_SCORE },
            if best < beta { best } else { WIN_SCORE },
        ];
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
        let (squares, depth, max_quiet) = match defences(self.grid) {
            // At the horizon, threats of one's own would only hide the danger behind it.
            Some(all) if depth <= 0 => (
                all & (!self.grid.at_least(me, Threat::Four)
                    | self.grid.at_least(me.other(), Threat::Four)),
                depth,
                usize::MAX,
            ),
            Some(all) => (all, depth + PLY / 2, usize::MAX),
            None => (self.grid.candidates(), depth, (4 + depth * 3 / PLY) as usize),
        };
        let start = self.moves.len();
        self.moves.extend(squares.iter().map(|square| {
            let is_first = Some(square) == first;
            (if is_first { i32::MAX } else { ordering_score(self.grid, square) }, square)
        }));

        let mut best = (score_of(Value::LOSES_AFTER_NEXT), first.unwrap_or_default());
        for index in 0..self.moves.len() - start {
            if best.0 >= beta
                || index >= max_quiet && best.0 > -WIN_THRESHOLD
                || index / 3 >= max_quiet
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

    /// Principal variation search with late move reductions: each move after the first gets a
    /// shallower null-window search, and a full one only if it beats `alpha`.
    fn try_move(&mut self, square: Square, index: usize, depth: i32, alpha: i32, beta: i32) -> i32 {
        let depth = depth - PLY;
        if index > 0 {
            let reduction = (index.ilog2() * (depth.max(0) / PLY + 1).ilog2()) as i32;
            let reduced = depth - reduction * PLY / 3;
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
        // A win is one move further from this position than from the next.
        let win_sign = |score: i32| if score.abs() > WIN_THRESHOLD { score.signum() } else { 0 };
        self.grid.play(square);
        let score = -self.negamax(depth, -beta - win_sign(beta), -alpha - win_sign(alpha));
        self.grid.undo();
        score - win_sign(score)
    }

    fn score_by_fours(&mut self) -> Option<i32> {
        let fours = |budget: &mut Budget| win_by_fours(self.grid, Bitboard::ALL, budget);
        self.budget
            .with_limit(NODES_FOR_FOURS, fours)
            .map(|(_, moves)| score_of(Value::win_in(moves)))
    }
}

/// How good a move looks without any search, for move ordering.
pub(super) fn ordering_score(grid: &Grid, square: Square) -> i32 {
    let urgency = |mark| i32::from(grid.evaluation(square, mark).when_waiting);
    3 * urgency(grid.turn()) + 2 * urgency(grid.turn().other())
}

fn score_of(value: Value) -> i32 {
    match value {
        Value::Loss(moves) => i32::from(moves) - WIN_SCORE,
        Value::Draw => 0,
        Value::Win(Reverse(moves)) => WIN_SCORE - i32::from(moves),
    }
}
