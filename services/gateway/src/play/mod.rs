//! `Play`: many calls on one stream. Each command is forwarded as a call of its own, under the same
//! limits as any other. So nothing here knows a rule, or decodes a command.

mod outlet;
mod wire;

use std::{collections::HashMap, future::ready, sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::future::join_all;
use http::{HeaderMap, HeaderName, HeaderValue, header::CONTENT_TYPE};
use http_body::Frame;
use http_body_util::BodyExt;
use noughts_connect::Schema;
use noughts_proto::{Method, v1::ErrorReason};
use noughts_service::{Handler, Response, frame, message::Messages, observe};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, interval_at},
};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Status, body::Body, metadata::GRPC_CONTENT_TYPE};

use self::{
    outlet::Outlet,
    wire::{Command, Purpose},
};
use crate::{
    forward::Forwarder,
    limits::{Caller, Place, ReplyMeter},
};

pub(crate) const PATH: &str = "/noughts.v1.RoomService/Play";

/// With this many commands unanswered, no more are read.
const MOST_UNANSWERED: usize = 256;
const HEARTBEAT: Duration = Duration::from_secs(10);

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
    meter: Option<ReplyMeter>,
    commands: Messages,
) -> Response {
    let mut response = Response::new(outlet::body(meter, |outlet| {
        let unanswered = Arc::new(Semaphore::new(MOST_UNANSWERED));
        Session { forwarder, caller, outlet, unanswered, watches: HashMap::new() }.run(commands)
    }));
    response.headers_mut().insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
    response
}

struct Session {
    forwarder: Arc<Forwarder>,
    /// Whoever opened the stream.
    caller: Caller,
    outlet: Outlet,
    unanswered: Arc<Semaphore>,
    watches: HashMap<i64, AbortOnDropHandle<()>>,
}

/// Where the answers to one command go.
struct Relay {
    id: i64,
    method: &'static Method,
    outlet: Outlet,
    /// Among its address's requests or streams.
    place: Option<Place>,
    unanswered: Option<OwnedSemaphorePermit>,
}

impl Session {
    async fn run(mut self, mut commands: Messages) -> Result<(), Status> {
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        loop {
            tokio::select! {
                biased;
                message = commands.next() => match message? {
                    Some(message) => self.obey(Command::read(message)?).await,
                    None => break,
                },
                _ = heartbeat.tick() => self.outlet.send_unless_busy(frame::envelope(0, &[])),
            }
        }
        join_all(self.watches.into_values()).await;
        Ok(())
    }

    async fn obey(&mut self, Command { id, token, traceparent, purpose }: Command) {
        if let Some(watch) = self.watches.remove(&id) {
            watch.abort();
            // So that none of its news follows the answer to this command.
            let _ = watch.await;
        }
        let streams = matches!(purpose, Purpose::Call(method, _) if method.streams);
        let limits = self.forwarder.limits.as_ref().zip(self.caller.address);
        let place = limits
            .map(|(limits, address)| limits.admit_command(address, self.caller.player, streams))
            .transpose();
        let status = match (place, purpose) {
            (Err(refusal), _) => refusal,
            _ if id == 0 => {
                ErrorReason::InvalidRequest.status("A command needs an id other than 0.")
            }
            (_, Purpose::Unknown) => {
                ErrorReason::InvalidRequest.status("That is no command of this server's.")
            }
            (_, Purpose::StopWatching) => Status::ok(""),
            (Ok(place), Purpose::Call(method, message)) => {
                let forwarder = self.forwarder.clone();
                // Boxed, so that a watch does not keep the room for it.
                let call =
                    Box::pin(call(forwarder, self.caller, method, message, token, traceparent));
                return self.start(id, method, place, call).await;
            }
        };
        self.outlet.send(wire::end(id, &status), None).await;
    }

    /// In a task of its own, since a call that had to wait for this caller to read could be holding a room's lock.
    async fn start(
        &mut self,
        id: i64,
        method: &'static Method,
        place: Option<Place>,
        call: impl Future<Output = Result<Body, Status>> + Send + 'static,
    ) {
        let unanswered = self.unanswered.clone().acquire_owned().await.ok();
        let relay = Relay { id, method, outlet: self.outlet.clone(), place, unanswered };
        let task = tokio::spawn(relay.pass_on(call));
        if method.streams {
            // Before the map grows, so that watches that have ended cannot fill it.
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
    method: &Method,
    message: Bytes,
    token: Bytes,
    traceparent: Bytes,
) -> Result<Body, Status> {
    let mut forward = async || {
        if !token.is_empty() {
            caller.player = Some(forwarder.holder_of(&String::from_utf8_lossy(&token))?);
        }
        forwarder.send(forwarder.route(method.path)?, caller, &message).await
    };
    let response = if observe::is_on() {
        let parent = HeaderValue::from_bytes(&traceparent).ok();
        let headers =
            HeaderMap::from_iter(parent.map(|it| (HeaderName::from_static("traceparent"), it)));
        let answer = async { forward().await.unwrap_or_else(Status::into_http) };
        Box::pin(observe::Call::answered("gateway", method.path, &headers).around(answer)).await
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
            self.outlet.send(wire::end(self.id, &status), self.place).await;
        }
    }

    /// Gives the status, unless a call's one response has made that needless.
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
                        ErrorReason::ServiceUnavailable
                            .status("The answer was cut short. Try again."),
                    );
                }
            };
            self.outlet
                .send(wire::answers(self.id, self.method, &messages), self.place.clone())
                .await;
            self.unanswered = None;
            if !self.method.streams {
                return None;
            }
        }
    }
}
