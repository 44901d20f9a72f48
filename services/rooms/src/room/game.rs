use noughts_rules::{Draw, Mark, Move, Outcome, Position, Square};

use super::{Clocks, Proposal, Time};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    pub number: i32,
    /// What has happened on the board.
    pub play: noughts_rules::Game,
    pub start_time: Time,
    /// Once the game is over, its end.
    pub turn_start_time: Time,
    /// None where no claim applies.
    pub claimable_time: Option<Time>,
    pub clocks: Option<Clocks>,
    pub draw: Option<Proposal>,
    pub end: Option<(Ending, Time)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Line { winner: Mark, squares: Vec<Square> },
    Draw(Draw),
    Resignation { winner: Mark },
    NoShow { winner: Mark },
    Timeout { winner: Mark },
    Agreement,
    Abandoned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub x_wins: i32,
    pub o_wins: i32,
    pub draws: i32,
    pub x_streak: i32,
    pub o_streak: i32,
}

impl Game {
    /// None once the game is over, on the board or otherwise.
    pub(crate) fn turn(&self) -> Option<Mark> {
        self.play.position().turn().filter(|_| self.end.is_none())
    }

    pub(crate) fn ending(&self) -> Option<&Ending> {
        self.end.as_ref().map(|(ending, _)| ending)
    }

    /// Whether a side has yet to make its first move.
    pub(super) fn is_opening(&self) -> bool {
        self.turn().is_some() && self.play.moves().len() < 2
    }

    pub(crate) fn next_move_number(&self) -> i32 {
        self.play.moves().len() as i32 + 1
    }

    /// Who made the move with that number, and what it was.
    pub(super) fn numbered_move(&self, number: i32) -> Option<(Mark, Move)> {
        let index = usize::try_from(number).ok()?.checked_sub(1)?;
        let first = self.play.first();
        let mark = if index % 2 == 0 { first } else { first.other() };
        Some((mark, *self.play.moves().get(index)?))
    }
}

impl Ending {
    /// The ending that the board itself shows, if any.
    pub(super) fn on_board(position: &Position) -> Option<Self> {
        position.outcome().map(|outcome| match outcome {
            Outcome::Win(winner) => {
                Self::Line { winner, squares: position.board().winning_squares(winner).collect() }
            }
            Outcome::Draw(why) => Self::Draw(why),
        })
    }

    pub(crate) fn winner(&self) -> Option<Mark> {
        match *self {
            Self::Line { winner, .. }
            | Self::Resignation { winner }
            | Self::NoShow { winner }
            | Self::Timeout { winner } => Some(winner),
            Self::Draw(_) | Self::Agreement | Self::Abandoned => None,
        }
    }

    pub(crate) fn line(&self) -> &[Square] {
        match self {
            Self::Line { squares, .. } => squares,
            _ => &[],
        }
    }
}

impl Tally {
    pub(super) fn after(self, ending: &Ending) -> Self {
        let Self { x_wins, o_wins, draws, x_streak, o_streak } = self;
        match ending.winner() {
            Some(Mark::X) => {
                Self { x_wins: x_wins + 1, x_streak: x_streak + 1, o_streak: 0, ..self }
            }
            Some(Mark::O) => {
                Self { o_wins: o_wins + 1, o_streak: o_streak + 1, x_streak: 0, ..self }
            }
            None if *ending == Ending::Abandoned => self,
            None => Self { draws: draws + 1, x_streak: 0, o_streak: 0, ..self },
        }
    }
}
