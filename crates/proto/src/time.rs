//! Between the API's times and durations and those of the servers.

use std::{ops::Range, time::Duration};

use noughts_base::Time;
use noughts_locales::message;
use prost_types::Timestamp;
use tonic::Status;

use crate::v1::ErrorReason;

/// `None` for a negative duration. prost's own conversion would overflow on the lowest number.
pub fn read_duration(asked: prost_types::Duration) -> Option<Duration> {
    (asked.seconds >= 0).then(|| asked.try_into().ok())?
}

/// How long a long poll may wait.
pub fn read_wait(asked: prost_types::Duration) -> Result<Duration, Status> {
    let wait = read_duration(asked).map(|wait| wait.min(crate::MAX_WAIT));
    wait.ok_or_else(|| ErrorReason::InvalidRequest.status(message!("error-wait")))
}

/// Reads the time in a request's `field`. One before 1970 counts as 1970.
pub fn read_time(field: &str, asked: Option<Timestamp>) -> Result<Option<Time>, Status> {
    const YEARS_1_TO_9999: Range<i64> = -62_135_596_800..253_402_300_800;
    let Some(Timestamp { seconds, nanos }) = asked else { return Ok(None) };
    if !YEARS_1_TO_9999.contains(&seconds) || !(0..1_000_000_000).contains(&nanos) {
        return Err(ErrorReason::InvalidRequest.status(message!("error-time", field = field)));
    }
    Ok(Some(Time((seconds * 1_000_000 + i64::from(nanos / 1000)).max(0))))
}

/// Always `Some`, since message fields are optional.
pub fn timestamp(Time(micros): Time) -> Option<Timestamp> {
    const MILLION: i64 = 1_000_000;
    Some(Timestamp {
        seconds: micros.div_euclid(MILLION),
        nanos: micros.rem_euclid(MILLION) as i32 * 1000,
    })
}
