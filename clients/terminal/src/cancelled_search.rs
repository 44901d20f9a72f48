//! A search that the player has given up may have been paired just before, or while the server could not
//! hear of it. That match is called off, so that the stranger does not wait for a first move.

use std::time::{Duration, Instant};

use noughts_client::v1::{Room, RoomMode, RoomStatus, Rules};

/// After this long in touch with the server, the search can no longer be paired and its room has come.
const SETTLES_IN: Duration = Duration::from_secs(10);

pub(crate) struct CancelledSearch {
    rules: Rules,
    /// The player's rooms before the search began.
    earlier_rooms: Vec<String>,
    in_touch_since: Option<Instant>,
}

impl CancelledSearch {
    pub(crate) fn new(rules: Rules, earlier_rooms: Vec<String>) -> Self {
        Self { rules, earlier_rooms, in_touch_since: None }
    }

    /// False once no match can come of it.
    pub(crate) fn may_be_paired(&mut self, is_cut_off: bool) -> bool {
        self.in_touch_since =
            (!is_cut_off).then(|| self.in_touch_since.unwrap_or_else(Instant::now));
        self.in_touch_since.is_none_or(|since| since.elapsed() < SETTLES_IN)
    }

    pub(crate) fn led_to(&self, room: &Room) -> bool {
        room.mode() == RoomMode::QuickMatch
            && room.status() == RoomStatus::Playing
            && room.rules == Some(self.rules)
            && !self.earlier_rooms.contains(&room.id)
    }
}
