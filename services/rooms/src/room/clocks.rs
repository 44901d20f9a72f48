use std::time::Duration;

use noughts_rules::{Clock, Mark};

use super::Time;

/// A game's two clocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clocks {
    /// By mark, as of when each last stopped.
    pub remaining: [Duration; 2],
    /// When that of the side to move started. None while neither runs.
    pub running_since: Option<Time>,
}

impl Clocks {
    pub(super) fn new(clock: Clock) -> Self {
        Self { remaining: [clock.initial; 2], running_since: None }
    }

    pub(super) fn flag_time(self, turn: Mark) -> Option<Time> {
        Some(self.running_since? + self.remaining[turn as usize])
    }

    /// Charges the side to move for its turn.
    pub(super) fn stop(&mut self, turn: Mark, now: Time, increment: Duration) {
        let used = self.running_since.take().map_or(Duration::ZERO, |since| since.until(now));
        let remaining = &mut self.remaining[turn as usize];
        *remaining = remaining.saturating_sub(used) + increment;
    }
}
