//! A position's moves in order, and what their values say about them.

use std::cmp::Reverse;

use noughts_rules::{Mark, Move, Position, Variant};

use super::{Idea, MoveAnalysis};
use crate::{Verdict, budget::Budget, full_width, selective, solved::Solver, value::Value};

/// About as much search as the computer's move gets. Counting nodes, not time, makes the answers
/// reproducible.
pub(super) const NODES_PER_POSITION: u64 = 200_000;

pub(super) struct Ranking {
    pub position: Position,
    pub mover: Mark,
    /// Best first, and never empty. A move that ends the game within four moves has an exact value.
    pub moves: Vec<(Move, Option<Value>)>,
}

impl Ranking {
    /// `None` if play is over.
    pub(super) fn new(
        position: &Position,
        solver: Option<&mut Solver>,
        played: Option<Move>,
        nodes: u64,
        budget: &mut Budget,
    ) -> Option<Self> {
        let mover = position.turn()?;
        let mut moves: Vec<_> = match solver {
            Some(solver) => {
                solver.rank(position).into_iter().map(|(it, value)| (it, Some(value))).collect()
            }
            None if full_width::plays(position) => {
                full_width::rank(position, played, nodes, budget)
            }
            None => selective::rank(position, played, nodes, budget),
        };
        // If every move loses at once, a block at least makes the other side find its other win.
        if moves[0].1 == Some(Value::LOSES_NEXT) {
            let threats = position.threats();
            moves.sort_by_key(|(it, _)| !threats.contains(&it.square));
        }
        Some(Self { position: position.clone(), mover, moves })
    }

    /// Takes in what was proved elsewhere of the moves that `about` picks.
    pub(super) fn learn(&mut self, about: impl Fn(Move) -> bool, value: Value) {
        let unproved = self.moves.iter_mut().filter(|(it, known)| known.is_none() && about(*it));
        if unproved.map(|(_, known)| *known = Some(value)).count() > 0 {
            self.moves.sort_by_key(|&(_, known)| Reverse(known.unwrap_or(Value::Draw)));
        }
    }

    /// The value of the position, if it is proved. A win may be quicker than it says.
    pub(super) fn proved(&self) -> Option<Value> {
        let is_whole = self.moves.iter().all(|(_, value)| value.is_some());
        self.moves[0].1.filter(|&best| is_whole || best > Value::Draw)
    }

    /// Whether a move is proved to lose, and some other is not.
    pub(super) fn loses_needlessly(&self, played: Move) -> bool {
        matches!(self.value(played), Some(Value::Loss(_))) && self.verdict() != Some(Verdict::Loss)
    }

    pub(super) fn best(&self) -> Move {
        self.moves[0].0
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.proved().map(Value::verdict)
    }

    pub(super) fn value(&self, played: Move) -> Option<Value> {
        self.moves.iter().find(|&&(it, _)| it == played)?.1
    }

    /// Whether some move avoids losing as quickly as `loss`.
    pub(super) fn can_outlast(&self, loss: Value) -> bool {
        self.moves[0].1.is_none_or(|best| best > loss)
    }

    pub(super) fn fork(&self) -> Option<Move> {
        self.moves.iter().find(|&&(it, value)| self.forks(it, value)).map(|&(it, _)| it)
    }

    /// The reply by which the other side would fork after a move.
    pub(super) fn fork_after(&self, played: Move) -> Option<Move> {
        (self.value(played) == Some(Value::LOSES_AFTER_NEXT)).then_some(())?;
        let next = self.after(played);
        Ranking::new(&next, Solver::of(&next).as_mut(), None, 0, &mut Budget::new(&|| true))?.fork()
    }

    pub(super) fn after(&self, played: Move) -> Position {
        let mut next = self.position.clone();
        next.play(played).expect("only legal moves are ranked");
        next
    }

    pub(super) fn analyze_moves(&self) -> Vec<MoveAnalysis> {
        let (rules, threats) = (self.position.rules(), self.position.threats());
        let falls = rules.variant() == Variant::Gravity;
        let faces_fork = self.moves.iter().any(|&(it, _)| self.fork_after(it).is_some());
        let analyze_move = |&(played, value): &(Move, Option<Value>)| {
            let (column, row) = rules.coordinates(played.square);
            let on_both_axes = |test: fn(i32, i32) -> bool| {
                test(column, rules.width().into()) && (falls || test(row, rules.height().into()))
            };
            let wins = value == Some(Value::WINS_NOW);
            let survives = value.is_none_or(|value| value > Value::LOSES_AFTER_NEXT);
            let ideas = [
                (Idea::Wins, wins),
                (Idea::Blocks, threats.contains(&played.square)),
                (Idea::Forks, self.forks(played, value)),
                (Idea::BlocksFork, faces_fork && survives && !wins),
                (Idea::Center, on_both_axes(|at, side| (2 * at + 1 - side).abs() <= 1)),
                (Idea::Corner, !falls && on_both_axes(|at, side| at == 0 || at == side - 1)),
            ];
            let ideas =
                ideas.into_iter().filter_map(|(idea, holds)| holds.then_some(idea)).collect();
            MoveAnalysis { played, verdict: value.map(Value::verdict), ideas }
        };
        self.moves.iter().map(analyze_move).collect()
    }

    /// Counts the threats, since with moving pieces one unblockable threat wins as fast as a fork.
    pub(super) fn forks(&self, played: Move, value: Option<Value>) -> bool {
        value == Some(Value::WINS_NEXT) && self.after(played).threats().len() > 1
    }
}
