use crate::Mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvalidPosition {
    Malformed(u16),
    Impossible(Mark),
    TooManyPieces,
    Floating,
    /// The board does not say enough without this many of the last moves.
    NeedsMoves(usize),
    /// The recent moves do not lead to the board.
    OtherMoves,
    Over,
}
