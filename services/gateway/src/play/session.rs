//! One caller's commands and their answers, over any [`Transport`].
//!
//! A session is one future, with no task for a command or a watch, so all that a commit has for a
//! caller goes out in one write. A command is polled until it has an answer whether or not the caller
//! reads, since it may hold a room's lock. Only between answers does a watch wait for the caller.

use std::{
    collections::{HashMap, VecDeque},
    future::poll_fn,
    mem,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use bytes::Bytes;
use futures_util::{
    FutureExt, StreamExt,
    stream::{AbortHandle, FuturesUnordered, StreamFuture},
};
use http::request::Parts;
use noughts_connect::JsonCodec;
use noughts_locales::{Catalogue, message};
use noughts_proto::v1::{Authenticate, ErrorReason};
use noughts_service::language_of;
use tokio::time::{Instant, Sleep, sleep, timeout};
use tonic::{Code, Status};

use super::{
    pending::{Answer, Forwarded, Pending},
    wire::{self, Command, CommandKind},
};
use crate::{
    access::{Credential, Principal},
    forward::{Forwarder, ReplyStyle},
    limits::{Address, Limits, Permit, ReplyMeter},
};

/// With this many commands unanswered, no more are read.
const MAX_UNANSWERED_COMMANDS: usize = 256;
/// After this many commands at one go, other sessions get their turn.
const MAX_COMMANDS_PER_TURN: usize = 64;
/// A caller whose address is over its limit is read no faster than this.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_millis(10);
/// Shorter answers, such as most moves', are bounded well enough by their number.
const MIN_METERED_BYTES: usize = 4096;
pub(super) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);
/// JSON is slow to read, so a longer command counts as a costly request first.
const MAX_CHEAP_JSON_BYTES: usize = 1024;
/// How long the answers to the calls under way are waited for once the session is to end.
const FINISH_TIMEOUT: Duration = Duration::from_millis(1500);

/// Carries commands in and answers out. One that has broken takes answers and drops them.
pub(super) trait Transport {
    /// `None` after the caller's last command. An error ends the session.
    fn poll_command(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Status>>>;

    /// Waits until [`send`](Self::send) can take an answer.
    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<()>;

    fn send(&mut self, answer: Bytes, permit: Option<Permit>);

    fn poll_flush(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }

    /// Called with each heartbeat. An error ends the session.
    fn check_peer(&mut self, _has_watches: bool) -> Result<(), Status> {
        Ok(())
    }
}

pub(super) struct Session {
    forwarder: Arc<Forwarder>,
    /// `None` if the messages are binary.
    json: Option<JsonCodec>,
    address: Option<Address>,
    meter: Option<ReplyMeter>,
    /// After a token is refused, so is each command that relies on it.
    credential: Result<Credential, Status>,
    language: &'static Catalogue,
    opening_language: &'static Catalogue,
    /// The commands that are working on an answer.
    running: FuturesUnordered<StreamFuture<Pending>>,
    unsent: VecDeque<Unsent>,
    watches: HashMap<i64, AbortHandle>,
    unanswered: usize,
    has_more_commands: bool,
    pause: Option<Pin<Box<Sleep>>>,
    heartbeat: Pin<Box<Sleep>>,
}

struct Unsent {
    answer: Bytes,
    permit: Option<Permit>,
    is_first: bool,
    /// The watch that goes on once this answer has been sent.
    watch: Option<Pending>,
}

impl Session {
    /// For the caller of the request that opens it.
    pub(super) fn new(
        forwarder: Arc<Forwarder>,
        mut request: Parts,
        json: Option<JsonCodec>,
    ) -> Self {
        let language = language_of(&request.headers, forwarder.locales);
        let address = request.extensions.remove();
        Self {
            address,
            meter: request.extensions.remove(),
            credential: forwarder.guard.read_header(&request.headers, address),
            forwarder,
            json,
            language,
            opening_language: language,
            running: FuturesUnordered::new(),
            unsent: VecDeque::new(),
            watches: HashMap::new(),
            unanswered: 0,
            has_more_commands: true,
            pause: None,
            heartbeat: Box::pin(sleep(HEARTBEAT_INTERVAL)),
        }
    }

    pub(super) fn caller(&self) -> Result<Principal, Status> {
        Ok(Principal { credential: self.credential.clone()?, address: self.address })
    }

    /// Runs until the last command has had its last answer, or else until an error or `cutoff`. Even
    /// then the calls under way are finished, since a caller may resign and hang up at once.
    pub(super) async fn run(
        &mut self,
        transport: &mut impl Transport,
        cutoff: impl Future<Output = Status>,
    ) -> Result<(), Status> {
        let ending = tokio::select! {
            biased;
            ending = poll_fn(|context| self.poll(transport, context)) => ending,
            status = cutoff => Err(status),
        };
        self.has_more_commands = false;
        self.watches.drain().for_each(|(_, watch)| watch.abort());
        let finishing = poll_fn(|context| self.poll(transport, context));
        let _ = Box::pin(timeout(FINISH_TIMEOUT, finishing)).await;
        if !self.running.is_empty() {
            tokio::spawn(mem::take(&mut self.running).count());
        }
        ending
    }

    fn poll(
        &mut self,
        transport: &mut impl Transport,
        context: &mut Context<'_>,
    ) -> Poll<Result<(), Status>> {
        while self.heartbeat.poll_unpin(context).is_ready() {
            self.heartbeat.as_mut().reset(Instant::now() + HEARTBEAT_INTERVAL);
            transport.check_peer(!self.watches.is_empty())?;
            if self.unsent.is_empty() {
                let answer = self.format(Bytes::new());
                self.unsent.push_back(Unsent {
                    answer,
                    permit: None,
                    is_first: false,
                    watch: None,
                });
            }
        }
        let mut commands_left = MAX_COMMANDS_PER_TURN;
        let mut may_have_commands = true;
        loop {
            if may_have_commands {
                self.read_commands(transport, context, &mut commands_left)?;
                may_have_commands = self.unanswered >= MAX_UNANSWERED_COMMANDS;
            }
            while let Poll::Ready(Some((answer, pending))) = self.running.poll_next_unpin(context) {
                self.queue(answer, pending);
            }
            let has_sent = self.send_answers(transport, context);
            if !has_sent && (!may_have_commands || self.unanswered >= MAX_UNANSWERED_COMMANDS) {
                break;
            }
        }
        if commands_left == 0 {
            context.waker().wake_by_ref();
        }
        let is_done = !self.has_more_commands && self.running.is_empty() && self.unsent.is_empty();
        match transport.poll_flush(context) {
            Poll::Ready(()) if is_done => Poll::Ready(Ok(())),
            _ => Poll::Pending,
        }
    }

    fn read_commands(
        &mut self,
        transport: &mut impl Transport,
        context: &mut Context<'_>,
        commands_left: &mut usize,
    ) -> Result<(), Status> {
        while self.has_more_commands
            && *commands_left > 0
            && self.unanswered < MAX_UNANSWERED_COMMANDS
            && self.pause.as_mut().is_none_or(|pause| pause.poll_unpin(context).is_ready())
            && let Poll::Ready(command) = transport.poll_command(context)
        {
            self.pause = None;
            *commands_left -= 1;
            let Some(command) = command.transpose()? else {
                self.has_more_commands = false;
                break;
            };
            let command = self.read(command)?;
            self.unanswered += 1;
            let id = command.id;
            if let Some(status) = self.start(command) {
                let answer = self.metered(self.end(id, status));
                self.unsent.push_back(Unsent { answer, permit: None, is_first: true, watch: None });
            }
        }
        Ok(())
    }

    /// In JSON a mistake fails only its own command, as it would fail a call.
    fn read(&self, message: Bytes) -> Result<Command, Status> {
        let Some(json) = &self.json else { return Command::read(message) };
        let limits = self.limits().filter(|_| message.len() > MAX_CHEAP_JSON_BYTES);
        let admitted = limits.map_or(Ok(()), |(limits, address)| limits.admit_costly(address));
        let command = admitted.and_then(|()| json.read(message.clone())).and_then(Command::read);
        Ok(command.unwrap_or_else(|why| Command::unread(&message, why)))
    }

    /// Puts an encoded `PlayResponse` in the caller's format.
    fn format(&self, answer: Bytes) -> Bytes {
        match &self.json {
            Some(json) => json.write(answer).expect("a service's reply fits its proto"),
            None => answer,
        }
    }

    pub(super) fn end(&self, id: i64, status: Status) -> Bytes {
        self.format(wire::end(id, status, self.language))
    }

    pub(super) fn is_json(&self) -> bool {
        self.json.is_some()
    }

    fn limits(&self) -> Option<(&Limits, Address)> {
        self.forwarder.guard.limits.as_deref().zip(self.address)
    }

    /// Returns the command's `end`, unless it is now running.
    fn start(&mut self, command: Command) -> Option<Status> {
        let Command { id, token, traceparent, is_brief, kind } = command;
        self.watches.remove(&id).inspect(|watch| watch.abort());
        // `authenticate` applies even over a limit, so that no later command runs as the previous player.
        match &kind {
            CommandKind::Authenticate(request) => self.authenticate(request),
            CommandKind::Unread { why, may_authenticate: true } => {
                self.credential = Err(why.clone())
            }
            _ => {}
        }
        let admitted = match &kind {
            CommandKind::Unread { why, .. } if why.code() == Code::ResourceExhausted => {
                Err(why.clone())
            }
            kind => self.admit(kind),
        };
        let permit = match admitted {
            Ok(permit) => permit,
            Err(refusal) => {
                self.pause = Some(Box::pin(sleep(PAUSE_AFTER_REFUSAL)));
                return Some(refusal);
            }
        };
        let invalid = |why| Some(ErrorReason::InvalidRequest.status(why));
        let (method, message) = match kind {
            CommandKind::Unread { why, .. } => return Some(why),
            _ if id == 0 => return invalid(message!("error-command-id")),
            CommandKind::Unknown => return invalid(message!("error-command-unknown")),
            CommandKind::StopWatching => return Some(Status::ok("")),
            CommandKind::Authenticate(_) => {
                let checked =
                    self.credential.clone().and_then(|it| self.forwarder.guard.check_standing(it));
                return checked.err().or(Some(Status::ok("")));
            }
            CommandKind::Call(method, message) => (method, message),
        };
        let caller = match &*token {
            [] => self.caller(),
            token => (self.forwarder.guard.read(&String::from_utf8_lossy(token), self.address))
                .map(|credential| Principal { credential, address: self.address }),
        };
        let (forwarder, style) =
            (self.forwarder.clone(), ReplyStyle { language: self.language, is_brief });
        let call = Forwarded { forwarder, method, caller, style, traceparent, message };
        let (pending, watch) = Pending::start(id, call, permit);
        self.watches.extend(watch.map(|watch| (id, watch)));
        self.running.push(pending.into_future());
        None
    }

    fn authenticate(&mut self, Authenticate { token, language }: &Authenticate) {
        self.credential = match &**token {
            "" => Ok(Credential::None),
            token => self.forwarder.guard.read(token, self.address),
        };
        self.language = match &**language {
            "" => self.opening_language,
            accepted => self.forwarder.locales.best_for(accepted),
        };
    }

    /// Counts a command as a request of its own.
    fn admit(&self, kind: &CommandKind) -> Result<Option<Permit>, Status> {
        let streams = matches!(kind, CommandKind::Call(method, _) if method.streams);
        let player = self.credential.as_ref().ok().and_then(|credential| credential.player());
        self.limits()
            .map(|(limits, address)| limits.admit_command(address, player, streams))
            .transpose()
    }

    fn queue(&mut self, answer: Option<Answer>, mut pending: Pending) {
        let is_first = mem::take(&mut pending.is_unanswered);
        let Some(Answer { bytes, is_last }) = answer else {
            self.unanswered -= usize::from(is_first);
            return;
        };
        if is_last && pending.is_watch() {
            self.watches.remove(&pending.id);
        }
        let answer = self.metered(self.format(bytes));
        let (permit, watch) = (pending.permit.clone(), (!is_last).then_some(pending));
        self.unsent.push_back(Unsent { answer, permit, is_first, watch });
    }

    fn metered(&self, answer: Bytes) -> Bytes {
        match &self.meter {
            Some(meter) if answer.len() >= MIN_METERED_BYTES => meter.count_while_held(answer),
            _ => answer,
        }
    }

    /// Returns whether any was sent.
    fn send_answers(&mut self, transport: &mut impl Transport, context: &mut Context<'_>) -> bool {
        let waiting = self.unsent.len();
        while !self.unsent.is_empty()
            && transport.poll_ready(context).is_ready()
            && let Some(Unsent { answer, permit, is_first, watch }) = self.unsent.pop_front()
        {
            transport.send(answer, permit);
            self.unanswered -= usize::from(is_first);
            self.running.extend(watch.map(StreamExt::into_future));
        }
        self.unsent.len() < waiting
    }
}
