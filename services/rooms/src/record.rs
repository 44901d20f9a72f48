//! What is stored for a room, and what one commit does to it.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use noughts_proto::PlayerId;
use noughts_rules::Mark;
use noughts_service::observe::Cause;
use prost::bytes::Bytes;

use crate::room::{Change, Ending, Event, EventKind, Game, Limits, Mode, Notice, Room, Time};

/// Up to this many events stay in the room's own row, so that most commits write nothing else.
const RECENT_EVENTS: usize = 16;

/// How long whoever takes up a room's work has before it is offered again.
pub(crate) const LEASE: Duration = Duration::from_secs(2);

/// A room as committed.
#[derive(Debug, PartialEq)]
pub(crate) struct Record {
    pub room: Room,
    /// The events that are in no page yet. The last has the room's version.
    pub recent_events: Vec<Event>,
    /// What made the latest change. Its pushes, and the computer's reply, join that trace.
    pub cause: Option<Cause>,
    /// The room as the API sends it, once anyone has been sent it.
    pub shown: OnceLock<Bytes>,
}

/// Everything that one command changes in the database. It is stored whole or not at all.
pub(crate) struct Write {
    pub record: Arc<Record>,
    pub basis: Basis,
    pub schedule: Schedule,
    /// Someone who was not seated before, and who may be in too many rooms already.
    pub newcomer: Option<PlayerId>,
    /// Events that leave the room's row.
    pub event_page: Option<Vec<Event>>,
    pub replaced_game: Option<Game>,
}

/// How a rated game ended, for matchmaking to count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RatedResult {
    pub end_time: Time,
    pub winner: Option<Mark>,
    pub cause: Option<Cause>,
}

/// What a write takes for granted.
pub(crate) enum Basis {
    /// There is no room yet for this `request_id`.
    New { request_id: Option<String> },
    /// The room is at this version.
    Version(i64),
}

/// What becomes of the two times that the room is looked up by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    Keep,
    Set { due_time: Option<Time>, notice_time: Option<Time> },
}

impl Record {
    pub(crate) fn new(room: Room, recent_events: Vec<Event>, cause: Option<Cause>) -> Self {
        Self { room, recent_events, cause, shown: OnceLock::new() }
    }

    pub(crate) fn notices(&self, notify_after: Duration) -> impl Iterator<Item = Notice> + use<> {
        let mut kinds = self.recent_events.iter().map(|event| &event.kind);
        let is_an_act = |it: &&EventKind| {
            !matches!(it, EventKind::PlayerDeleted(_) | EventKind::TimeGivenBack(_))
        };
        self.room.notices(kinds.rfind(is_an_act), notify_after)
    }

    fn first_notice_time(&self, limits: Limits) -> Option<Time> {
        self.notices(limits.notify_after).map(|notice| notice.due).min()
    }
}

impl Write {
    pub(crate) fn create(change: Change, request_id: Option<String>, now: Time) -> Self {
        let record = Record::new(change.room, change.events, Cause::current());
        Self {
            basis: Basis::New { request_id },
            schedule: Schedule::exact(&record, now, change.limits),
            newcomer: record.room.x.player().filter(|_| !is_a_pair(&record.room)),
            event_page: None,
            replaced_game: None,
            record: Arc::new(record),
        }
    }

    pub(crate) fn update(before: &Record, change: Change, now: Time) -> Self {
        let Change { room, events, replaced_game, limits, .. } = change;
        let (event_page, recent_events) =
            if before.recent_events.len() + events.len() > RECENT_EVENTS {
                (Some(before.recent_events.clone()), events)
            } else {
                (None, before.recent_events.iter().cloned().chain(events).collect())
            };
        let record = Record::new(room, recent_events, Cause::current());
        Self {
            basis: Basis::Version(before.room.version),
            schedule: Schedule::after(before, &record, now, limits),
            newcomer: record.room.players().nth(before.room.players().count()),
            event_page,
            replaced_game,
            record: Arc::new(record),
        }
    }

    pub(crate) fn new_events(&self) -> impl Iterator<Item = &Event> {
        let before = if let Basis::Version(version) = self.basis { version } else { 0 };
        self.record.recent_events.iter().filter(move |event| event.version > before)
    }

    /// The two who are seated together in a quick match. Neither is a newcomer, who could be refused.
    pub(crate) fn pair(&self) -> Option<[PlayerId; 2]> {
        let (room, mut players) = (&self.record.room, self.record.room.players());
        (matches!(self.basis, Basis::New { .. }) && is_a_pair(room)).then_some(())?;
        Some([players.next()?, players.next()?])
    }

    /// What this write puts into the outbox.
    pub(crate) fn rated_result(&self) -> Option<RatedResult> {
        self.record.room.is_rated().then_some(())?;
        self.new_events().find_map(|event| match &event.kind {
            EventKind::GameEnded(how) if event.game_number == 1 && *how != Ending::Abandoned => {
                let (end_time, cause) = (event.time, self.record.cause);
                Some(RatedResult { end_time, winner: how.winner(), cause })
            }
            _ => None,
        })
    }

    /// Whether it changes the room's own row and nothing else.
    pub(crate) fn is_one_update(&self) -> bool {
        matches!(self.basis, Basis::Version(_))
            && self.newcomer.is_none()
            && self.event_page.is_none()
            && self.replaced_game.is_none()
            && self.rated_result().is_none()
            && !self.record.room.is_closed()
    }

    pub(crate) fn request_id(&self) -> Option<&str> {
        match &self.basis {
            Basis::New { request_id } => request_id.as_deref(),
            Basis::Version(_) => None,
        }
    }

    /// Stores the room again at its version, with exact due times.
    pub(crate) fn reschedule(record: Arc<Record>, now: Time, limits: Limits) -> Self {
        Self {
            basis: Basis::Version(record.room.version),
            schedule: Schedule::exact(&record, now, limits),
            newcomer: None,
            event_page: None,
            replaced_game: None,
            record,
        }
    }
}

fn is_a_pair(room: &Room) -> bool {
    matches!(room.mode, Mode::QuickMatch { .. })
}

impl Schedule {
    /// The due time and the notice time to store, if any.
    pub(crate) fn micros(self) -> [Option<i64>; 2] {
        match self {
            Self::Set { due_time, notice_time } => {
                [due_time, notice_time].map(|time| Some(time?.0))
            }
            Self::Keep => [None; 2],
        }
    }

    /// An early due time only costs a look, so one that is merely put off is left as it is. A clock's
    /// is always exact, since the lease of such a look could outlast it. So is a notice's, since a look
    /// is a write; one that has passed may have been taken, and is set again.
    fn after(before: &Record, after: &Record, now: Time, limits: Limits) -> Self {
        let notice_time = after.first_notice_time(limits);
        let keeps_notice_time = notice_time == before.first_notice_time(limits)
            && notice_time.is_none_or(|time| time > now);
        match (before.room.due_time(), after.room.due_time()) {
            _ if !keeps_notice_time || after.room.flag_time().is_some() => {
                Self::exact(after, now, limits)
            }
            (Some(was), Some(is)) if after.room.time < was && was <= is => Self::Keep,
            _ => Self::exact(after, now, limits),
        }
    }

    /// The computer's move is stored already leased, since this process starts on it at once.
    fn exact(record: &Record, now: Time, limits: Limits) -> Self {
        let room = &record.room;
        let due_time =
            if room.computer_to_move().is_some() { Some(now + LEASE) } else { room.due_time() };
        Self::Set { due_time, notice_time: record.first_notice_time(limits) }
    }
}
