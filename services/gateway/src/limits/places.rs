//! Limits on how many at once.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tonic::body::Body;

use super::{Key, Name, Refusal, guarded_body::guard_frames};

/// Nobody knows when a place will be free.
pub(super) const SUGGESTED_WAIT: Duration = Duration::from_secs(5);

type Taken = Arc<Mutex<HashMap<Key, u32>>>;

pub(crate) struct Places {
    name: Name,
    most: u32,
    taken: Taken,
}

/// It is free again when this is dropped, and every body that keeps it.
#[derive(Clone)]
pub(crate) struct Place {
    _claim: Arc<Claim>,
}

/// With any other place that is held together with it.
struct Claim(Taken, Key, #[expect(dead_code, reason = "it is only held")] Option<Place>);

impl Places {
    pub(super) fn new(name: Name, most: u32) -> Self {
        Self { name, most, taken: Taken::default() }
    }

    pub(crate) fn take(&self, key: Key) -> Result<Place, Refusal> {
        self.take_with(key, None)
    }

    /// The new place holds the `other` too.
    pub(crate) fn take_with(&self, key: Key, other: Option<Place>) -> Result<Place, Refusal> {
        let mut taken = self.taken.lock();
        let count = taken.entry(key).or_default();
        if *count >= self.most {
            return Err(Refusal { limit: self.name, key, wait: SUGGESTED_WAIT });
        }
        *count += 1;
        Ok(Place { _claim: Arc::new(Claim(self.taken.clone(), key, other)) })
    }
}

impl Place {
    /// Until the last of it has passed, so that a caller who is slow to read or to send cannot fill the memory.
    pub(crate) fn keep_through(&self, body: Body) -> Body {
        let place = self.clone();
        guard_frames(body, move |_| place.clone())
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
