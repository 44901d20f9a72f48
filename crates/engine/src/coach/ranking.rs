//! A position's moves in order, and what their values say about them.

use noughts_rules::{Mark, Move, Position};

use super::{Idea, MoveAnalysis};
use crate::{Verdict, budget::Budget, search, solved::Solver, value::Value};

/// About as much search as the computer's move gets. Counting nodes, not time, makes the answers
/// reproducible.
pub(super) const NODES_PER_POSITION: u64 = 200_000;

pub(super) struct Ranking<'a> {
    pub position: &'a Position,
    pub mover: Mark,
    /// Best first, and never empty. A move that ends the game within four moves has an exact value.
    pub moves: Vec<(Move, Option<Value>)>,
}

impl<'a> Ranking<'a> {
    /// `None` if play is over.
    pub(super) fn new(
        position: &'a Position,
        solver: Option<&mut Solver>,
        played: Option<Move>,
        nodes: u64,
        budget: &mut Budget,
    ) -> Option<Self> {
        let mover = position.turn()?;
        let moves = match solver {
            Some(solver) => {
                solver.rank(position).into_iter().map(|(it, value)| (it, Some(value))).collect()
            }
            None => search::rank(position, played, nodes, budget),
        };
        Some(Self { position, mover, moves })
    }

    pub(super) fn best(&self) -> Move {
        self.moves[0].0
    }

    /// The position's verdict. Only the solvers prove draws, and they prove every move.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.moves[0].1.map(Value::verdict)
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
        let (rules, board) = (self.position.rules(), self.position.board());
        let threats = board.threats(self.mover.other());
        let faces_fork = self.moves.iter().any(|&(it, _)| self.fork_after(it).is_some());
        let analyze_move = |&(played, value): &(Move, Option<Value>)| {
            let (column, row) = rules.coordinates(played.square);
            let on_both_axes = |test: fn(i32, i32) -> bool| {
                test(column, rules.width().into()) && test(row, rules.height().into())
            };
            let wins = value == Some(Value::WINS_NOW);
            let survives = value.is_none_or(|value| value > Value::LOSES_AFTER_NEXT);
            let ideas = [
                (Idea::Wins, wins),
                (Idea::Blocks, threats.contains(&played.square)),
                (Idea::Forks, self.forks(played, value)),
                (Idea::BlocksFork, faces_fork && survives && !wins),
                (Idea::Center, on_both_axes(|at, side| (2 * at + 1 - side).abs() <= 1)),
                (Idea::Corner, on_both_axes(|at, side| at == 0 || at == side - 1)),
            ];
            let ideas =
                ideas.into_iter().filter_map(|(idea, holds)| holds.then_some(idea)).collect();
            MoveAnalysis { played, verdict: value.map(Value::verdict), ideas }
        };
        self.moves.iter().map(analyze_move).collect()
    }

    /// Counts the threats, since with moving pieces one unblockable threat wins as fast as a fork.
    pub(super) fn forks(&self, played: Move, value: Option<Value>) -> bool {
        value == Some(Value::WINS_NEXT) && self.after(played).board().threats(self.mover).len() > 1
    }
}
