//! What the coach reports of a position or a move.

use noughts_locales::Message;
use noughts_rules::Move;

use crate::Verdict;

#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// The verdict for the side to move, if it is proved.
    pub verdict: Option<Verdict>,
    /// Every legal move, best first.
    pub moves: Vec<MoveAnalysis>,
    /// Why to play the first of `moves`.
    pub advice: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MoveAnalysis {
    pub played: Move,
    pub verdict: Option<Verdict>,
    pub ideas: Vec<Idea>,
}

/// Something that a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idea {
    Wins,
    Blocks,
    /// Makes two threats at once, and wins by it.
    Forks,
    BlocksFork,
    Center,
    Corner,
}

/// The coach's verdict on one move of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveReview {
    pub played: Move,
    /// The verdict for the side that played the move, if it is proved.
    pub verdict: Option<Verdict>,
    /// Most serious first.
    pub mistakes: Vec<Mistake>,
    /// `Some` exactly when there are mistakes.
    pub better_move: Option<Move>,
    /// Empty if there is nothing to say.
    pub explanation: Vec<Message>,
}

/// A mistake is reported only if another move would have avoided it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    MissedWin,
    MissedBlock,
    MissedFork,
    AllowedFork,
    EdgeOpening,
    WorseOutcome,
    /// The first of a run of moves that are proved to lose.
    LosingMove,
}
