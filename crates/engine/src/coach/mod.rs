//! Says what to play and why, and what went wrong in a game. On the solved boards it is exact, and
//! elsewhere it claims only what it has proved.

mod ranking;
mod review;
mod words;

use noughts_rules::{Move, Position};

use self::ranking::Ranking;
pub use self::review::{Mistake, Remark, review};
use crate::{TimeIsUp, Verdict, effort::Effort, solved::Solver};

/// About as long as a move is thought about. Counting steps, not time, makes the same question get
/// the same answer.
const STEPS: u64 = 200_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// For the side to move; none unless it is proved.
    pub verdict: Option<Verdict>,
    /// Every legal move, best first.
    pub moves: Vec<Appraisal>,
    /// Why to play the first.
    pub advice: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Appraisal {
    pub played: Move,
    pub verdict: Option<Verdict>,
    pub ideas: Vec<Idea>,
}

/// Something that a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idea {
    Wins,
    Blocks,
    /// Makes two threats at once, and wins by it.
    Forks,
    BlocksFork,
    Center,
    Corner,
}

/// None if play is over.
pub fn analyze(position: &Position, time_is_up: TimeIsUp) -> Option<Analysis> {
    let (solver, effort) = (&mut Solver::of(position), &mut Effort::new(time_is_up));
    let ranking = Ranking::new(position, solver.as_mut(), None, STEPS, effort)?;
    let moves = ranking.appraise();
    let advice = words::advice(&ranking, &moves[0]);
    Some(Analysis { verdict: ranking.verdict(), moves, advice })
}

#[cfg(test)]
mod tests;
