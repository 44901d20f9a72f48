//! Shares a budget among a position's moves, between estimating them and proving them.

use std::cmp::Reverse;

use noughts_rules::{Move, Position};
use rand::{Rng, seq::SliceRandom};

use super::{node::Node, search::Search};
use crate::{
    budget::Budget,
    score::{WIN_SCORE, value_of},
    value::Value,
};

/// With more moves left than this, trying to solve a position wastes a move's time.
const MAX_MOVES_TO_SOLVE: i32 = 38;
/// About a tenth and two fifths of the time for a move, in nodes of the selective search.
const NODES_FOR_A_FIRST_LOOK: u64 = 20_000;
const NODES_FOR_SOLVING: u64 = 80_000;

pub(super) struct Root<N> {
    search: Search<N>,
    /// The best estimate first.
    moves: Vec<RootMove<N>>,
    moves_left: i32,
}

struct RootMove<N> {
    played: Move,
    child: N,
    value: Option<Value>,
}

impl<N: Node> Root<N> {
    /// Finds the endings within four moves, whatever the budget.
    pub(super) fn new(node: N, position: &Position, nodes: u64) -> Self {
        let mut search = Search::new(nodes.saturating_mul(N::SPEED));
        let root_move = |played: Move| {
            let child = node.after(played.square);
            let wins = position.turn().is_some_and(|me| position.board().wins(played, me));
            let after = if wins {
                Some(Value::LOST)
            } else {
                search.find_ending(&child, 3, &mut Budget::new(&|| false))
            };
            RootMove { played, child, value: after.map(Value::one_move_earlier) }
        };
        let mut moves = Vec::from_iter(position.legal_moves().map(root_move));
        moves.sort_by_key(|it| it.child.evaluate());
        Self { search, moves, moves_left: node.moves_left() }
    }

    pub(super) fn best_move(mut self, rng: &mut impl Rng, budget: &mut Budget) -> Move {
        // The shuffle makes equal moves vary from game to game.
        self.moves.shuffle(rng);
        self.moves.sort_by_key(|it| it.child.evaluate());
        budget.with_limit(NODES_FOR_A_FIRST_LOOK * N::SPEED, |budget| self.estimate(budget));
        if self.moves_left <= MAX_MOVES_TO_SOLVE {
            let is_settled = |root: &Self| root.has_a_win() || root.open_moves() <= 1;
            budget.with_limit(NODES_FOR_SOLVING * N::SPEED, |budget| {
                self.prove(None, is_settled, budget)
            });
        }
        self.estimate(budget);
        self.ranked()[0].0
    }

    pub(super) fn rank(
        mut self,
        played: Option<Move>,
        nodes: u64,
        budget: &mut Budget,
    ) -> Vec<(Move, Option<Value>)> {
        budget.with_limit(nodes * N::SPEED / 4, |budget| self.estimate(budget));
        budget.with_limit(nodes * N::SPEED * 3 / 4, |budget| self.prove(played, |_| false, budget));
        self.ranked()
    }

    /// Iterative deepening over the moves that are not known to lose.
    fn estimate(&mut self, budget: &mut Budget) {
        for depth in 1..=self.moves_left {
            let (mut best, mut tried) = (-WIN_SCORE, 0);
            for index in 0..self.moves.len() {
                if self.has_a_win() || self.open_moves() <= 1 {
                    return;
                }
                let RootMove { child, value, .. } = &mut self.moves[index];
                if matches!(value, Some(Value::Loss(_))) {
                    continue;
                }
                let score = self.search.try_move(child, tried, depth, [best, WIN_SCORE], budget);
                if budget.is_spent() {
                    return;
                }
                // A score that is no better than the best is only an upper bound, which proves a loss.
                *value = value.or(value_of(score).filter(|_| score > best || score < 0));
                tried += 1;
                if score > best {
                    best = score;
                    self.moves[..=index].rotate_right(1);
                }
            }
        }
    }

    /// Gives each unproved move a growing share of the budget in turn, `first` first. The table keeps
    /// most of the work that a share cuts short.
    fn prove(
        &mut self,
        first: Option<Move>,
        is_settled: impl Fn(&Self) -> bool,
        budget: &mut Budget,
    ) {
        let mut order = Vec::from_iter(0..self.moves.len());
        order.sort_by_key(|&index| Some(self.moves[index].played) != first);
        let mut share = 1000;
        while self.moves.iter().any(|it| it.value.is_none()) {
            for &index in &order {
                if budget.is_spent() || is_settled(self) {
                    return;
                }
                let RootMove { child, value: value @ None, .. } = &mut self.moves[index] else {
                    continue;
                };
                let search = &mut self.search;
                let near = budget.with_limit(share / 4, |budget| {
                    (5..child.moves_left())
                        .step_by(2)
                        .find_map(|depth| search.find_ending(child, depth, budget))
                });
                let after =
                    near.or_else(|| budget.with_limit(share, |budget| search.solve(child, budget)));
                *value = after.map(Value::one_move_earlier);
            }
            share *= 3;
        }
    }

    fn has_a_win(&self) -> bool {
        self.moves.iter().any(|it| matches!(it.value, Some(Value::Win(_))))
    }

    fn open_moves(&self) -> usize {
        self.moves.iter().filter(|it| !matches!(it.value, Some(Value::Loss(_)))).count()
    }

    fn ranked(&self) -> Vec<(Move, Option<Value>)> {
        let mut ranked = Vec::from_iter(self.moves.iter().map(|it| (it.played, it.value)));
        ranked.sort_by_key(|&(_, value)| Reverse(value.unwrap_or(Value::Draw)));
        ranked
    }
}
