//! Ties a guard to each frame of a body, until the frame's bytes have been written or read.

use std::{
    pin::Pin,
    task::{Context, Poll},
};

use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};
use tonic::{Status, body::Body};

/// `guard` is given each frame's length. It is itself kept for as long as the body.
pub(super) fn guard_frames<G: Send + 'static>(
    body: Body,
    guard: impl Fn(usize) -> G + Send + Unpin + 'static,
) -> Body {
    if body.is_end_stream() { body } else { Body::new(Guarded(body, guard)) }
}

pub(super) fn guard_bytes(bytes: Bytes, guard: impl Send + 'static) -> Bytes {
    Bytes::from_owner(Guarded(bytes, guard))
}

struct Guarded<T, G>(T, G);

impl<G> AsRef<[u8]> for Guarded<Bytes, G> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<G: Send + 'static, F: Fn(usize) -> G + Unpin> http_body::Body for Guarded<Body, F> {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        // HTTP/2 holds on to bytes that it cannot send yet, long after it has dropped their body.
        (Pin::new(&mut self.0).poll_frame(context)).map_ok(|frame| {
            frame.map_data(|bytes| {
                let guard = self.1(bytes.len());
                guard_bytes(bytes, guard)
            })
        })
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}
