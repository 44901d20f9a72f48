//! What counts down in a room, by the server's time.

use std::time::{Duration, SystemTime};

use noughts_client::v1::{Mark, RoomMode};

use super::Table;

impl Table {
    /// None until the stream has said what time it is.
    fn until(&self, time: impl TryInto<SystemTime>) -> Option<Duration> {
        let (then, heard) = self.server_time?;
        Some(time.try_into().ok()?.duration_since(then + heard.elapsed()).unwrap_or_default())
    }

    /// Until the player who waits can claim the win, where a claim applies.
    pub(super) fn until_claim(&self) -> Option<Duration> {
        self.until(self.room.game.as_ref()?.claimable_time?)
    }

    /// Until a quick match is called off, while a side has yet to make its first move.
    pub(super) fn until_called_off(&self) -> Option<Duration> {
        let game = self.room.game.as_ref().filter(|_| self.room.mode() == RoomMode::QuickMatch)?;
        (game.number == 1 && game.moves.len() < 2 && game.result.is_none()).then_some(())?;
        self.until(self.room.expire_time?)
    }

    pub(super) fn time_left(&self, mark: Mark) -> Option<Duration> {
        let clocks = self.room.game.as_ref()?.clocks?;
        let remaining = if mark == Mark::X { clocks.x_remaining } else { clocks.o_remaining };
        let remaining = Duration::try_from(remaining?).ok()?;
        let Some(start) = clocks.turn_start_time.filter(|_| self.view().turn() == mark) else {
            return Some(remaining);
        };
        let left = self.until(SystemTime::try_from(start).ok()? + remaining);
        Some(left.map_or(remaining, |left| left.min(remaining)))
    }

    pub(crate) fn has_a_clock_running(&self) -> bool {
        self.room.game.as_ref().and_then(|game| game.clocks?.turn_start_time).is_some()
    }
}
