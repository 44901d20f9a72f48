//! What one commit does to a room.

use std::{sync::Arc, time::Duration};

use noughts_base::{Time, observe::TraceParent};
use noughts_proto::PlayerId;

use crate::{
    record::Record,
    room::{Change, Event, EventKind, Game, Timeouts},
};

/// Up to this many events stay in the room's own row, so that most commits write nothing else.
const RECENT_EVENTS: usize = 16;

/// How long a leased job has to finish before it falls due again.
pub(crate) const LEASE: Duration = Duration::from_secs(2);

/// Everything that one command changes in the database. It is stored whole or not at all.
pub(crate) struct Write {
    pub record: Arc<Record>,
    pub precondition: Precondition,
    pub schedule: Schedule,
    /// A newly seated player, whose limit on open rooms has to be checked.
    pub newcomer: Option<PlayerId>,
    /// Events that move from the room's row to `event_pages`.
    pub event_page: Option<Vec<Event>>,
    pub replaced_game: Option<Game>,
}

/// A `request_id`, which is unique among those of one player or of the backend.
pub(crate) struct RequestId {
    pub owner: PlayerId,
    pub id: String,
}

/// What must hold in the database for a write to be stored.
pub(crate) enum Precondition {
    /// There is no room yet for this request.
    New { request: Option<RequestId> },
    /// The room is at this version.
    Version(i64),
}

/// How a write changes the room's indexed `due_time` and `notice_time`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    Keep,
    Set { due_time: Option<Time>, notice_time: Option<Time> },
}

impl Write {
    pub(crate) fn create(change: Change, request: Option<RequestId>, now: Time) -> Self {
        let record = Record::new(change.room, change.events, TraceParent::current());
        Self {
            precondition: Precondition::New { request },
            schedule: Schedule::exact(&record, now, change.timeouts),
            newcomer: record.room.x.player().filter(|_| record.room.policy().limits_open_rooms),
            event_page: None,
            replaced_game: None,
            record: Arc::new(record),
        }
    }

    pub(crate) fn update(before: &Record, change: Change, now: Time) -> Self {
        let Change { room, events, replaced_game, timeouts, .. } = change;
        let (event_page, recent_events) =
            if before.recent_events.len() + events.len() > RECENT_EVENTS {
                (Some(before.recent_events.clone()), events)
            } else {
                (None, before.recent_events.iter().cloned().chain(events).collect())
            };
        let record = Record::new(room, recent_events, TraceParent::current());
        Self {
            precondition: Precondition::Version(before.room.version),
            schedule: Schedule::after(before, &record, now, timeouts),
            newcomer: record.room.players().nth(before.room.players().count()),
            event_page,
            replaced_game,
            record: Arc::new(record),
        }
    }

    pub(crate) fn new_events(&self) -> impl Iterator<Item = &Event> {
        let before =
            if let Precondition::Version(version) = self.precondition { version } else { 0 };
        self.record.recent_events.iter().filter(move |event| event.version > before)
    }

    /// The game that this write ends, which is always the room's latest.
    pub(crate) fn ended_game(&self) -> Option<&Game> {
        let ends_it = self.new_events().any(|event| matches!(event.kind, EventKind::GameEnded(_)));
        self.record.room.game.as_ref().filter(|_| ends_it)
    }

    /// Stores the room again at its version, with exact due times.
    pub(crate) fn reschedule(record: Arc<Record>, now: Time, timeouts: Timeouts) -> Self {
        Self {
            precondition: Precondition::Version(record.room.version),
            schedule: Schedule::exact(&record, now, timeouts),
            newcomer: None,
            event_page: None,
            replaced_game: None,
            record,
        }
    }
}

impl Schedule {
    /// A due time that only moves later is kept, since an early one costs just a check. A clock's
    /// is exact, since that check's lease could outlast it. A notice time is exact, since checking
    /// it is a write; a past one may have been leased, so it is set again.
    fn after(before: &Record, after: &Record, now: Time, timeouts: Timeouts) -> Self {
        let notice_time = after.first_notice_time(timeouts);
        let keeps_notice_time = notice_time == before.first_notice_time(timeouts)
            && notice_time.is_none_or(|time| time > now);
        match (before.room.due_time(), after.room.due_time()) {
            _ if !keeps_notice_time || after.room.clock_expiry().is_some() => {
                Self::exact(after, now, timeouts)
            }
            (Some(was), Some(is)) if after.room.time < was && was <= is => Self::Keep,
            _ => Self::exact(after, now, timeouts),
        }
    }

    /// The computer's move is stored already leased, since this process starts on it at once.
    fn exact(record: &Record, now: Time, timeouts: Timeouts) -> Self {
        let room = &record.room;
        let due_time =
            if room.computer_to_move().is_some() { Some(now + LEASE) } else { room.due_time() };
        Self::Set { due_time, notice_time: record.first_notice_time(timeouts) }
    }
}
