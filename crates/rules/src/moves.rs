use crate::{Rules, Square};

/// One turn's play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The square that a piece leaves, or `None` when a new mark is placed.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("Choose a square on the board.")]
    OffBoard,
    #[error("The game is over.")]
    GameOver,
    #[error("That square is taken.")]
    SquareTaken,
    #[error("All of your pieces are on the board. Choose one to move.")]
    MustMovePiece,
    #[error("You cannot move a piece now. Place a new one.")]
    MustPlacePiece,
    #[error("You can move only a piece of your own.")]
    NotOwnPiece,
    #[error("A piece moves one step, along a line.")]
    TooFar,
}
