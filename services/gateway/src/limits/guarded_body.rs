//! Ties a guard to each frame of a body, until the frame's bytes have been written or read.

use std::{
    collections::VecDeque,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use http_body::{Body as _, Frame, SizeHint};
use tonic::{Status, body::Body};

/// A longer frame goes in pieces, whose guards show that a slow reader is still reading.
const MAX_FRAME_BYTES: usize = 32 * 1024;

/// `guard` makes each frame's guard from its length. The closure lives as long as the body.
pub(super) fn guard_frames<G: Send + 'static>(
    body: Body,
    guard: impl Fn(usize) -> G + Send + Unpin + 'static,
) -> Body {
    if body.is_end_stream() {
        body
    } else {
        Body::new(GuardedBody { body, guard, pieces: VecDeque::new() })
    }
}

/// HTTP/2 holds on to bytes that it cannot send yet, long after it has dropped their body.
pub(super) fn guard_bytes(bytes: Bytes, guard: impl Send + 'static) -> Bytes {
    Bytes::from_owner(GuardedBytes(bytes, guard))
}

struct GuardedBytes<G>(Bytes, G);

struct GuardedBody<F> {
    body: Body,
    guard: F,
    pieces: VecDeque<Bytes>,
}

impl<G> AsRef<[u8]> for GuardedBytes<G> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<G: Send + 'static, F: Fn(usize) -> G + Unpin> http_body::Body for GuardedBody<F> {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let Self { body, guard, pieces } = self.get_mut();
        let guarded = |bytes: Bytes| {
            let guard = guard(bytes.len());
            guard_bytes(bytes, guard)
        };
        if pieces.is_empty() {
            let frame = ready!(Pin::new(body).poll_frame(context));
            let data = frame.as_ref().and_then(|frame| frame.as_ref().ok()?.data_ref());
            let Some(long) = data.filter(|data| data.len() > MAX_FRAME_BYTES) else {
                return Poll::Ready(frame.map(|frame| Ok(frame?.map_data(guarded))));
            };
            // Copies, since one unread slice would keep all of the frame in memory.
            pieces.extend(long.chunks(MAX_FRAME_BYTES).map(Bytes::copy_from_slice).map(guarded));
        }
        Poll::Ready(pieces.pop_front().map(|piece| Ok(Frame::data(piece))))
    }

    fn is_end_stream(&self) -> bool {
        self.pieces.is_empty() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        if self.pieces.is_empty() { self.body.size_hint() } else { SizeHint::default() }
    }
}
