//! Limits on how many at once.

use std::{
    collections::{HashMap, hash_map::Entry},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};
use parking_lot::Mutex;
use tonic::{Status, body::Body};

use super::{Key, Name, Refusal};

/// Nobody knows when a place will be free.
const SUGGESTED_WAIT: Duration = Duration::from_secs(5);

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

struct Claim(Taken, Key);

impl Places {
    pub(super) fn new(name: Name, most: u32) -> Self {
        Self { name, most, taken: Taken::default() }
    }

    pub(crate) fn take(&self, key: Key) -> Result<Place, Refusal> {
        let mut taken = self.taken.lock();
        let count = taken.entry(key).or_default();
        if *count >= self.most {
            return Err(Refusal { limit: self.name, key, wait: SUGGESTED_WAIT });
        }
        *count += 1;
        Ok(Place { _claim: Arc::new(Claim(self.taken.clone(), key)) })
    }
}

impl Place {
    /// Until the last of it has passed, so that a caller who is slow to read or to send cannot fill the memory.
    pub(crate) fn keep_through(&self, body: Body) -> Body {
        if body.is_end_stream() { body } else { Body::new(Keeping(body, self.clone())) }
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

struct Keeping<T>(T, Place);

impl AsRef<[u8]> for Keeping<Bytes> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl http_body::Body for Keeping<Body> {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        // HTTP/2 holds on to bytes that it cannot send yet, long after it has dropped their body.
        (Pin::new(&mut self.0).poll_frame(context)).map_ok(|frame| {
            frame.map_data(|bytes| Bytes::from_owner(Keeping(bytes, self.1.clone())))
        })
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}
