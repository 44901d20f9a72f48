//! Concurrency limits, for each key.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tonic::body::Body;

use super::{
    guarded_body::guard_frames,
    refusal::{Key, Name, Refusal},
};

/// A guess, since nobody knows when a permit will be released.
pub(super) const SUGGESTED_WAIT: Duration = Duration::from_secs(5);

type Counts = Arc<Mutex<HashMap<Key, u32>>>;

pub(crate) struct ConcurrencyLimit {
    name: Name,
    max: u32,
    counts: Counts,
}

/// Released when its last clone is dropped.
#[derive(Clone)]
pub(crate) struct Permit {
    _claim: Arc<Claim>,
}

/// One unit of a key's count, and any other permit that is released with it.
struct Claim(Counts, Key, #[expect(dead_code, reason = "it is only held")] Option<Permit>);

impl ConcurrencyLimit {
    pub(super) fn new(name: Name, max: u32) -> Self {
        Self { name, max, counts: Counts::default() }
    }

    pub(crate) fn take(&self, key: Key) -> Result<Permit, Refusal> {
        self.take_with(key, None)
    }

    /// The new permit holds `other` too.
    pub(crate) fn take_with(&self, key: Key, other: Option<Permit>) -> Result<Permit, Refusal> {
        let mut counts = self.counts.lock();
        let count = counts.entry(key).or_default();
        if *count >= self.max {
            return Err(Refusal { limit: self.name, key, wait: SUGGESTED_WAIT });
        }
        *count += 1;
        Ok(Permit { _claim: Arc::new(Claim(self.counts.clone(), key, other)) })
    }
}

impl Permit {
    /// Holds the permit until the last byte of `body` has passed, so that a caller who is slow to
    /// read or to send cannot fill the memory.
    pub(crate) fn hold_during(&self, body: Body) -> Body {
        let permit = self.clone();
        guard_frames(body, move |_| permit.clone())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = self.0.lock().entry(self.1) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
