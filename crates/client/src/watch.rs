//! Streams that outlast broken connections and restarts of the server.

use std::{
    fmt,
    pin::Pin,
    slice,
    task::{Context, Poll},
    time::Duration,
};

use futures_util::{
    Stream, StreamExt,
    stream::{self, BoxStream},
};
use noughts_proto::v1::{
    find_match_response::Progress, matchmaking_service_client::MatchmakingServiceClient,
    play_response::Answer, room_service_client::RoomServiceClient, *,
};
use tokio::time::sleep;
use tonic::{Response, Status, Streaming};

use crate::{
    Client, Error, SeatChoice,
    client::{ByPlay, LONGEST_ATTEMPT, LONGEST_SILENCE, by_play, within},
    line::Answers,
    lobby::request_id,
    retry::Backoff,
};

/// What a [`Watch`] has to tell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Update<T> {
    /// A message from the server.
    News(T),
    /// The stream is lost, or over a limit, and is being tried again. It comes once for each outage, and the next
    /// `News` makes up for everything that was missed.
    Reconnecting(Error),
}

/// A stream that resumes by itself. It ends at a refusal, when its room has closed, and when its
/// search has found one.
pub struct Watch<T>(BoxStream<'static, Result<Update<T>, Error>>);

impl<T> Watch<T> {
    /// Waits for the next update; none when the stream is over. Safe to cancel, as in `select!`.
    pub async fn next(&mut self) -> Result<Option<Update<T>>, Error> {
        self.0.next().await.transpose()
    }
}

impl<T> Stream for Watch<T> {
    type Item = Result<Update<T>, Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.0.poll_next_unpin(context)
    }
}

impl<T> fmt::Debug for Watch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}

impl Client {
    /// Follows the room with this link or id. The first message has the room, and the events after
    /// `after_version` if that is given. From then on every event comes once and in order, unless
    /// more than 1,000 pass during one outage, which `events_truncated` then says. Believe the room
    /// that comes after an outage even if it is older than yours: the server was restored from a backup.
    pub fn watch_room(&self, link: &str, after_version: Option<i64>) -> Watch<WatchRoomResponse> {
        let request = WatchRoomRequest { room_id: link.into(), after_version };
        follow(self.clone(), OneRoom { request, closed: false })
    }

    /// Follows all of this player's rooms. The first message, and the first after each
    /// [`Update::Reconnecting`], has all that are open: replace your list with it.
    pub fn watch_inbox(&self) -> Watch<WatchInboxResponse> {
        follow(self.clone(), Inbox)
    }

    /// Looks for a stranger who wants the same game, from the first [`next`](Watch::next) until this is
    /// dropped. The last message has the room. No rules means classic. For a player who keeps calling matches
    /// off it ends with [`Error::Limited`], since that wait is minutes or more.
    pub fn find_match(
        &self,
        seat: SeatChoice,
        rules: Option<Rules>,
        rated: bool,
    ) -> Watch<FindMatchResponse> {
        self.search(seat, FindMatchRequest { rules, rated, ..Default::default() })
    }

    /// Like [`find_match`](Self::find_match), among only those who name the same pool. It is never rated.
    pub fn find_match_in(
        &self,
        pool: &str,
        seat: SeatChoice,
        rules: Option<Rules>,
    ) -> Watch<FindMatchResponse> {
        self.search(seat, FindMatchRequest { rules, pool: pool.into(), ..Default::default() })
    }

    fn search(&self, seat: SeatChoice, wish: FindMatchRequest) -> Watch<FindMatchResponse> {
        let SeatChoice { name, character_id } = seat;
        let request = FindMatchRequest { name, character_id, request_id: request_id(), ..wish };
        follow(self.clone(), Search { request, has_room: false })
    }
}

/// Something to follow, and how far it has been followed.
trait Subject: Send + Sync + 'static {
    type Message: Send + 'static;

    /// If the server asks for a longer wait, the stream ends with its refusal.
    const LONGEST_WAIT: Duration = Duration::MAX;

    fn rooms_in(message: &Self::Message) -> &[Room];

    fn open(
        &self,
        client: &Client,
    ) -> impl Future<Output = Result<Response<Streaming<Self::Message>>, Status>> + Send;

    /// None if it needs a call of its own.
    fn open_by_play(&self, _: &Client) -> Option<Source<Self::Message>> {
        None
    }

    fn note(&mut self, _: &Self::Message) {}

    fn is_over(&self) -> bool {
        false
    }
}

struct OneRoom {
    request: WatchRoomRequest,
    closed: bool,
}

impl Subject for OneRoom {
    type Message = WatchRoomResponse;

    fn rooms_in(message: &Self::Message) -> &[Room] {
        message.room.as_slice()
    }

    async fn open(&self, client: &Client) -> Result<Response<Streaming<Self::Message>>, Status> {
        client
            .stub(RoomServiceClient::with_origin)
            .watch_room(client.request(self.request.clone()))
            .await
    }

    fn open_by_play(&self, client: &Client) -> Option<Source<Self::Message>> {
        Source::by_play(client, self.request.clone(), by_play!(WatchRoom))
    }

    fn note(&mut self, message: &Self::Message) {
        if let Some(room) = &message.room {
            self.request.after_version = Some(room.version);
            self.closed = room.status() == RoomStatus::Closed;
        }
    }

    fn is_over(&self) -> bool {
        self.closed
    }
}

struct Inbox;

impl Subject for Inbox {
    type Message = WatchInboxResponse;

    fn rooms_in(message: &Self::Message) -> &[Room] {
        &message.rooms
    }

    async fn open(&self, client: &Client) -> Result<Response<Streaming<Self::Message>>, Status> {
        client
            .stub(RoomServiceClient::with_origin)
            .watch_inbox(client.request(WatchInboxRequest {}))
            .await
    }

    fn open_by_play(&self, client: &Client) -> Option<Source<Self::Message>> {
        Source::by_play(client, WatchInboxRequest {}, by_play!(WatchInbox))
    }
}

struct Search {
    request: FindMatchRequest,
    has_room: bool,
}

impl Subject for Search {
    type Message = FindMatchResponse;

    const LONGEST_WAIT: Duration = Duration::from_mins(1);

    fn rooms_in(message: &Self::Message) -> &[Room] {
        match &message.progress {
            Some(Progress::Room(room)) => slice::from_ref(room),
            _ => &[],
        }
    }

    async fn open(&self, client: &Client) -> Result<Response<Streaming<Self::Message>>, Status> {
        client
            .stub(MatchmakingServiceClient::with_origin)
            .find_match(client.request(self.request.clone()))
            .await
    }

    fn note(&mut self, message: &Self::Message) {
        self.has_room = matches!(message.progress, Some(Progress::Room(_)));
    }

    fn is_over(&self) -> bool {
        self.has_room
    }
}

enum Source<T> {
    Call(Box<Streaming<T>>),
    Play(Answers, fn(Answer) -> Option<T>),
}

impl<T> Source<T> {
    fn by_play<R>(client: &Client, request: R, (wrap, unwrap): ByPlay<R, T>) -> Option<Self> {
        Some(Self::Play(client.send(wrap(request))?, unwrap))
    }

    async fn next(&mut self) -> Result<T, Error> {
        match self {
            Self::Call(stream) => {
                within(LONGEST_SILENCE, stream.message()).await?.ok_or_else(Error::silence)
            }
            Self::Play(answers, unwrap) => answers.next(LONGEST_SILENCE, *unwrap).await,
        }
    }
}

struct Follower<S: Subject> {
    client: Client,
    subject: S,
    stream: Option<Source<S::Message>>,
    /// Set during an outage.
    backoff: Option<Backoff>,
    /// What the server last asked for.
    wait: Duration,
}

fn follow<S: Subject>(client: Client, subject: S) -> Watch<S::Message> {
    let follower =
        Box::new(Follower { client, subject, stream: None, backoff: None, wait: Duration::ZERO });
    let updates = stream::try_unfold(follower, |mut follower| async {
        Ok(follower.next().await?.map(|update| (update, follower)))
    });
    Watch(updates.fuse().boxed())
}

impl<S: Subject> Follower<S> {
    async fn next(&mut self) -> Result<Option<Update<S::Message>>, Error> {
        while !self.subject.is_over() {
            if let Some(backoff) = &mut self.backoff {
                sleep(self.wait.saturating_add(backoff.next_pause())).await;
            }
            match self.receive().await {
                Ok(message) => {
                    self.backoff = None;
                    self.subject.note(&message);
                    S::rooms_in(&message).iter().for_each(|room| self.client.turns_seen.note(room));
                    return Ok(Some(Update::News(message)));
                }
                Err(error) => {
                    let wait = error.passes_in().filter(|&wait| wait <= S::LONGEST_WAIT);
                    self.wait = wait.ok_or_else(|| error.clone())?;
                    if self.backoff.is_none() {
                        self.backoff = Some(Backoff::new());
                        return Ok(Some(Update::Reconnecting(error)));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The stream is kept only if it delivers.
    async fn receive(&mut self) -> Result<S::Message, Error> {
        let mut stream =
            match self.stream.take().or_else(|| self.subject.open_by_play(&self.client)) {
                Some(stream) => stream,
                None => {
                    let opening =
                        Box::pin(within(LONGEST_ATTEMPT, self.subject.open(&self.client)));
                    Source::Call(opening.await?.into_inner().into())
                }
            };
        let message = stream.next().await?;
        self.stream = Some(stream);
        Ok(message)
    }
}
