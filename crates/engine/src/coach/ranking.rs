//! A position's moves in order, and what their values say about them.

use noughts_rules::{Mark, Move, Position};

use super::{Appraisal, Idea};
use crate::{Verdict, effort::Effort, search, solved::Solver, value::Value};

pub(super) struct Ranking<'a> {
    pub position: &'a Position,
    pub mover: Mark,
    /// Best first, and never empty. Whatever ends within four moves has its exact value.
    pub moves: Vec<(Move, Option<Value>)>,
}

impl<'a> Ranking<'a> {
    /// None if play is over.
    pub(super) fn new(
        position: &'a Position,
        solver: Option<&mut Solver>,
        played: Option<Move>,
        steps: u64,
        effort: &mut Effort,
    ) -> Option<Self> {
        let mover = position.turn()?;
        let moves = match solver {
            Some(solver) => {
                solver.rank(position).into_iter().map(|(it, value)| (it, Some(value))).collect()
            }
            None => search::rank(position, played, steps, effort),
        };
        Some(Self { position, mover, moves })
    }

    pub(super) fn best(&self) -> Move {
        self.moves[0].0
    }

    /// Of the position. Only the solvers prove draws, and they prove everything.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.moves[0].1.map(Value::verdict)
    }

    pub(super) fn value(&self, played: Move) -> Option<Value> {
        self.moves.iter().find(|&&(it, _)| it == played)?.1
    }

    /// Whether some move avoids a loss as quick as this.
    pub(super) fn can_outlast(&self, loss: Value) -> bool {
        self.moves[0].1.is_none_or(|best| best > loss)
    }

    /// A move that forks, if there is one.
    pub(super) fn fork(&self) -> Option<Move> {
        self.moves.iter().find(|&&(it, value)| self.forks(it, value)).map(|&(it, _)| it)
    }

    /// The reply by which the other side would fork after a move.
    pub(super) fn fork_after(&self, played: Move) -> Option<Move> {
        (self.value(played) == Some(Value::LOSES_AFTER_NEXT)).then_some(())?;
        let next = self.after(played);
        Ranking::new(&next, Solver::of(&next).as_mut(), None, 0, &mut Effort::new(&|| true))?.fork()
    }

    pub(super) fn after(&self, played: Move) -> Position {
        let mut next = self.position.clone();
        next.play(played).expect("only legal moves are ranked");
        next
    }

    pub(super) fn appraise(&self) -> Vec<Appraisal> {
        let (rules, board) = (self.position.rules(), self.position.board());
        let threats = board.threats(self.mover.other());
        let fork_looms = self.moves.iter().any(|&(it, _)| self.fork_after(it).is_some());
        let appraise = |&(played, value): &(Move, Option<Value>)| {
            let (column, row) = rules.coordinates(played.square);
            let lies = |test: fn(i32, i32) -> bool| {
                test(column, rules.width().into()) && test(row, rules.height().into())
            };
            let wins = value == Some(Value::WINS_NOW);
            let holds_out = value.is_none_or(|value| value > Value::LOSES_AFTER_NEXT);
            let ideas = [
                (Idea::Wins, wins),
                (Idea::Blocks, threats.contains(&played.square)),
                (Idea::Forks, self.forks(played, value)),
                (Idea::BlocksFork, fork_looms && holds_out && !wins),
                (Idea::Center, lies(|at, side| (2 * at + 1 - side).abs() <= 1)),
                (Idea::Corner, lies(|at, side| at == 0 || at == side - 1)),
            ];
            let ideas =
                ideas.into_iter().filter_map(|(idea, holds)| holds.then_some(idea)).collect();
            Appraisal { played, verdict: value.map(Value::verdict), ideas }
        };
        self.moves.iter().map(appraise).collect()
    }

    /// Where pieces move, one threat that cannot be reached wins as quickly, and is no fork.
    pub(super) fn forks(&self, played: Move, value: Option<Value>) -> bool {
        value == Some(Value::WINS_NEXT) && self.after(played).board().threats(self.mover).len() > 1
    }
}
