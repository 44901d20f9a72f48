//! The computer's choice of move, and the coach. Pure: randomness is passed in, and so is the word
//! that time is up. Nothing that is exact listens to that word.

mod casual;
pub mod coach;
mod effort;
mod search;
mod solved;
mod value;

use noughts_rules::{Move, Position, Rules};
use rand::{Rng, seq::IndexedRandom};

pub use casual::Habits;
pub use effort::TimeIsUp;
pub use value::Verdict;

use crate::{effort::Effort, solved::Solver};

/// A way of playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strength {
    /// Looks one move ahead, some of the time.
    Casual(Habits),
    /// Perfect on the solved boards, where it also steers towards the other side's mistakes.
    /// Elsewhere it searches until time is up.
    Best,
}

impl Strength {
    /// Whether a choice takes only microseconds.
    pub fn is_instant(self, rules: Rules) -> bool {
        self != Self::Best || rules == Rules::CLASSIC
    }

    /// None if play is over.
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
                None => vec![search::best_move(position, rng, &mut Effort::new(time_is_up))],
            },
        };
        candidates.choose(rng).copied()
    }
}

#[cfg(test)]
mod memory_tests;
#[cfg(test)]
mod testing;
