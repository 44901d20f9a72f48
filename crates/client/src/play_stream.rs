//! One `Play` stream, shared by a player's commands and watches. It opens on demand, and closes
//! when idle.

use std::{collections::HashMap, convert::Infallible, sync::Arc, time::Duration};

use futures_util::{StreamExt, TryStreamExt, stream};
use noughts_proto::v1::{
    ErrorReason, PlayRequest, StopWatching, play_request::Command, play_response::Answer,
    room_service_client::RoomServiceClient,
};
use parking_lot::Mutex;
use tokio::{
    sync::{
        mpsc::{self, UnboundedReceiver, UnboundedSender},
        oneshot,
    },
    time::timeout,
};

use crate::{
    Error,
    connection::{ATTEMPT_TIMEOUT, Connection, SILENCE_TIMEOUT, with_timeout},
    error::required,
    token::{Bearer, Token},
    websocket,
};

/// A watch this far behind is dropped, so that it blocks no other. It resumes when next read.
const MAX_UNREAD_ANSWERS: usize = 256;

type Delivery = Result<Box<Answer>, Error>;

#[derive(Default)]
pub(crate) struct PlayStream(Mutex<Option<Arc<OpenStream>>>);

/// The stream ends once this is dropped.
struct OpenStream {
    commands: UnboundedSender<PlayRequest>,
    pending: Arc<Mutex<Pending>>,
    opened_with: Option<Bearer>,
}

#[derive(Default)]
struct Pending {
    by_id: HashMap<i64, mpsc::Sender<Delivery>>,
    last_id: i64,
    has_ended: bool,
}

/// The answers to one command. Dropping it stops a watch.
pub(crate) struct Answers {
    id: i64,
    is_a_watch: bool,
    deliveries: mpsc::Receiver<Delivery>,
    open: Arc<OpenStream>,
}

impl PlayStream {
    pub(crate) fn send(&self, connection: &Connection, command: Command, brief: bool) -> Answers {
        let mut current = self.0.lock();
        let is_a_watch = matches!(
            command,
            Command::WatchRoom(_) | Command::WatchInbox(_) | Command::FindMatch(_)
        );
        loop {
            let open = current.get_or_insert_with(|| OpenStream::start(connection)).clone();
            let mut pending = open.pending.lock();
            if pending.has_ended || open.opened_with != connection.token.current() {
                *current = None;
                continue;
            }
            pending.last_id += 1;
            let (id, (sender, deliveries)) = (pending.last_id, mpsc::channel(MAX_UNREAD_ANSWERS));
            pending.by_id.insert(id, sender);
            drop(pending);
            open.send(id, command, brief);
            return Answers { id, is_a_watch, deliveries, open };
        }
    }
}

impl OpenStream {
    fn start(connection: &Connection) -> Arc<Self> {
        let (commands, unsent) = mpsc::unbounded_channel();
        let pending = Arc::<Mutex<Pending>>::default();
        let (shared, opened_with) = (pending.clone(), connection.token.current());
        let token = opened_with.clone().map_or(Token::None, Token::Fixed);
        let connection = Connection { token, ..connection.clone() };
        tokio::spawn(async move {
            let Err(error) = run_stream(connection, unsent, &shared).await;
            let mut pending = shared.lock();
            pending.has_ended = true;
            pending.by_id.drain().for_each(|(_, sender)| _ = sender.try_send(Err(error.clone())));
        });
        Arc::new(Self { commands, pending, opened_with })
    }

    /// A failed send is ignored: the stream has ended, and its task fails every pending command.
    fn send(&self, id: i64, command: Command, brief: bool) {
        let request = PlayRequest { id, brief, command: Some(command), ..PlayRequest::default() };
        let _ = self.commands.send(request);
    }
}

async fn run_stream(
    connection: Connection,
    mut unsent: UnboundedReceiver<PlayRequest>,
    pending: &Mutex<Pending>,
) -> Result<Infallible, Error> {
    // HTTP/2 keeps a stream open while either half is, so the requests must end when this returns.
    let (_until_this_returns, returned) = oneshot::channel::<()>();
    let commands = stream::poll_fn(move |context| unsent.poll_recv(context));
    let commands = commands.take_until(returned);
    let mut answers = if connection.uses_websocket {
        Box::pin(websocket::open(&connection, commands)).await?
    } else {
        let mut stub = connection.stub(RoomServiceClient::with_origin);
        let opening = with_timeout(ATTEMPT_TIMEOUT, stub.play(connection.request(commands)));
        opening.await?.into_inner().boxed()
    };
    loop {
        // An error here is the stream's, so it must not look like the refusal of a command, unless
        // it is about the token, which they all share.
        let next = with_timeout(SILENCE_TIMEOUT, answers.try_next()).await.map_err(|error| {
            match error.reason() {
                Some(ErrorReason::TokenExpired | ErrorReason::TokenInvalid) => error,
                _ => Error::Unavailable(error.to_string()),
            }
        });
        let response = next?.ok_or_else(Error::no_answer)?;
        let Pending { by_id, has_ended, .. } = &mut *pending.lock();
        // Close on an idle heartbeat: open streams count against a limit, and a chat frontend has a
        // client for each of its players.
        if response.id == 0 && by_id.is_empty() {
            *has_ended = true;
            return Err(Error::no_answer());
        }
        if let (Some(sender), Some(answer)) = (by_id.get(&response.id), response.answer)
            && sender.try_send(Ok(Box::new(answer))).is_err()
        {
            by_id.remove(&response.id);
        }
    }
}

impl Answers {
    pub(crate) async fn next<R>(
        &mut self,
        max_wait: Duration,
        unwrap: fn(Answer) -> Option<R>,
    ) -> Result<R, Error> {
        let delivery =
            timeout(max_wait, self.deliveries.recv()).await.map_err(|_| Error::no_answer())?;
        let fell_behind = || Error::Unavailable("The watch was left unread for too long.".into());
        match *delivery.ok_or_else(fell_behind)?? {
            Answer::End(end) => Err(Error::from_play_end(end)),
            answer => required(unwrap(answer)),
        }
    }
}

impl Drop for Answers {
    fn drop(&mut self) {
        self.open.pending.lock().by_id.remove(&self.id);
        if self.is_a_watch {
            self.open.send(self.id, Command::StopWatching(StopWatching::default()), false);
        }
    }
}
