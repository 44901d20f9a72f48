//! What is stored for a room.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use noughts_base::{Time, observe::TraceParent};
use prost::bytes::Bytes;

use crate::room::{Event, EventKind, Notice, Room, Timeouts};

/// A room as committed.
#[derive(Debug, PartialEq)]
pub(crate) struct Record {
    pub room: Room,
    /// The events not yet moved to `event_pages`. The last has the room's version.
    pub recent_events: Vec<Event>,
    /// The trace of the latest change, which its pushes and the computer's reply join.
    pub trace_parent: Option<TraceParent>,
    /// The room as the API encodes it, cached on first use.
    pub encoded: OnceLock<Bytes>,
    /// Likewise the last event and its change, as a brief watch sends them.
    pub encoded_change: OnceLock<Option<Bytes>>,
}

impl Record {
    pub(crate) fn new(
        room: Room,
        recent_events: Vec<Event>,
        trace_parent: Option<TraceParent>,
    ) -> Self {
        let (encoded, encoded_change) = Default::default();
        Self { room, recent_events, trace_parent, encoded, encoded_change }
    }

    pub(crate) fn with_room(&self, room: Room) -> Arc<Self> {
        Arc::new(Self::new(room, self.recent_events.clone(), self.trace_parent))
    }

    pub(crate) fn notices(&self, notify_after: Duration) -> impl Iterator<Item = Notice> + use<> {
        let mut kinds = self.recent_events.iter().map(|event| &event.kind);
        let is_an_action = |it: &&EventKind| {
            !matches!(
                it,
                EventKind::PlayerDeleted(_)
                    | EventKind::PlayerRenamed(_)
                    | EventKind::TimeGivenBack(_)
            )
        };
        self.room.notices(kinds.rfind(is_an_action), notify_after)
    }

    pub(crate) fn first_notice_time(&self, timeouts: Timeouts) -> Option<Time> {
        self.notices(timeouts.notify_after).map(|notice| notice.due).min()
    }
}
