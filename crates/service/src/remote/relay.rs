//! Passes on a response from another process, and ends it properly if that process goes away.

use std::{
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::{Bytes, BytesMut};
use futures_util::{FutureExt, future::BoxFuture};
use http_body::{Body as _, Frame};
use tonic::{Status, body::Body};

use crate::{cutoff::unavailable, frame};

/// Yields only whole messages, so that a status can follow at any moment and still be understood.
pub(crate) struct Relay {
    body: Body,
    partial: BytesMut,
    finished: bool,
    /// Completes when the response should end although it has not broken.
    cutoff: BoxFuture<'static, ()>,
}

impl Relay {
    pub(crate) fn new(body: Body, cutoff: BoxFuture<'static, ()>) -> Self {
        Self { finished: body.is_end_stream(), body, partial: BytesMut::new(), cutoff }
    }

    fn whole_messages(&mut self, data: Bytes) -> Bytes {
        if self.partial.is_empty() && frame::whole_messages(&data) == data.len() {
            return data;
        }
        self.partial.extend_from_slice(&data);
        self.partial.split_to(frame::whole_messages(&self.partial)).freeze()
    }
}

impl http_body::Body for Relay {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        while !self.finished {
            let next = match Pin::new(&mut self.body).poll_frame(context) {
                Poll::Ready(next) => next,
                Poll::Pending => {
                    ready!(self.cutoff.poll_unpin(context));
                    None
                }
            };
            let last = match next.map(|frame| frame.map(Frame::into_data)) {
                Some(Ok(Ok(data))) => match self.whole_messages(data) {
                    messages if messages.is_empty() => continue,
                    messages => return Poll::Ready(Some(Ok(Frame::data(messages)))),
                },
                Some(Ok(Err(trailers))) => Ok(trailers),
                Some(Err(_)) | None => frame::ending(&unavailable()),
            };
            self.finished = true;
            return Poll::Ready(Some(last));
        }
        Poll::Ready(None)
    }

    fn is_end_stream(&self) -> bool {
        self.finished
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use futures_util::stream;
    use http_body_util::{BodyExt, StreamBody};
    use noughts_proto::v1::ErrorReason;

    use super::*;

    #[test]
    fn a_response_cut_inside_a_message_ends_as_unavailable_after_the_whole_ones() {
        let data = |bytes| Ok(Frame::data(Bytes::from_static(bytes)));
        let frames =
            [data(b"\0\0\0"), data(b"\0\x02ab\0\0\0\0\x02c"), Err(Status::unknown("reset"))];
        let relay = Relay::new(Body::new(StreamBody::new(stream::iter(frames))), pending().boxed());
        let relayed = relay.collect().now_or_never().unwrap().unwrap();
        let status = Status::from_header_map(relayed.trailers().unwrap()).unwrap();
        assert_eq!(ErrorReason::of(&status), Some(ErrorReason::ServiceUnavailable));
        assert_eq!(relayed.to_bytes(), &b"\0\0\0\0\x02ab"[..]);
    }
}
