use std::time::Duration;

use noughts_base::Time;
use noughts_rules::{Clock, Mark};

/// How long after zero a clock's end waits for a move that may be on its way.
const MAX_WAIT_FOR_LAG: Duration = Duration::from_secs(2);

/// A game's two clocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clocks {
    /// By mark, as of when each last stopped.
    pub remaining: [Duration; 2],
    /// When the running clock started, or resumes after an outage. `None` while neither runs.
    pub running_since: Option<Time>,
    pub lag: [Lag; 2],
}

/// One side's lag compensation, for time that its moves spend on the network. The figures are
/// Lichess's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lag {
    pub allowance: Duration,
    /// Whether the side's last move came with a think time.
    pub is_reported: bool,
}

/// When a move reached this service, and how long its player says that they thought.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveTiming {
    pub arrival: Time,
    pub think_time: Option<Duration>,
}

impl Lag {
    pub(crate) fn new(clock: Clock) -> Self {
        Self { allowance: 3 * Self::gain(clock), is_reported: false }
    }

    /// What the allowance gains with each move.
    fn gain(Clock { initial, increment }: Clock) -> Duration {
        let usual_game = initial + 40 * increment;
        (Duration::from_millis(150) + usual_game / 250).min(Duration::from_secs(1))
    }

    fn after_move(self, refund: Duration, timing: MoveTiming, clock: Clock) -> Self {
        let gain = Self::gain(clock);
        let allowance = (self.allowance - refund + gain).min(7 * gain);
        Self { allowance, is_reported: timing.think_time.is_some() }
    }
}

impl Clocks {
    pub(super) fn new(clock: Clock) -> Self {
        Self { remaining: [clock.initial; 2], running_since: None, lag: [Lag::new(clock); 2] }
    }

    /// When the running clock shows zero.
    pub(super) fn zero_time(self, turn: Mark) -> Option<Time> {
        Some(self.running_since? + self.remaining[turn as usize])
    }

    /// When the game is lost on time ("the flag falls") if no move has come.
    pub(super) fn clock_expiry(self, turn: Mark) -> Option<Time> {
        let Lag { allowance, is_reported } = self.lag[turn as usize];
        let wait = if is_reported { allowance.min(MAX_WAIT_FOR_LAG) } else { Duration::ZERO };
        Some(self.zero_time(turn)? + wait)
    }

    /// When this move had to arrive by.
    pub(super) fn clock_expiry_for(self, turn: Mark, timing: MoveTiming) -> Option<Time> {
        Some(self.clock_expiry(turn)?.min(self.zero_time(turn)? + self.refund(turn, timing)))
    }

    /// Charges the side to move for its turn, less its lag.
    pub(super) fn stop_for_move(&mut self, turn: Mark, timing: MoveTiming, clock: Clock) {
        let (side, refund) = (turn as usize, self.refund(turn, timing));
        self.remaining[side] += refund;
        self.stop(turn, timing.arrival);
        self.remaining[side] += clock.increment;
        self.lag[side] = self.lag[side].after_move(refund, timing, clock);
    }

    /// Charges the side to move for its turn so far.
    pub(super) fn stop(&mut self, turn: Mark, time: Time) {
        let remaining = &mut self.remaining[turn as usize];
        let used = self.running_since.take().map_or(Duration::ZERO, |since| since.until(time));
        *remaining = remaining.saturating_sub(used);
    }

    /// Pauses a running clock between two times.
    pub(super) fn pause(&mut self, turn: Mark, from: Time, until: Time) {
        let Some(since) = self.running_since else { return };
        self.stop(turn, from);
        self.running_since = Some(since.max(until));
    }

    fn refund(self, turn: Mark, MoveTiming { arrival, think_time }: MoveTiming) -> Duration {
        let (Some(since), Some(think_time)) = (self.running_since, think_time) else {
            return Duration::ZERO;
        };
        since.until(arrival).saturating_sub(think_time).min(self.lag[turn as usize].allowance)
    }
}
