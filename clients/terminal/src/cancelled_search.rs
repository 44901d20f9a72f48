//! A cancelled search may have been paired just before, or while the server was unreachable. The
//! app calls that match off, so that the stranger does not wait for a first move.

use std::time::{Duration, Instant};

use noughts_client::v1::{Room, RoomMode, RoomStatus, Rules};

/// Once connected for this long, the search can no longer be paired, and any room has arrived.
const SETTLE_TIME: Duration = Duration::from_secs(10);

pub(crate) struct CancelledSearch {
    rules: Rules,
    /// The player's rooms before the search began.
    earlier_rooms: Vec<String>,
    connected_since: Option<Instant>,
}

impl CancelledSearch {
    pub(crate) fn new(rules: Rules, earlier_rooms: Vec<String>) -> Self {
        Self { rules, earlier_rooms, connected_since: None }
    }

    /// False once the search can no longer lead to a match.
    pub(crate) fn may_be_paired(&mut self, is_disconnected: bool) -> bool {
        self.connected_since =
            (!is_disconnected).then(|| self.connected_since.unwrap_or_else(Instant::now));
        self.connected_since.is_none_or(|since| since.elapsed() < SETTLE_TIME)
    }

    pub(crate) fn led_to(&self, room: &Room) -> bool {
        room.mode() == RoomMode::QuickMatch
            && room.status() == RoomStatus::Playing
            && room.rules == Some(self.rules)
            && !self.earlier_rooms.contains(&room.id)
    }
}
