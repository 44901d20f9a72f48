//! Notices when this process could not run: it was frozen, swapped out or throttled, or a thread blocked.

use std::time::Duration;

use noughts_base::observe::meter;
use tokio::time::{Instant, sleep_until};

const TICK: Duration = Duration::from_millis(200);
const MIN_STALL: Duration = Duration::from_millis(500);

pub(crate) async fn watch() {
    let stall_time = (meter().f64_counter("noughts.process.stall_time").with_unit("s"))
        .with_description("Time in which this process could not run")
        .build();
    stall_time.add(0.0, &[]);
    loop {
        let due = Instant::now() + TICK;
        sleep_until(due).await;
        let late = due.elapsed();
        if late >= MIN_STALL {
            stall_time.add(late.as_secs_f64(), &[]);
            tracing::warn!(
                "this process stalled for {late:.1?}; check its CPU limit, and its memory"
            );
        }
    }
}
