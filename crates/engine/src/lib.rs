//! The computer's choice of move. Pure: randomness is passed in.

mod casual;
mod perfect;

use noughts_rules::{Move, Position};
use rand::{Rng, seq::IndexedRandom};

pub use casual::Habits;

/// A way of playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strength {
    /// Looks one move ahead, some of the time.
    Casual(Habits),
    /// Never gives anything away, and steers towards the other side's mistakes. Classic only.
    Perfect,
}

impl Strength {
    /// None if play is over, or if this strength does not know the position's rules.
    pub fn choose(self, position: &Position, rng: &mut impl Rng) -> Option<Move> {
        let candidates = match self {
            Self::Casual(habits) => habits.candidates(position, rng),
            Self::Perfect => perfect::best_moves(position),
        };
        candidates.choose(rng).copied()
    }
}
