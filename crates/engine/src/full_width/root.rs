//! Shares a budget among a position's moves, between estimating them and proving them.

use std::cmp::Reverse;

use noughts_rules::{Move, Position, Square};
use rand::{Rng, seq::SliceRandom};

use super::{node::Node, search::Search};
use crate::{
    budget::Budget,
    score::{WIN_SCORE, WIN_THRESHOLD, value_of},
    value::{Value, Verdict},
};

/// With more moves left than this, trying to solve a position wastes a move's time.
const MAX_MOVES_TO_SOLVE: i32 = 38;
/// About a tenth and two fifths of the time for a move, in nodes of the selective search.
const NODES_FOR_A_FIRST_LOOK: u64 = 20_000;
const NODES_FOR_SOLVING: u64 = 80_000;
const NODES_FOR_TRAPS: u64 = 200_000;
const MAX_SMALL_BOARD_SQUARES: Square = 81;
/// How many moves ahead the other side is taken to see.
const RIVALS_DEPTH: i32 = 7;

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
    /// Finds the endings within four moves, whatever the budget. On a large board that takes
    /// milliseconds, so once time is up it finds only those within two.
    pub(super) fn new(node: N, position: &Position, nodes: u64, budget: &Budget) -> Self {
        let is_large = position.rules().square_count() > MAX_SMALL_BOARD_SQUARES;
        let depth = if is_large && budget.is_spent() { 0 } else { 3 };
        let mut search = Search::new(nodes.saturating_mul(N::SPEED));
        let root_move = |played: Move| {
            let child = node.after(played.square);
            let wins = position.turn().is_some_and(|me| position.board().wins(played, me));
            let after = if wins {
                Some(Value::LOST)
            } else {
                search.find_ending(&child, depth, &mut Budget::new(&|| false))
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
        if !self.has_a_win() && self.moves.iter().all(|it| it.value.is_some()) {
            return self.best_trap(budget);
        }
        self.estimate(budget);
        self.ranked()[0].0
    }

    /// With no win to be had, the best move is the one that the other side is likeliest to get wrong.
    fn best_trap(mut self, budget: &mut Budget) -> Move {
        self.moves.sort_by_key(|it| Reverse(it.value));
        let verdict = self.moves[0].value.map(Value::verdict);
        self.moves.retain(|it| it.value.map(Value::verdict) == verdict);
        let share = NODES_FOR_TRAPS * N::SPEED / self.moves.len() as u64;
        let search = &mut self.search;
        let best =
            self.moves.iter().min_by_key(|it| {
                Reverse(budget.with_limit(share, |budget| {
                    chance_of_a_slip(search, &it.child, verdict, budget)
                }))
            });
        best.expect("the game goes on").played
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

/// In thousandths, how likely the side to move is to give the other more than `verdict`. It is taken to
/// see a short way ahead, and to prefer the moves that look best from there.
fn chance_of_a_slip<N: Node>(
    search: &mut Search<N>,
    node: &N,
    verdict: Option<Verdict>,
    budget: &mut Budget,
) -> u32 {
    if node.known_value().is_some() {
        return 0;
    }
    let (mut shallow, mut replies) = (Search::new(0), Vec::new());
    node.for_each_move(|square| {
        let reply = node.after(square);
        replies.push((
            shallow.try_move(&reply, 0, RIVALS_DEPTH, [-WIN_SCORE, WIN_SCORE], budget),
            reply,
        ));
    });
    replies.sort_by_key(|&(score, _)| Reverse(score));
    if replies[0].0 > WIN_THRESHOLD || budget.is_spent() {
        return 0;
    }
    replies.retain(|&(score, _)| score > -WIN_THRESHOLD);
    let (mut slips, mut all) = (0, 0);
    for (rank, (_, reply)) in replies.iter().enumerate() {
        let weight = 1000 / (rank as u32 + 1);
        // What is too deep to solve is hard for the other side too.
        let is_a_slip = search.solve(reply, budget).is_none_or(|it| Some(it.verdict()) > verdict);
        (slips, all) = (slips + weight * u32::from(is_a_slip), all + weight);
    }
    1000 * slips / all.max(1)
}
