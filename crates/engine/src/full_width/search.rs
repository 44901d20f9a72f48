//! Principal variation search. Late moves get less depth but are never left out, so every win is true.

use std::cmp::Reverse;

use noughts_rules::Square;

use super::node::Node;
use crate::{
    budget::Budget,
    score::{self, WIN_SCORE, WIN_THRESHOLD, score_of, value_of},
    transposition::TranspositionTable,
    value::Value,
};

const TO_THE_END: i32 = i16::MAX as i32;

pub(super) struct Search<N> {
    table: TranspositionTable,
    /// The moves of each level, as one stack, with their estimates.
    children: Vec<(i32, Square, N)>,
}

impl<N: Node> Search<N> {
    pub(super) fn new(nodes: u64) -> Self {
        Self { table: TranspositionTable::new(nodes), children: Vec::new() }
    }

    /// The value if one side wins within about `depth` moves.
    pub(super) fn find_ending(
        &mut self,
        node: &N,
        depth: i32,
        budget: &mut Budget,
    ) -> Option<Value> {
        let win = self.negamax(node, depth, WIN_THRESHOLD, WIN_SCORE, budget);
        let score = if win > WIN_THRESHOLD {
            win
        } else {
            self.negamax(node, depth, -WIN_SCORE, -WIN_THRESHOLD, budget).min(0)
        };
        value_of(score).filter(|_| !budget.is_spent())
    }

    /// Searches to the end of the game. A win may be quicker than its value says.
    pub(super) fn solve(&mut self, node: &N, budget: &mut Budget) -> Option<Value> {
        let win = self.negamax(node, TO_THE_END, 0, 1, budget);
        let score =
            if win == 0 { self.negamax(node, TO_THE_END, -1, 0, budget).min(0) } else { win };
        (!budget.is_spent()).then(|| value_of(score).unwrap_or(Value::Draw))
    }

    /// The score of the move that leads to `child`. `index` is its place among its siblings.
    pub(super) fn try_move(
        &mut self,
        child: &N,
        index: usize,
        depth: i32,
        [alpha, beta]: [i32; 2],
        budget: &mut Budget,
    ) -> i32 {
        let mut search = |depth, beta| {
            score::of_move(alpha, beta, |a, b| self.negamax(child, depth, a, b, budget))
        };
        let may_reduce =
            index >= 3 && depth >= 4 && depth < child.moves_left() && alpha.abs() < WIN_THRESHOLD;
        if may_reduce
            && let score = search(depth - 3, alpha + 1)
            && score <= alpha
        {
            return score;
        }
        if index > 0
            && beta > alpha + 1
            && let score = search(depth - 1, alpha + 1)
            && (score <= alpha || score >= beta)
        {
            return score;
        }
        search(depth - 1, beta)
    }

    /// The score for the side to move, exact if it is between `alpha` and `beta`. It means nothing
    /// once the budget is spent.
    fn negamax(&mut self, node: &N, depth: i32, alpha: i32, beta: i32, budget: &mut Budget) -> i32 {
        if let Some(value) = node.known_value() {
            return score_of(value);
        } else if depth <= 0 {
            return node.evaluate();
        } else if !budget.spend_node() {
            return 0;
        }
        // So an entry is deep enough for a search to the end only if it came from one.
        let (key, depth) = (node.key(), depth.min(node.moves_left()));
        let entry = self.table.get(key);
        if let Some(score) = entry.and_then(|entry| entry.cutoff(depth, alpha, beta)) {
            return score;
        }

        let (start, first) = (self.children.len(), entry.map(|entry| entry.best));
        node.for_each_move(|square| {
            let child = node.after(square);
            let estimate = if Some(square) == first { WIN_SCORE } else { -child.evaluate() };
            self.children.push((estimate, square, child));
        });
        self.children[start..].sort_unstable_by_key(|child| Reverse(child.0));
        let count = self.children.len() - start;
        let mut best = (-WIN_SCORE, self.children[start].1);
        for index in 0..count {
            let (_, square, child) = self.children[start + index];
            // A forced move costs no depth.
            let (depth, window) = (depth + i32::from(count == 1), [alpha.max(best.0), beta]);
            let score = self.try_move(&child, index, depth, window, budget);
            if score > best.0 {
                best = (score, if score > alpha { square } else { best.1 });
            }
            if score >= beta {
                break;
            }
        }
        self.children.truncate(start);
        if !budget.is_spent() {
            self.table.put(key, best.0, [alpha, beta], depth, best.1);
        }
        best.0
    }
}
