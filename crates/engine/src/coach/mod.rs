//! Hints and game reviews. The coach is exact on the solved boards, and elsewhere claims only what
//! it has proved.

mod findings;
mod ranking;
mod review;
mod wording;

use noughts_rules::Game;

use self::ranking::{NODES_PER_POSITION, Ranking};
pub use self::{
    findings::{Analysis, Idea, Mistake, MoveAnalysis, MoveReview},
    review::review,
};
use crate::{TimeIsUp, budget::Budget, solved::Solver};

/// Ranks and explains the moves of a position. `None` if play is over.
pub fn analyze(game: &Game, time_is_up: TimeIsUp) -> Option<Analysis> {
    let (solver, budget) = (&mut Solver::of_game(game), &mut Budget::new(time_is_up));
    let ranking = Ranking::new(game.position(), solver.as_mut(), None, NODES_PER_POSITION, budget)?;
    let moves = ranking.analyze_moves();
    let advice = wording::advice(game, &ranking, &moves[0]);
    Some(Analysis { verdict: ranking.verdict(), moves, advice })
}

#[cfg(test)]
mod tests;
