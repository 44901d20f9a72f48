//! `Play`: many calls on one stream. Each command is forwarded as a call of its own, under the same
//! limits as any other. So nothing here knows a rule, or decodes a command.

mod sender;
mod wire;

use std::{collections::HashMap, future::ready, sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::future::join_all;
use http::{HeaderMap, HeaderName, HeaderValue, header::CONTENT_TYPE};
use http_body::Frame;
use http_body_util::BodyExt;
use noughts_base::observe;
use noughts_connect::Schema;
use noughts_locales::{Catalogue, message};
use noughts_proto::{Method, v1::ErrorReason};
use noughts_service::{Call, Handler, Response, frame, message::Messages};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, interval_at},
};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Status, body::Body, metadata::GRPC_CONTENT_TYPE};

use self::{
    sender::ReplySender,
    wire::{Command, CommandKind},
};
use crate::{
    forward::Forwarder,
    limits::{Caller, Permit, ReplyMeter},
};

pub(crate) const PATH: &str = "/noughts.v1.RoomService/Play";

/// With this many commands unanswered, no more are read.
const MAX_UNANSWERED_COMMANDS: usize = 256;
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);

/// The other protocols cannot stream both ways from a browser, which is what they are for.
pub(crate) fn only_over_grpc(calls: Handler, schema: Arc<Schema>) -> Handler {
    Handler::new(move |request| {
        if request.uri().path() != PATH || noughts_connect::is_grpc(&request) {
            return calls.answer(request);
        }
        let status =
            Status::unimplemented("Play needs gRPC. Otherwise, call its methods one by one.");
        Box::pin(ready(noughts_connect::refuse(request, status, &schema)))
    })
}

pub(crate) fn open(
    forwarder: Arc<Forwarder>,
    caller: Caller,
    language: &'static Catalogue,
    meter: Option<ReplyMeter>,
    commands: Messages,
) -> Response {
    let mut response = Response::new(sender::body(meter, |sender| {
        let unanswered = Arc::new(Semaphore::new(MAX_UNANSWERED_COMMANDS));
        Session { forwarder, caller, language, sender, unanswered, watches: HashMap::new() }
            .run(commands)
    }));
    response.headers_mut().insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    response
}

struct Session {
    forwarder: Arc<Forwarder>,
    /// Whoever opened the stream.
    caller: Caller,
    language: &'static Catalogue,
    sender: ReplySender,
    unanswered: Arc<Semaphore>,
    watches: HashMap<i64, AbortOnDropHandle<()>>,
}

/// Where the answers to one command go.
struct Relay {
    id: i64,
    method: &'static Method,
    language: &'static Catalogue,
    sender: ReplySender,
    /// Counts the command among its address's requests or streams.
    permit: Option<Permit>,
    unanswered: Option<OwnedSemaphorePermit>,
}

impl Session {
    async fn run(mut self, mut commands: Messages) -> Result<(), Status> {
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT_INTERVAL, HEARTBEAT_INTERVAL);
        loop {
            tokio::select! {
                biased;
                message = commands.next() => match message? {
                    Some(message) => self.handle(Command::read(message)?).await,
                    None => break,
                },
                _ = heartbeat.tick() => self.sender.send_unless_busy(frame::envelope(0, &[])),
            }
        }
        join_all(self.watches.into_values()).await;
        Ok(())
    }

    async fn handle(&mut self, Command { id, token, traceparent, kind }: Command) {
        if let Some(watch) = self.watches.remove(&id) {
            watch.abort();
            // Waits, so that no event of the old watch follows the answer to this command.
            let _ = watch.await;
        }
        let streams = matches!(kind, CommandKind::Call(method, _) if method.streams);
        let limits = self.forwarder.limits.as_ref().zip(self.caller.address);
        let permit = limits
            .map(|(limits, address)| limits.admit_command(address, self.caller.player, streams))
            .transpose();
        let status = match (permit, kind) {
            (Err(refusal), _) => refusal,
            _ if id == 0 => ErrorReason::InvalidRequest.status(message!("error-command-id")),
            (_, CommandKind::Unknown) => {
                ErrorReason::InvalidRequest.status(message!("error-command-unknown"))
            }
            (_, CommandKind::StopWatching) => Status::ok(""),
            (Ok(permit), CommandKind::Call(method, message)) => {
                let forwarder = self.forwarder.clone();
                // Boxed, so that a watch frees the call's memory once it has begun.
                let call = Box::pin(call(
                    forwarder,
                    self.caller,
                    self.language,
                    method,
                    message,
                    token,
                    traceparent,
                ));
                return self.start(id, method, permit, call).await;
            }
        };
        self.sender.send(wire::end(id, status, self.language), None).await;
    }

    /// Runs a call in its own task, since one that had to wait for this caller to read could be
    /// holding a room's lock.
    async fn start(
        &mut self,
        id: i64,
        method: &'static Method,
        permit: Option<Permit>,
        call: impl Future<Output = Result<Body, Status>> + Send + 'static,
    ) {
        let unanswered = self.unanswered.clone().acquire_owned().await.ok();
        let relay = Relay {
            id,
            method,
            language: self.language,
            sender: self.sender.clone(),
            permit,
            unanswered,
        };
        let task = tokio::spawn(relay.pass_on(call));
        if method.streams {
            // Pruned before the map grows, so that watches that have ended cannot fill it.
            if self.watches.len() == self.watches.capacity() {
                self.watches.retain(|_, watch| !watch.is_finished());
            }
            self.watches.insert(id, AbortOnDropHandle::new(task));
        }
    }
}

async fn call(
    forwarder: Arc<Forwarder>,
    mut caller: Caller,
    language: &Catalogue,
    method: &Method,
    message: Bytes,
    token: Bytes,
    traceparent: Bytes,
) -> Result<Body, Status> {
    let mut forward = async || {
        if !token.is_empty() {
            caller.player = Some(forwarder.verify_token(&String::from_utf8_lossy(&token))?);
        }
        forwarder.send(forwarder.route(method.path)?, caller, language, &message).await
    };
    let response = if observe::is_on() {
        let parent = HeaderValue::from_bytes(&traceparent).ok();
        let headers =
            HeaderMap::from_iter(parent.map(|it| (HeaderName::from_static("traceparent"), it)));
        let answer = async { forward().await.unwrap_or_else(Status::into_http) };
        Box::pin(Call::incoming("gateway", method.path, &headers).around(answer)).await
    } else {
        forward().await?
    };
    Status::from_header_map(response.headers()).map_or(Ok(response.into_body()), Err)
}

impl Relay {
    async fn pass_on(mut self, call: impl Future<Output = Result<Body, Status>>) {
        let ending = match call.await {
            Ok(body) => self.pass_on_messages(body).await,
            Err(refusal) => Some(refusal),
        };
        if let Some(status) = ending {
            self.sender.send(wire::end(self.id, status, self.language), self.permit).await;
        }
    }

    /// Returns the final status, or `None` once a unary call has had its response.
    async fn pass_on_messages(&mut self, mut body: Body) -> Option<Status> {
        loop {
            let messages = match body.frame().await.map(|frame| frame.map(Frame::into_data)) {
                Some(Ok(Ok(messages))) => messages,
                Some(Ok(Err(last))) => {
                    return last.trailers_ref().and_then(Status::from_header_map);
                }
                Some(Err(status)) => return Some(status),
                None => {
                    return Some(
                        ErrorReason::ServiceUnavailable.status(message!("error-answer-cut")),
                    );
                }
            };
            let answers = wire::answers(self.id, self.method, &messages);
            self.sender.send(answers, self.permit.clone()).await;
            self.unanswered = None;
            if !self.method.streams {
                return None;
            }
        }
    }
}
