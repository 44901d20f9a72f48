//! `Play`: many calls on one stream. Each command is made into a call of its own, which comes in by the
//! same door as any other. So nothing here knows a rule or a limit, or decodes a command.

mod wire;

use std::{collections::HashMap, sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::{future::join_all, stream};
use http::{
    HeaderMap, HeaderValue, Uri,
    header::{AUTHORIZATION, CONTENT_TYPE},
    request::Parts,
};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use noughts_proto::{Method, v1::ErrorReason};
use noughts_service::{Handler, Request, Response, call, frame, handler, message::Messages};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot},
    time::{Instant, interval_at},
};
use tokio_util::task::AbortOnDropHandle;
use tonic::{Status, body::Body};

use self::wire::{Command, Purpose};

pub(crate) const PATH: &str = "/noughts.v1.RoomService/Play";

const GRPC: HeaderValue = HeaderValue::from_static("application/grpc");
/// With this many commands unanswered, no more are read.
const MOST_UNANSWERED: usize = 256;
/// Beyond this, a watch waits, and is later sent what it lacks.
const MOST_UNSENT: usize = 32;
const HEARTBEAT: Duration = Duration::from_secs(10);

/// Where a stream's commands go in.
#[derive(Clone)]
struct Entrance(Handler);

/// Tells each `Play` stream that comes in through `door` to send its commands there too.
pub(crate) fn offer(door: Handler) -> Handler {
    handler(move |mut request: Request| {
        let is_grpc = |name: &HeaderValue| name == GRPC || name == "application/grpc+proto";
        if request.uri().path() == PATH && request.headers().get(CONTENT_TYPE).is_some_and(is_grpc)
        {
            request.extensions_mut().insert(Entrance(door.clone()));
        }
        let answer = call(door.clone(), request);
        async { Ok(answer.await) }
    })
}

pub(crate) fn open(mut head: Parts, commands: Messages) -> Result<Response, Status> {
    let only_grpc =
        || Status::unimplemented("Play needs gRPC. Otherwise, call its methods one by one.");
    let Entrance(door) = head.extensions.remove().ok_or_else(only_grpc)?;
    let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, GRPC)]);
    for name in ["authorization", "x-forwarded-for"] {
        head.headers.get_all(name).iter().for_each(|value| _ = headers.append(name, value.clone()));
    }
    let ((answers, unsent), (end, ending)) = (mpsc::channel(MOST_UNSENT), oneshot::channel());
    let unanswered = Arc::new(Semaphore::new(MOST_UNANSWERED));
    let session = Session { door, headers, answers, unanswered, watches: HashMap::new() };
    let reading = tokio::spawn(async { _ = end.send(session.run(commands).await) });
    let mut response = Response::new(body(unsent, ending, AbortOnDropHandle::new(reading)));
    response.headers_mut().insert(CONTENT_TYPE, GRPC);
    Ok(response)
}

/// The answers that are ready together leave together. The session lasts as long as this does.
fn body(
    unsent: mpsc::Receiver<Bytes>,
    ending: oneshot::Receiver<Result<(), Status>>,
    session: AbortOnDropHandle<()>,
) -> Body {
    let frames = stream::unfold(Some((unsent, ending, session)), async |state| {
        let (mut unsent, ending, session) = state?;
        let mut ready = Vec::new();
        if unsent.recv_many(&mut ready, MOST_UNSENT).await == 0 {
            let status = ending.await.ok()?.err().unwrap_or_else(|| Status::ok(""));
            return Some((frame::ending(&status), None));
        }
        let bytes = if ready.len() == 1 { ready.remove(0) } else { ready.concat().into() };
        Some((Ok(Frame::data(bytes)), Some((unsent, ending, session))))
    });
    Body::new(StreamBody::new(frames))
}

struct Session {
    door: Handler,
    /// What each command takes from its stream.
    headers: HeaderMap,
    answers: mpsc::Sender<Bytes>,
    unanswered: Arc<Semaphore>,
    watches: HashMap<i64, AbortOnDropHandle<()>>,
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
                _ = heartbeat.tick() => self.beat(),
            }
        }
        join_all(self.watches.into_values()).await;
        Ok(())
    }

    /// A watch has heartbeats of its own.
    fn beat(&mut self) {
        self.watches.retain(|_, watch| !watch.is_finished());
        if self.watches.is_empty() {
            let _ = self.answers.try_send(frame::envelope(0, &[]));
        }
    }

    async fn obey(&mut self, command: Command) {
        let id = command.id;
        if let Some(watch) = self.watches.remove(&id) {
            watch.abort();
            // So that none of its news follows the answer to this command.
            let _ = watch.await;
        }
        let status = match &command.purpose {
            _ if id == 0 => {
                ErrorReason::InvalidRequest.status("A command needs an id other than 0.")
            }
            Purpose::Unknown => {
                ErrorReason::InvalidRequest.status("That is no command of this server's.")
            }
            Purpose::StopWatching => Status::ok(""),
            Purpose::Call(method, message) => match self.request(method, message, &command) {
                Ok(request) => return self.start(id, method, request).await,
                Err(refusal) => refusal,
            },
        };
        let _ = self.answers.send(wire::end(id, &status)).await;
    }

    fn request(
        &self,
        method: &Method,
        message: &[u8],
        command: &Command,
    ) -> Result<Request, Status> {
        let mut request = Request::new(Body::new(Full::new(frame::envelope(0, message))));
        *request.method_mut() = http::Method::POST;
        *request.uri_mut() = Uri::from_static(method.path);
        let headers = request.headers_mut();
        headers.clone_from(&self.headers);
        if !command.token.is_empty() {
            let bearer = HeaderValue::from_bytes(&[b"Bearer ", &*command.token].concat());
            headers.insert(
                AUTHORIZATION,
                bearer.map_err(|_| ErrorReason::TokenInvalid.status("That is not a token."))?,
            );
        }
        if let Ok(parent) = HeaderValue::from_bytes(&command.traceparent)
            && !parent.is_empty()
        {
            headers.insert("traceparent", parent);
        }
        Ok(request)
    }

    /// In a task of its own, since a call that had to wait for this caller to read could be holding a room's lock.
    async fn start(&mut self, id: i64, method: &'static Method, request: Request) {
        let permit = self.unanswered.clone().acquire_owned().await.ok();
        // Boxed, so that a watch does not keep the room for it.
        let answer = Box::pin(call(self.door.clone(), request));
        let task = tokio::spawn(relay(id, method, answer, self.answers.clone(), permit));
        if method.streams {
            // Before the map grows, so that refused watches cannot fill it.
            if self.watches.len() == self.watches.capacity() {
                self.watches.retain(|_, watch| !watch.is_finished());
            }
            self.watches.insert(id, AbortOnDropHandle::new(task));
        }
    }
}

/// Passes a call's response on, for as long as the stream is there.
async fn relay(
    id: i64,
    method: &'static Method,
    answer: impl Future<Output = Response>,
    answers: mpsc::Sender<Bytes>,
    mut unanswered: Option<OwnedSemaphorePermit>,
) {
    let (refusal, mut body) = {
        let (head, body) = answer.await.into_parts();
        (Status::from_header_map(&head.headers), body)
    };
    let mut ending = refusal;
    while ending.is_none() {
        match body.frame().await.map(|frame| frame.map(Frame::into_data)) {
            Some(Ok(Ok(messages))) => {
                if answers.send(wire::answers(id, method, &messages)).await.is_err()
                    || !method.streams
                {
                    return;
                }
                unanswered.take();
            }
            Some(Ok(Err(last))) => ending = last.trailers_ref().and_then(Status::from_header_map),
            Some(Err(status)) => ending = Some(status),
            None => {
                ending = Some(
                    ErrorReason::ServiceUnavailable.status("The answer was cut short. Try again."),
                )
            }
        }
    }
    if let Some(status) = ending {
        let _ = answers.send(wire::end(id, &status)).await;
    }
}
