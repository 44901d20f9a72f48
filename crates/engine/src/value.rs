//! What is proved about a position or a move.

use std::cmp::Reverse;

/// How a game ends for one side, if both play perfectly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Loss,
    Draw,
    Win,
}

/// A verdict, with how many moves of both sides it takes. Greater is better.
///
/// A position's value is for the side to move. A move's is for its player, and counts the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value {
    Loss(u16),
    Draw,
    Win(Reverse<u16>),
}

impl Value {
    /// The value of a position in which the other side has just made a line.
    pub(crate) const LOST: Self = Self::Loss(0);
    pub(crate) const WINS_NOW: Self = Self::win_in(1);
    pub(crate) const LOSES_NEXT: Self = Self::Loss(2);
    /// A win on the side's next turn, as after making a fork.
    pub(crate) const WINS_NEXT: Self = Self::win_in(3);
    /// A loss on the other side's second turn, as after allowing a fork.
    pub(crate) const LOSES_AFTER_NEXT: Self = Self::Loss(4);

    pub(crate) const fn win_in(moves: u16) -> Self {
        Self::Win(Reverse(moves))
    }

    /// The value of the move that leads to a position of this value.
    pub(crate) fn one_move_earlier(self) -> Self {
        match self {
            Self::Loss(moves) => Self::win_in(moves + 1),
            Self::Draw => Self::Draw,
            Self::Win(Reverse(moves)) => Self::Loss(moves + 1),
        }
    }

    /// This value in a game that is declared a draw after `moves_left` more moves.
    pub(crate) fn within(self, moves_left: usize) -> Self {
        match self {
            Self::Loss(moves) | Self::Win(Reverse(moves)) if usize::from(moves) <= moves_left => {
                self
            }
            _ => Self::Draw,
        }
    }

    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Loss(_) => Verdict::Loss,
            Self::Draw => Verdict::Draw,
            Self::Win(_) => Verdict::Win,
        }
    }
}
