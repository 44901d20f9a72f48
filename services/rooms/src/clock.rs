//! The clock that rooms use. It follows the wall clock, but never steps back or stands still, and
//! replicas agree on it.

use std::time::Duration;

use noughts_base::Time;
use parking_lot::Mutex;
use tokio::time::Instant;

pub(crate) struct Clock {
    wall: Box<dyn Fn() -> Time + Send + Sync>,
    last: Mutex<Reading>,
}

/// A time, and the moment on the monotonic clock at which it was right.
#[derive(Clone, Copy)]
struct Reading {
    time: Time,
    instant: Instant,
}

impl Clock {
    pub(crate) fn new(wall: Box<dyn Fn() -> Time + Send + Sync>) -> Self {
        Self { last: Mutex::new(Reading { time: wall(), instant: Instant::now() }), wall }
    }

    /// The time that other services use. It lags [`now`](Self::now) after a step back.
    pub(crate) fn wall_time(&self) -> Time {
        (self.wall)()
    }

    pub(crate) fn now(&self) -> Time {
        // The wall clock is read first, so that a pause between the two cannot put this one ahead.
        self.at_least(self.wall_time(), Instant::now())
    }

    /// Catches up with a time that some replica's clock showed `age` ago.
    pub(crate) fn agree_with(&self, time: Time, age: Duration) {
        self.at_least(time + slowed(age), Instant::now());
    }

    fn at_least(&self, time: Time, instant: Instant) -> Time {
        let mut last = self.last.lock();
        let running_on = last.time + slowed(instant.saturating_duration_since(last.instant));
        if time > running_on {
            *last = Reading { time, instant };
        }
        time.max(running_on)
    }
}

/// While the rooms' clock is ahead of the wall clock it runs 1% slow, so that the two meet again.
fn slowed(elapsed: Duration) -> Duration {
    elapsed - elapsed / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_the_wall_clock_forward_and_runs_on_when_that_steps_back() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let clock = Clock {
            wall: Box::new(Time::default),
            last: Mutex::new(Reading { time: Time(0), instant: start }),
        };
        let at = |elapsed: u32, wall: u32| {
            clock.at_least(Time(0) + wall * second, start + elapsed * second).0 / 1_000_000
        };
        assert_eq!([at(10, 10), at(20, 5000)], [10, 5000]);
        assert_eq!(
            [at(20, 4990), at(120, 5090), at(1020, 5990), at(2020, 6990)],
            [5000, 5099, 5990, 6990]
        );
    }
}
