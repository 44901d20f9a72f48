use std::time::Duration;

use noughts_proto::PlayerId;
use noughts_rules::{Mark, Move, Terms};

use super::{Game, Mode, OfferId, Seat};

/// What a new room starts with.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub mode: Mode,
    pub terms: Terms,
    pub x: Seat,
    /// None for an invite.
    pub o: Option<Seat>,
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Does only what comes before every command: see [`Room::pass_time`](super::Room::pass_time).
    PassTime,
    /// Takes O's seat.
    Join(Seat),
    Act(Request),
    /// An operator closes the room, whatever is going on in it.
    Shut,
    /// The player has been deleted, by an operator or by themselves.
    Forget {
        player: PlayerId,
        by_operator: bool,
    },
}

/// What someone seated asks for. Numbers and squares are as they were sent, because which fault
/// counts first is itself a rule of the room.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub actor: Actor,
    pub action: Action,
    /// None: meant for now.
    pub game_number: Option<i32>,
    /// The game of that number if a later one has begun, to recognise a late repeat by.
    pub earlier_game: Option<Box<Game>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Actor {
    Player(PlayerId),
    Computer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Move {
        /// None if its squares could be on no board.
        played: Option<Move>,
        move_number: Option<i32>,
        think_time: Option<Duration>,
    },
    Resign {
        mark: Option<Mark>,
    },
    ClaimWin,
    OfferDraw {
        move_number: Option<i32>,
        id: Option<OfferId>,
    },
    DeclineDraw {
        move_number: Option<i32>,
    },
    OfferRematch {
        id: Option<OfferId>,
    },
    DeclineRematch,
    WithdrawRematch,
    Close,
    /// Could not be read, for this reason.
    Malformed(&'static str),
}

impl Action {
    pub(super) fn move_number(self) -> Option<i32> {
        match self {
            Self::Move { move_number, .. }
            | Self::OfferDraw { move_number, .. }
            | Self::DeclineDraw { move_number } => move_number,
            _ => None,
        }
    }
}

impl Request {
    pub(crate) fn new(actor: Actor, action: Action, game_number: Option<i32>) -> Self {
        Self { actor, action, game_number, earlier_game: None }
    }
}
