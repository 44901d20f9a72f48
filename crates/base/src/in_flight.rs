use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Counts the calls that are under way.
#[derive(Default)]
pub struct InFlight(AtomicU32);

struct Guard<'a>(&'a AtomicU32);

impl InFlight {
    pub fn count(&self) -> u32 {
        self.0.load(Relaxed)
    }

    /// Counts one more call until the guard is dropped.
    #[must_use]
    pub fn enter(&self) -> impl Sized {
        self.0.fetch_add(1, Relaxed);
        Guard(&self.0)
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}
