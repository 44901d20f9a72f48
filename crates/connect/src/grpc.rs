//! The gRPC side of a translated call.

use bytes::{Bytes, BytesMut};
use futures_util::stream;
use http::{
    HeaderMap, HeaderValue, Method,
    header::{CONTENT_LENGTH, CONTENT_TYPE, TE},
    request::Parts,
};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use noughts_locales::message;
use noughts_proto::v1::ErrorReason;
use noughts_service::{Handler, Request, frame};
use tonic::{Code, Status, body::Body, metadata::GRPC_CONTENT_TYPE};

/// What a gRPC response holds: messages, and then a status.
pub(crate) struct Replies {
    body: Body,
    unread: BytesMut,
    status: Option<Status>,
}

pub(crate) enum Reply {
    Message(Bytes),
    End(Status),
}

/// Turns Connect's own headers into gRPC's.
pub(crate) fn adopt_connect_headers(headers: &mut HeaderMap) -> Result<(), Status> {
    let malformed = |why| ErrorReason::InvalidRequest.status(why);
    if headers.get("connect-protocol-version").is_some_and(|version| version != "1") {
        return Err(malformed(message!("error-connect-version")));
    }
    if let Some(timeout) = headers.get("connect-timeout-ms") {
        let millis = (timeout.to_str().ok())
            .filter(|digits| digits.len() <= 10)
            .and_then(|digits| digits.parse::<u64>().ok())
            .ok_or_else(|| malformed(message!("error-connect-timeout")))?;
        // gRPC allows only eight digits.
        let timeout =
            if millis < 100_000_000 { format!("{millis}m") } else { format!("{}S", millis / 1000) };
        let timeout = timeout.try_into().expect("digits and a letter make a header");
        headers.insert("grpc-timeout", timeout);
    }
    Ok(())
}

/// Calls with a body of enveloped, uncompressed, binary messages.
pub(crate) async fn send(grpc: &Handler, mut head: Parts, body: Body) -> Replies {
    head.method = Method::POST;
    head.headers.remove(CONTENT_LENGTH);
    head.headers.remove("grpc-encoding");
    head.headers.insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    head.headers.insert(TE, HeaderValue::from_static("trailers"));
    let (head, body) = grpc.answer(Request::from_parts(head, body)).await.into_parts();
    Replies { body, unread: BytesMut::new(), status: Status::from_header_map(&head.headers) }
}

impl Replies {
    pub(crate) fn only(status: Status) -> Self {
        Self { body: Body::empty(), unread: BytesMut::new(), status: Some(status) }
    }

    async fn next(&mut self) -> Reply {
        loop {
            if let Some(message) = frame::take_message(&mut self.unread) {
                return Reply::Message(message);
            }
            if let Some(status) = self.status.take() {
                return Reply::End(status);
            }
            match self.body.frame().await.map(|frame| frame.map(Frame::into_data)) {
                Some(Ok(Ok(data))) => self.unread.extend_from_slice(&data),
                Some(Ok(Err(trailers))) => {
                    self.status = trailers.trailers_ref().and_then(Status::from_header_map)
                }
                Some(Err(status)) => return Reply::End(status),
                None => return Reply::End(Status::internal("The reply ended without a status.")),
            }
        }
    }

    /// The one message of a unary call.
    pub(crate) async fn single(mut self) -> Result<Bytes, Status> {
        let mut only = None;
        loop {
            match self.next().await {
                Reply::Message(message) => only = Some(message),
                Reply::End(status) if status.code() != Code::Ok => return Err(status),
                Reply::End(_) => {
                    return only.ok_or_else(|| Status::internal("The reply has no message."));
                }
            }
        }
    }

    /// A body with a frame for each message, and one for the status. A message that cannot be
    /// framed ends it.
    pub(crate) fn into_body(
        self,
        frame_of: impl Fn(Reply) -> Result<Frame<Bytes>, Status> + Send + 'static,
    ) -> Body {
        let frames = stream::unfold(Some((self, frame_of)), |state| async {
            let (mut replies, frame_of) = state?;
            Some(match replies.next().await {
                end @ Reply::End(_) => (frame_of(end), None),
                message => match frame_of(message) {
                    Ok(frame) => (Ok(frame), Some((replies, frame_of))),
                    Err(status) => (frame_of(Reply::End(status)), None),
                },
            })
        });
        Body::new(StreamBody::new(frames))
    }
}
