//! A room's countdowns, by the server's time, since this machine's clock may be wrong.

use std::time::{Duration, Instant, SystemTime};

use noughts_client::v1::{Mark, Room, RoomMode, Timestamp};

/// A game with a longer clock is not live: it is played at the players' own pace.
const MAX_LIVE_CLOCK: Duration = Duration::from_hours(1);

/// The server's time, and when it was received. `None` until a stream has sent one.
#[derive(Clone, Copy, Default)]
pub(crate) struct ServerTime(Option<(SystemTime, Instant)>);

impl ServerTime {
    pub(crate) fn received(time: Option<Timestamp>) -> Self {
        Self(time.and_then(|time| Some((time.try_into().ok()?, Instant::now()))))
    }

    pub(crate) fn until(self, time: impl TryInto<SystemTime>) -> Option<Duration> {
        let (then, received) = self.0?;
        Some(time.try_into().ok()?.duration_since(then + received.elapsed()).unwrap_or_default())
    }

    /// The time until a quick match is called off, while a side has yet to make its first move.
    pub(crate) fn until_called_off(self, room: &Room) -> Option<Duration> {
        let game = room.game.as_ref().filter(|_| room.mode() == RoomMode::QuickMatch)?;
        let applies = game.number == 1 || is_live(room);
        (applies && game.moves.len() < 2 && game.result.is_none()).then_some(())?;
        self.until(room.expire_time?)
    }

    pub(crate) fn time_left(self, room: &Room, mark: Mark) -> Option<Duration> {
        let game = room.game.as_ref()?;
        let clocks = game.clocks?;
        let remaining = if mark == Mark::X { clocks.x_remaining } else { clocks.o_remaining };
        let remaining = Duration::try_from(remaining?).ok()?;
        let Some(start) = clocks.turn_start_time.filter(|_| game.turn() == mark) else {
            return Some(remaining);
        };
        let left = self.until(SystemTime::try_from(start).ok()? + remaining);
        Some(left.map_or(remaining, |left| left.min(remaining)))
    }
}

/// Whether the room's clock is so short that the game has to be played at one sitting.
pub(crate) fn is_live(room: &Room) -> bool {
    let initial = || Duration::try_from(room.rules?.clock?.initial?).ok();
    initial().is_some_and(|initial| initial <= MAX_LIVE_CLOCK)
}

pub(crate) fn has_a_clock_running(room: &Room) -> bool {
    room.game.as_ref().and_then(|game| game.clocks?.turn_start_time).is_some()
}
