use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

/// Pauses that double from under 50 ms to under 2 seconds. Jitter adds up to as much again to each
/// delay, so that a restarted server is not met by everyone at once.
pub(crate) fn pauses() -> ExponentialBackoff {
    let delays = ExponentialBuilder::new().with_min_delay(Duration::from_millis(25));
    delays.with_max_delay(Duration::from_secs(1)).with_jitter().without_max_times().build()
}
