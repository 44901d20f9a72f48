use std::time::Duration;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Pauses that double, with jitter so that a restarted server is not met by everyone at once.
pub(crate) struct Backoff(Duration);

impl Backoff {
    pub(crate) fn new() -> Self {
        Self(FIRST_PAUSE)
    }

    pub(crate) fn next_pause(&mut self) -> Duration {
        let pause = rand::random_range(self.0 / 2..=self.0);
        self.0 = LONGEST_PAUSE.min(self.0 * 2);
        pause
    }
}
