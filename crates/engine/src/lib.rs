//! The computer's choice of move, and the coach. Pure: the caller passes in the randomness and the
//! time limit. The exact solvers ignore that limit.

mod budget;
mod casual;
pub mod coach;
mod full_width;
mod score;
mod selective;
mod solved;
mod transposition;
mod value;

use noughts_rules::{Game, Move, Rules};
use rand::{Rng, seq::IndexedRandom};

pub use budget::TimeIsUp;
pub use casual::Habits;
pub use selective::tuning;
pub use value::Verdict;

use crate::{budget::Budget, solved::Solver};

/// A way of playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strength {
    /// Looks one move ahead, some of the time.
    Casual(Habits),
    /// Plays perfectly on the solved boards, preferring moves that invite mistakes. On other
    /// boards, searches until time is up.
    Best,
}

impl Strength {
    /// Whether a choice takes only microseconds.
    pub fn is_instant(self, rules: Rules) -> bool {
        self != Self::Best || rules == Rules::CLASSIC
    }

    /// Picks a move, or `None` if play is over.
    pub fn choose(self, game: &Game, rng: &mut impl Rng, time_is_up: TimeIsUp) -> Option<Move> {
        let (position, budget) = (game.position(), &mut Budget::new(time_is_up));
        position.turn()?;
        let candidates = match self {
            Self::Casual(habits) => habits.candidates(position, rng),
            Self::Best if position.rules() == Rules::CLASSIC => {
                solved::classic::best_moves(position)
            }
            Self::Best => match Solver::of_game(game) {
                Some(mut solver) => solver.best_moves(position),
                None if full_width::plays(position) => {
                    vec![full_width::best_move(position, rng, budget)]
                }
                None => vec![selective::best_move(position, rng, budget)],
            },
        };
        candidates.choose(rng).copied()
    }
}

#[cfg(test)]
mod memory_tests;
#[cfg(test)]
mod testing;
