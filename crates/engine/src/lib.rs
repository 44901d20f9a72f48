//! The computer's choice of move, and the coach. Pure: the caller passes in the randomness and the
//! time limit. The exact solvers ignore that limit.

mod budget;
mod casual;
pub mod coach;
mod search;
mod solved;
mod value;

use noughts_rules::{Move, Position, Rules};
use rand::{Rng, seq::IndexedRandom};

pub use budget::TimeIsUp;
pub use casual::Habits;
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
    pub fn choose(
        self,
        position: &Position,
        rng: &mut impl Rng,
        time_is_up: TimeIsUp,
    ) -> Option<Move> {
        position.turn()?;
        let candidates = match self {
            Self::Casual(habits) => habits.candidates(position, rng),
            Self::Best if position.rules() == Rules::CLASSIC => {
                solved::classic::best_moves(position)
            }
            Self::Best => match Solver::of(position) {
                Some(mut solver) => solver.best_moves(position),
                None => vec![search::best_move(position, rng, &mut Budget::new(time_is_up))],
            },
        };
        candidates.choose(rng).copied()
    }
}

#[cfg(test)]
mod memory_tests;
#[cfg(test)]
mod testing;
