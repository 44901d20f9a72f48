//! The one place where this service reads the wall clock.

use std::time::SystemTime;

use crate::room::Time;

pub(crate) fn now() -> Time {
    Time(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
