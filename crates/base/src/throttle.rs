use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// Keeps a line that would be logged for each failure down to one in each interval.
pub struct LogThrottle {
    interval: Duration,
    last: Mutex<Option<Instant>>,
}

impl LogThrottle {
    pub const fn every(interval: Duration) -> Self {
        Self { interval, last: Mutex::new(None) }
    }

    /// Whether to log now. A yes starts the next interval.
    pub fn allows(&self) -> bool {
        let mut last = self.last.lock();
        let is_due = last.is_none_or(|last| last.elapsed() >= self.interval);
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_line_of_an_interval_is_logged() {
        let (never_again, always) =
            (LogThrottle::every(Duration::MAX), LogThrottle::every(Duration::ZERO));
        assert_eq!([never_again.allows(), never_again.allows()], [true, false]);
        assert_eq!([always.allows(), always.allows()], [true, true]);
    }
}
