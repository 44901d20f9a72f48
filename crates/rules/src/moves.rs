use crate::{Rules, Square};

/// One turn's play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The square that a piece leaves or a mark vanishes from, if any.
    pub from: Option<Square>,
    pub square: Square,
}

impl Move {
    /// Places a new mark.
    pub const fn to(square: Square) -> Self {
        Self { from: None, square }
    }

    /// Moves a piece that is on the board.
    pub const fn slide(from: Square, square: Square) -> Self {
        Self { from: Some(from), square }
    }

    pub fn is_on_board(self, rules: Rules) -> bool {
        self.square.max(self.from.unwrap_or(0)) < rules.square_count()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IllegalMove {
    OffBoard,
    GameOver,
    SquareTaken,
    MustMovePiece,
    MustPlacePiece,
    NotOwnPiece,
    TooFar,
    NotOldest,
    NotLowest,
    OtherSmallBoard,
    ClosedSmallBoard,
}
