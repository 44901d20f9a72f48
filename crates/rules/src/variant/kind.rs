//! What the variants are called.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// A mark goes on any free square.
    Free,
    /// A mark goes on the lowest free square of a column.
    Gravity,
    /// Nine classic boards, where each move names the board of the next.
    Ultimate,
    /// Three pieces each, which then move.
    Pieces(Movement),
    /// A side's fourth mark removes its oldest.
    Vanishing,
}

/// Where a piece may go, once a side's three are all on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Movement {
    Anywhere,
    /// One step along one of the eight lines.
    Adjacent,
}

impl Variant {
    /// What follows the sizes in [`Rules::key`](crate::Rules::key).
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Free => "",
            Self::Gravity => " gravity",
            Self::Ultimate => " ultimate",
            Self::Pieces(Movement::Anywhere) => " anywhere",
            Self::Pieces(Movement::Adjacent) => " adjacent",
            Self::Vanishing => " vanish",
        }
    }

    /// Whether marks leave the board, so that a position can come again.
    pub fn can_repeat(self) -> bool {
        matches!(self, Self::Pieces(_) | Self::Vanishing)
    }
}
