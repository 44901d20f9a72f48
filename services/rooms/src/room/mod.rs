//! How a room behaves, as a pure function: a room, a command and its context go in, and events or a
//! refusal come out. Nothing here does I/O, reads a clock or knows of protobuf.

mod change;
mod clocks;
mod command;
mod context;
mod deadlines;
mod decide;
mod event;
mod game;
mod notices;
mod offers;
mod refusal;
#[cfg(test)]
pub(crate) mod tests;
mod time;

use std::sync::Arc;

use noughts_proto::{PlayerId, RoomId};
use noughts_rules::{Mark, Terms};

pub(crate) use change::Change;
use clocks::MoveTiming;
pub(crate) use clocks::{Clocks, Lag};
pub(crate) use command::{Action, Actor, Command, Request, Setup};
pub(crate) use context::{Attendance, Context, Outage};
pub(crate) use event::{Event, EventKind};
pub(crate) use game::{Ending, Game, Tally};
pub(crate) use notices::{Notice, Subject};
pub(crate) use offers::{OfferId, Offers, Proposal, Rematch};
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
    pub rematch: Rematch,
    /// Game 1 of a quick match ended before both sides had moved.
    pub is_unplayed: bool,
    /// Who was the cause of that. It is forgotten if the two go on to play a rematch.
    pub call_off: Option<CallOff>,
    pub create_time: Time,
    /// The deadlines allow for every outage up to this time, and do not run before it.
    pub paused_until: Time,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CallOff {
    pub by: Mark,
    pub time: Time,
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

    /// Whether it was made as a rated match, even if it has gone unplayed.
    pub(crate) fn was_made_rated(&self) -> bool {
        self.mode == Mode::QuickMatch { rated: true }
    }

    pub(crate) fn is_rated(&self) -> bool {
        self.was_made_rated() && !self.is_unplayed
    }

    /// Whether both sides have moved in some game.
    pub(crate) fn has_been_played(&self) -> bool {
        let is_played = |game: &Game| Mark::BOTH.into_iter().all(|mark| game.has_moved(mark));
        self.game
            .as_ref()
            .is_some_and(|game| is_played(game) || (game.number > 1 && !self.is_unplayed))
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
