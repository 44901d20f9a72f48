//! Between a reply's bare messages and a gRPC response.

use std::{
    pin::Pin,
    task::{Context, Poll},
};

use bytes::{Buf, Bytes};
use futures_util::{StreamExt, TryStreamExt, stream};
use http::header::CONTENT_TYPE;
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use noughts_locales::message;
use noughts_proto::{Method, RawReply, v1::ErrorReason};
use tonic::{Code, Status, body::Body, codegen::BoxStream, metadata::GRPC_CONTENT_TYPE};

use crate::{Response, frame};

/// Messages that are ready share a frame, until it is this long.
const FULL_FRAME_BYTES: usize = 32 * 1024;

/// The gRPC response that carries a reply.
pub fn grpc_response(reply: RawReply) -> Response {
    let body = match reply {
        RawReply::One(message) => {
            let data = Ok(Frame::data(frame::envelope(0, &message)));
            Body::new(StreamBody::new(stream::iter([data, frame::ending(&Status::ok(""))])))
        }
        RawReply::Many(messages) => Body::new(StreamedBody { messages: Some(messages), end: None }),
    };
    let mut response = Response::new(body);
    response.headers_mut().insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    response
}

/// The reply in a service's response, each of whose frames has only whole messages.
pub(crate) async fn reply_in(response: Response, method: &Method) -> Result<RawReply, Status> {
    if let Some(refusal) = Status::from_header_map(response.headers()) {
        return Err(refusal);
    }
    let mut messages: BoxStream<Bytes> =
        Box::pin(stream::try_unfold((response.into_body(), Bytes::new()), next_message));
    if method.streams {
        return Ok(RawReply::Many(messages));
    }
    let message = messages.try_next().await?.ok_or_else(cut_short)?;
    // Dropping a response before its trailers would reset its HTTP/2 stream.
    messages.try_next().await.map(|_| RawReply::One(message))
}

async fn next_message(
    (mut body, mut unread): (Body, Bytes),
) -> Result<Option<(Bytes, (Body, Bytes))>, Status> {
    loop {
        if let Some(length) = frame::declared_length(&unread) {
            unread.advance(frame::PREFIX_BYTES);
            return Ok(Some((unread.split_to(length), (body, unread))));
        }
        match body.frame().await.ok_or_else(cut_short)??.into_data() {
            Ok(data) => unread = data,
            Err(last) => {
                let status = last.trailers_ref().and_then(Status::from_header_map);
                let status = status.unwrap_or_else(cut_short);
                return if status.code() == Code::Ok { Ok(None) } else { Err(status) };
            }
        }
    }
}

fn cut_short() -> Status {
    ErrorReason::ServiceUnavailable.status(message!("error-answer-cut"))
}

struct StreamedBody {
    /// `None` once they have ended.
    messages: Option<BoxStream<Bytes>>,
    /// How they ended, until the trailers have been sent.
    end: Option<Status>,
}

impl http_body::Body for StreamedBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let mut data = Vec::new();
        while data.len() < FULL_FRAME_BYTES
            && let Some(messages) = &mut self.messages
        {
            let end = match messages.poll_next_unpin(context) {
                Poll::Ready(Some(Ok(message))) => {
                    frame::append(&mut data, &message);
                    continue;
                }
                Poll::Ready(Some(Err(status))) => status,
                Poll::Ready(None) => Status::ok(""),
                Poll::Pending if data.is_empty() => return Poll::Pending,
                Poll::Pending => break,
            };
            (self.messages, self.end) = (None, Some(end));
        }
        if data.is_empty() {
            return Poll::Ready(self.end.take().map(|status| frame::ending(&status)));
        }
        Poll::Ready(Some(Ok(Frame::data(data.into()))))
    }
}
