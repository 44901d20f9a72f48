use std::time::Duration;

use noughts_base::Time;
use noughts_rules::{Mark, Move};

use super::Ending;

/// One change to a room. It names seats by mark, so history holds nothing about a person.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub version: i64,
    pub time: Time,
    /// The room's latest game once this has happened.
    pub game_number: i32,
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EventKind {
    RoomCreated,
    PlayerJoined(Mark),
    GameStarted {
        first: Mark,
    },
    MoveMade(Mark, Move),
    GameEnded(Ending),
    DrawOffered(Mark),
    DrawDeclined(Mark),
    RematchOffered(Mark),
    RematchDeclined(Mark),
    RematchWithdrawn(Mark),
    /// The deadlines were put off by this much, for outages.
    TimeGivenBack(Duration),
    /// A clock that was held until its player came back has started.
    ClockStarted(Mark),
    /// `by` is `None` when the room was idle for too long, or its match is decided.
    RoomClosed {
        by: Option<Mark>,
    },
    OperatorClosed,
    /// Only these two can come after the room has closed.
    PlayerDeleted(Mark),
    PlayerRenamed(Mark),
}
