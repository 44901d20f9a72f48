//! A session over gRPC's `Play` method.

use std::{
    future::{pending, ready},
    sync::Arc,
    task::{Context, Poll},
};

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream};
use http::{header::CONTENT_TYPE, request::Parts};
use http_body::Frame;
use http_body_util::StreamBody;
use noughts_base::Shutdown;
use noughts_connect::Schema;
use noughts_service::{Handler, Response, frame, message::Messages};
use tokio::sync::mpsc;
use tokio_util::sync::PollSender;
use tonic::{Status, body::Body, codegen::BoxStream, metadata::GRPC_CONTENT_TYPE};

use super::{
    session::{Session, Transport},
    wire::PATH,
};
use crate::{
    forward::{Forwarder, Route},
    limits::Permit,
};

/// The most answers in one frame of the response.
const MAX_BATCH_SIZE: usize = 32;

type Unsent = (Bytes, Option<Permit>);

struct Grpc {
    commands: BoxStream<Bytes>,
    /// To the response's body, which HTTP/2 polls only while the caller reads.
    answers: PollSender<Unsent>,
}

/// Holds its answers' permits for as long as HTTP/2 holds its bytes unsent.
struct Batch {
    bytes: Vec<u8>,
    _permits: Vec<Permit>,
}

/// Connect and gRPC-Web cannot stream both ways from a browser, which is what they are for.
pub(crate) fn only_over_grpc(calls: Handler, schema: Arc<Schema>) -> Handler {
    Handler::new(move |request| {
        if request.uri().path() != PATH || noughts_connect::is_grpc(&request) {
            return calls.answer(request);
        }
        let status = Status::unimplemented("Play needs gRPC, or the WebSocket at /ws.");
        Box::pin(ready(noughts_connect::refuse(request, status, &schema)))
    })
}

pub(crate) async fn open_over_grpc(
    forwarder: &Arc<Forwarder>,
    route: &Route,
    request: Parts,
    messages: Messages,
) -> Result<Response, Status> {
    let session = Box::new(Session::new(forwarder.clone(), request, None));
    let caller = session.caller()?;
    forwarder.guard.check(caller.credential, route.method)?;
    let ((), permit) = forwarder.within_limits(route, caller, || ready(Ok(()))).await?;
    let token_end = match caller.credential.claims() {
        Some(claims) => forwarder.guard.revocations.clone().end_of(claims).boxed(),
        None => pending().boxed(),
    };
    let body = response_body(session, messages, token_end);
    let mut response = Response::new(match permit {
        Some(permit) => permit.hold_during(body),
        None => body,
    });
    response.headers_mut().insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    Ok(response)
}

fn response_body(
    mut session: Box<Session>,
    messages: Messages,
    token_end: BoxFuture<'static, Status>,
) -> Body {
    let commands = stream::try_unfold(messages, async |mut messages| {
        Ok(messages.next().await?.map(|command| (command, messages)))
    });
    let ((answers, unsent), hung_up) = (mpsc::channel(MAX_BATCH_SIZE), Shutdown::new());
    let while_open = hung_up.clone().drop_guard();
    let mut transport = Grpc { commands: commands.boxed(), answers: PollSender::new(answers) };
    let running = tokio::spawn(async move {
        let cutoff = async {
            hung_up.run_until_cancelled(token_end).await.unwrap_or_else(|| Status::cancelled(""))
        };
        session.run(&mut transport, cutoff).await
    });
    let frames = stream::unfold(Some((unsent, running, while_open)), async |state| {
        let (mut unsent, running, while_open) = state?;
        let mut ready = Vec::new();
        if unsent.recv_many(&mut ready, MAX_BATCH_SIZE).await == 0 {
            let status = running.await.ok()?.err().unwrap_or_else(|| Status::ok(""));
            return Some((frame::ending(&status), None));
        }
        Some((Ok(Frame::data(batch(ready))), Some((unsent, running, while_open))))
    });
    Body::new(StreamBody::new(frames))
}

fn batch(answers: Vec<Unsent>) -> Bytes {
    let length = answers.iter().map(|(answer, _)| frame::PREFIX_BYTES + answer.len()).sum();
    let mut bytes = Vec::with_capacity(length);
    answers.iter().for_each(|(answer, _)| frame::append(&mut bytes, answer));
    let _permits = answers.into_iter().filter_map(|(_, permit)| permit).collect();
    Bytes::from_owner(Batch { bytes, _permits })
}

impl Transport for Grpc {
    fn poll_command(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Status>>> {
        self.commands.poll_next_unpin(context)
    }

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.answers.poll_reserve(context).map(drop)
    }

    fn send(&mut self, answer: Bytes, permit: Option<Permit>) {
        let _ = self.answers.send_item((answer, permit));
    }
}

impl AsRef<[u8]> for Batch {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
