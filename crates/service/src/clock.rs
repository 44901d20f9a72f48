//! The wall clock, in the form that times are stored in.

use std::time::{Duration, SystemTime};

/// Microseconds since 1970.
pub type Time = i64;

pub fn now() -> Time {
    micros(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

pub const fn micros(duration: Duration) -> i64 {
    duration.as_micros() as i64
}

pub fn system_time(time: Time) -> SystemTime {
    SystemTime::UNIX_EPOCH + between(0, time)
}

/// Zero if `later` is not later.
pub fn between(earlier: Time, later: Time) -> Duration {
    Duration::from_micros(later.saturating_sub(earlier).try_into().unwrap_or(0))
}
