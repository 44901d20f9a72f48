use std::{
    ops::{Add, Sub},
    time::Duration,
};

/// Microseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(pub i64);

impl Time {
    /// Zero if `later` is not later.
    pub(crate) fn until(self, later: Self) -> Duration {
        Duration::from_micros(later.0.saturating_sub(self.0).try_into().unwrap_or(0))
    }

    pub(crate) fn rounded_up(self, step: Duration) -> Self {
        let step = (step.as_micros() as i64).max(1);
        Self(self.0.saturating_add((-self.0).rem_euclid(step)))
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_micros().try_into().unwrap_or(i64::MAX)))
    }
}

impl Sub<Duration> for Time {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(duration.as_micros().try_into().unwrap_or(i64::MAX)))
    }
}

/// How long a room waits. A deadline is fixed when it is set, so a change to these never moves one
/// that a player has been shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub claim_after: Duration,
    pub close_after: Duration,
    pub notify_after: Duration,
    /// A longer stretch in which nobody could move is an outage.
    pub outage_after: Duration,
}
