//! How a room behaves, as a pure function: a room, a command and the time go in, and events or a
//! refusal come out. Nothing here does I/O, reads a clock or knows of protobuf.

mod change;
mod clocks;
mod command;
mod decide;
mod event;
mod game;
mod notices;
mod refusal;
#[cfg(test)]
pub(crate) mod tests;
mod time;

use std::sync::Arc;

use noughts_proto::{PlayerId, RoomId};
use noughts_rules::{Mark, Terms};

pub(crate) use change::Change;
pub(crate) use clocks::Clocks;
pub(crate) use command::{Action, Actor, Command, Request, Setup};
pub(crate) use event::{Event, EventKind};
pub(crate) use game::{Ending, Game, Tally};
pub(crate) use notices::{Notice, Subject};
pub(crate) use refusal::Refusal;
pub(crate) use time::{Limits, Time};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Room {
    pub id: RoomId,
    /// The number of the latest event.
    pub version: i64,
    /// When that event happened. No later one is earlier, whatever the wall clock does.
    pub time: Time,
    pub mode: Mode,
    pub terms: Terms,
    pub x: Arc<Seat>,
    pub o: Option<Arc<Seat>>,
    /// The latest; none until O is seated.
    pub game: Option<Game>,
    pub tally: Tally,
    pub rematch: Option<Proposal>,
    pub create_time: Time,
    pub life: Life,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Invite,
    Computer,
    SharedDevice,
    QuickMatch { rated: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seat {
    /// Empty once its player has been deleted.
    pub name: String,
    pub occupant: Occupant,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Occupant {
    Person { player: PlayerId, character_id: String },
    Computer { opponent_id: String },
}

/// The last word on a rematch, or on a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Proposal {
    OfferedBy(Mark),
    DeclinedBy(Mark),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Life {
    Open { expire_time: Time },
    Closed { close_time: Time },
}

impl Mode {
    /// Only then does one side wait for the other: for a move, a rematch or the end of a game.
    pub(crate) fn is_between_two_people(self) -> bool {
        matches!(self, Self::Invite | Self::QuickMatch { .. })
    }

    pub(crate) fn is_rated(self) -> bool {
        self == Self::QuickMatch { rated: true }
    }
}

impl Proposal {
    /// Whose offer stands, and whose decline.
    pub(crate) fn marks(last_word: Option<Self>) -> (Option<Mark>, Option<Mark>) {
        match last_word {
            Some(Self::OfferedBy(mark)) => (Some(mark), None),
            Some(Self::DeclinedBy(mark)) => (None, Some(mark)),
            None => (None, None),
        }
    }
}

impl Seat {
    /// None for the computer.
    pub(crate) fn player(&self) -> Option<PlayerId> {
        match self.occupant {
            Occupant::Person { player, .. } => Some(player),
            Occupant::Computer { .. } => None,
        }
    }

    pub(crate) fn is_deleted(&self) -> bool {
        self.name.is_empty()
    }

    fn character_id(&self) -> Option<&str> {
        match &self.occupant {
            Occupant::Person { character_id, .. } => Some(character_id),
            Occupant::Computer { .. } => None,
        }
    }
}

impl Room {
    pub(crate) fn seat(&self, mark: Mark) -> Option<&Seat> {
        match mark {
            Mark::X => Some(&self.x),
            Mark::O => self.o.as_deref(),
        }
    }

    pub(crate) fn holds(&self, actor: Actor, mark: Mark) -> bool {
        self.seat(mark)
            .is_some_and(|seat| seat.player().map_or(Actor::Computer, Actor::Player) == actor)
    }

    /// None for a spectator, and both on a shared device.
    pub(crate) fn marks_of(&self, actor: Actor) -> impl Iterator<Item = Mark> {
        Mark::BOTH.into_iter().filter(move |&mark| self.holds(actor, mark))
    }

    /// The people seated, each once.
    pub(crate) fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        let x = self.x.player();
        let o = self.o.as_deref().and_then(Seat::player).filter(|&o| Some(o) != x);
        x.into_iter().chain(o)
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.life, Life::Closed { .. })
    }

    /// When time alone next changes the room: a clock runs out, or it closes.
    fn deadline(&self) -> Option<Time> {
        let Life::Open { expire_time } = self.life else { return None };
        Some(self.flag_time().map_or(expire_time, |flag_time| flag_time.min(expire_time)))
    }

    /// When the clock that is running runs out.
    pub(crate) fn flag_time(&self) -> Option<Time> {
        let game = self.game.as_ref()?;
        game.clocks?.flag_time(game.turn()?)
    }

    /// Whether [`Command::PassTime`] would change it.
    pub(crate) fn is_overdue(&self, now: Time) -> bool {
        self.deadline().is_some_and(|deadline| deadline <= now)
    }

    /// 0 before the first game.
    pub(crate) fn game_number(&self) -> i32 {
        self.game.as_ref().map_or(0, |game| game.number)
    }

    /// The opponent whose turn it is, and the game that waits for it.
    pub(crate) fn computer_to_move(&self) -> Option<(&str, &Game)> {
        let game = self.game.as_ref()?;
        match &self.seat(game.turn()?)?.occupant {
            Occupant::Computer { opponent_id } => Some((opponent_id, game)),
            Occupant::Person { .. } => None,
        }
    }

    /// When the room next has something to do by itself; never, once it is closed.
    pub(crate) fn due_time(&self) -> Option<Time> {
        if self.computer_to_move().is_some() { Some(self.time) } else { self.deadline() }
    }
}
