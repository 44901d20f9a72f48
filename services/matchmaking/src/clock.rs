//! The one place where this service reads the wall clock.

use std::time::{Duration, SystemTime};

/// Microseconds since 1970.
pub(crate) type Time = i64;

pub(crate) fn now() -> Time {
    micros(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

pub(crate) const fn micros(duration: Duration) -> i64 {
    duration.as_micros() as i64
}

/// Zero if `later` is not later.
pub(crate) fn between(earlier: Time, later: Time) -> Duration {
    Duration::from_micros(later.saturating_sub(earlier).try_into().unwrap_or(0))
}
