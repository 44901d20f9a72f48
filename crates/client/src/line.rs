//! One `Play` stream, shared by a player's commands and watches. It is open while it is needed.

use std::{collections::HashMap, convert::Infallible, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use noughts_proto::v1::{
    PlayRequest, StopWatching, play_request::Command, play_response::Answer,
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
    Client, Error,
    client::{LONGEST_ATTEMPT, LONGEST_SILENCE, required, within},
};

/// A watch that is this far behind starts again when it is next read, so that it holds up no other.
const MOST_UNREAD: usize = 256;

type Delivery = Result<Box<Answer>, Error>;

#[derive(Default)]
pub(crate) struct Line(Mutex<Option<Arc<Open>>>);

/// The stream ends once this is dropped.
struct Open {
    commands: UnboundedSender<PlayRequest>,
    waiting: Arc<Mutex<Waiting>>,
}

#[derive(Default)]
struct Waiting {
    by_id: HashMap<i64, mpsc::Sender<Delivery>>,
    last_id: i64,
    has_ended: bool,
}

/// The answers to one command. Dropping it stops a watch.
pub(crate) struct Answers {
    id: i64,
    is_a_watch: bool,
    deliveries: mpsc::Receiver<Delivery>,
    open: Arc<Open>,
}

impl Line {
    pub(crate) fn send(&self, client: &Client, command: Command) -> Answers {
        let mut current = self.0.lock();
        let is_a_watch = matches!(command, Command::WatchRoom(_) | Command::WatchInbox(_));
        loop {
            let open = current.get_or_insert_with(|| Open::start(client)).clone();
            let mut waiting = open.waiting.lock();
            if waiting.has_ended {
                *current = None;
                continue;
            }
            waiting.last_id += 1;
            let (id, (sender, deliveries)) = (waiting.last_id, mpsc::channel(MOST_UNREAD));
            waiting.by_id.insert(id, sender);
            drop(waiting);
            open.send(id, command);
            return Answers { id, is_a_watch, deliveries, open };
        }
    }
}

impl Open {
    fn start(client: &Client) -> Arc<Self> {
        let ((commands, unsent), waiting) =
            (mpsc::unbounded_channel(), Arc::<Mutex<Waiting>>::default());
        let (client, shared) = (client.without_play(), waiting.clone());
        tokio::spawn(async move {
            let Err(error) = deliver(client, unsent, &shared).await;
            let mut waiting = shared.lock();
            waiting.has_ended = true;
            waiting.by_id.drain().for_each(|(_, sender)| _ = sender.try_send(Err(error.clone())));
        });
        Arc::new(Self { commands, waiting })
    }

    /// If the stream has ended, its task tells whoever waits.
    fn send(&self, id: i64, command: Command) {
        let _ = self.commands.send(PlayRequest {
            id,
            command: Some(command),
            ..PlayRequest::default()
        });
    }
}

async fn deliver(
    client: Client,
    mut unsent: UnboundedReceiver<PlayRequest>,
    waiting: &Mutex<Waiting>,
) -> Result<Infallible, Error> {
    // HTTP/2 keeps a stream open for as long as either half is.
    let (_until_this_returns, returned) = oneshot::channel::<()>();
    let commands = stream::poll_fn(move |context| unsent.poll_recv(context));
    let commands = client.request(commands.take_until(returned));
    let mut stub = client.stub(RoomServiceClient::with_origin);
    let mut answers = within(LONGEST_ATTEMPT, stub.play(commands)).await?.into_inner();
    loop {
        // However the stream ends now, that is no refusal of a command.
        let next = within(LONGEST_SILENCE, answers.message())
            .await
            .map_err(|error| Error::Unavailable(error.to_string()));
        let response = next?.ok_or_else(Error::silence)?;
        let Waiting { by_id, has_ended, .. } = &mut *waiting.lock();
        // An open stream counts against a limit, and a chat frontend has a client for everyone.
        if response.id == 0 && by_id.is_empty() {
            *has_ended = true;
            return Err(Error::silence());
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
        patience: Duration,
        unwrap: fn(Answer) -> Option<R>,
    ) -> Result<R, Error> {
        let delivery =
            timeout(patience, self.deliveries.recv()).await.map_err(|_| Error::silence())?;
        let fell_behind = || Error::Unavailable("The watch was left unread for too long.".into());
        match *delivery.ok_or_else(fell_behind)?? {
            Answer::End(end) => Err(Error::from_end(end)),
            answer => required(unwrap(answer)),
        }
    }
}

impl Drop for Answers {
    fn drop(&mut self) {
        self.open.waiting.lock().by_id.remove(&self.id);
        if self.is_a_watch {
            self.open.send(self.id, Command::StopWatching(StopWatching::default()));
        }
    }
}
