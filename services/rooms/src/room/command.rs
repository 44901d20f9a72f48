use std::time::Duration;

use noughts_proto::PlayerId;
use noughts_rules::{Mark, Move, Terms};

use super::{Actor, Game, OfferId, Options, Origin, Seat, Series};

/// What a new room starts with.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub origin: Origin,
    pub is_rated: bool,
    pub terms: Terms,
    pub series: Option<Series>,
    pub options: Options,
    pub x: Seat,
    /// `None` for an invite, whose friend joins later.
    pub o: Option<Seat>,
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Only applies deadlines and outages: see [`Room::pass_time`](super::Room::pass_time).
    PassTime,
    /// Takes O's seat.
    Join(Seat),
    Act(Request),
    /// An operator closes the room, whatever is going on in it.
    OperatorClose,
    /// The player has been deleted, by an operator or by themselves.
    Forget {
        player: PlayerId,
        by_operator: bool,
    },
    /// The player's seats get a name, except those that have `except_name`.
    Rename {
        player: PlayerId,
        name: String,
        except_name: String,
    },
}

/// A request from a seated player or a moderator. Numbers and squares are unvalidated, because the
/// order of errors is itself a rule of the room.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub actor: Actor,
    pub action: Action,
    /// `None` means the current game.
    pub game_number: Option<i32>,
    /// Game `game_number`, if a later one has begun, so that a late retry can be recognised.
    pub earlier_game: Option<Box<Game>>,
}

/// `played` is `None` if a move's squares fit no board. `Malformed` says why a request could not
/// be parsed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Move {
        played: Option<Move>,
        move_number: Option<i32>,
        think_time: Option<Duration>,
    },
    Resign {
        mark: Option<Mark>,
        whole_series: bool,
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
    /// A moderator ends the game.
    Rule {
        winner: Option<Mark>,
    },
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
