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
    client::{ByPlay, by_play},
    connection::{ATTEMPT_TIMEOUT, SILENCE_TIMEOUT, with_timeout},
    lobby::request_id,
    play_stream::Answers,
    retry,
    token::Bearer,
};

/// An item of a [`Watch`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Update<T> {
    /// A message from the server.
    News(T),
    /// The stream is lost or over a limit, and is being retried. Sent once for each outage. The
    /// next `News` makes up for everything that was missed.
    Reconnecting(Error),
}

/// A stream that resumes by itself. It ends at a refusal, when its room has closed, or when its
/// search has found a room.
pub struct Watch<T>(BoxStream<'static, Result<Update<T>, Error>>);

impl<T> Watch<T> {
    /// Waits for the next update, or `None` at the end. Safe to cancel, as in `select!`.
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
    /// more than 1,000 pass during one outage, which sets `events_truncated`. Trust the room that
    /// follows an outage even if it is older than yours: the server was restored from a backup.
    pub fn watch_room(&self, link: &str, after_version: Option<i64>) -> Watch<WatchRoomResponse> {
        let request =
            WatchRoomRequest { room_id: link.into(), after_version, brief: self.is_brief };
        follow(self.clone(), OneRoom { request, closed: false, shown: None })
    }

    /// Follows all of this player's rooms. The first message, and the first after each
    /// [`Update::Reconnecting`], has all that are open: replace your list with it.
    pub fn watch_inbox(&self) -> Watch<WatchInboxResponse> {
        follow(self.clone(), Inbox)
    }

    /// Looks for a stranger who wants the same game (classic if there are no rules), from the first
    /// [`next`](Watch::next) until the watch is dropped. The last message has the room. A player
    /// who keeps calling matches off gets [`Error::Limited`], since their wait is minutes or more.
    pub fn find_match(
        &self,
        seat: SeatChoice,
        rules: Option<Rules>,
        rated: bool,
    ) -> Watch<FindMatchResponse> {
        self.search(seat, FindMatchRequest { rules, rated, ..Default::default() })
    }

    /// Like [`find_match`](Self::find_match), but unrated, and only among players in the same pool.
    pub fn find_match_in(
        &self,
        pool: &str,
        seat: SeatChoice,
        rules: Option<Rules>,
    ) -> Watch<FindMatchResponse> {
        self.search(seat, FindMatchRequest { rules, pool: pool.into(), ..Default::default() })
    }

    fn search(&self, seat: SeatChoice, options: FindMatchRequest) -> Watch<FindMatchResponse> {
        let SeatChoice { name, character_id } = seat;
        let request = FindMatchRequest { name, character_id, request_id: request_id(), ..options };
        follow(self.clone(), Search { request, has_room: false })
    }
}

/// What a [`Watch`] follows, with the state needed to resume it.
trait WatchTarget: Send + Sync + 'static {
    type Message: Send + 'static;

    /// If the server asks for a longer wait, the stream ends with its refusal.
    const MAX_RETRY_DELAY: Duration = Duration::MAX;

    fn rooms_in(message: &Self::Message) -> &[Room];

    fn open(
        &self,
        client: &Client,
    ) -> impl Future<Output = Result<Response<Streaming<Self::Message>>, Status>> + Send;

    /// `None` if the stream cannot go by `Play`, and needs a call of its own.
    fn open_by_play(&self, client: &Client) -> Option<Source<Self::Message>>;

    /// Notes where to resume, and completes a brief message. An error reopens the stream.
    fn record(&mut self, _: &mut Self::Message) -> Result<(), Error> {
        Ok(())
    }

    fn is_over(&self) -> bool {
        false
    }
}

struct OneRoom {
    request: WatchRoomRequest,
    closed: bool,
    /// For a brief watch, the room that the next change applies to.
    shown: Option<Room>,
}

impl WatchTarget for OneRoom {
    type Message = WatchRoomResponse;

    fn rooms_in(message: &Self::Message) -> &[Room] {
        message.room.as_slice()
    }

    async fn open(&self, client: &Client) -> Result<Response<Streaming<Self::Message>>, Status> {
        let request = client.connection.request(self.request.clone());
        client.connection.stub(RoomServiceClient::with_origin).watch_room(request).await
    }

    fn open_by_play(&self, client: &Client) -> Option<Source<Self::Message>> {
        Source::by_play(client, self.request.clone(), by_play!(WatchRoom))
    }

    fn record(&mut self, message: &mut Self::Message) -> Result<(), Error> {
        if let Some(change) = &message.change {
            let room = self.shown.take().and_then(|room| room.after(change, &message.events));
            let misfit = || Error::Unavailable("A change did not fit its room.".into());
            message.room = Some(room.ok_or_else(misfit)?);
        }
        if let Some(room) = &message.room {
            self.request.after_version = Some(room.version);
            self.closed = room.status() == RoomStatus::Closed;
            self.shown = self.request.brief.then(|| room.clone());
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.closed
    }
}

struct Inbox;

impl WatchTarget for Inbox {
    type Message = WatchInboxResponse;

    fn rooms_in(message: &Self::Message) -> &[Room] {
        &message.rooms
    }

    async fn open(&self, client: &Client) -> Result<Response<Streaming<Self::Message>>, Status> {
        let request = client.connection.request(WatchInboxRequest {});
        client.connection.stub(RoomServiceClient::with_origin).watch_inbox(request).await
    }

    fn open_by_play(&self, client: &Client) -> Option<Source<Self::Message>> {
        Source::by_play(client, WatchInboxRequest {}, by_play!(WatchInbox))
    }
}

struct Search {
    request: FindMatchRequest,
    has_room: bool,
}

impl WatchTarget for Search {
    type Message = FindMatchResponse;

    const MAX_RETRY_DELAY: Duration = Duration::from_mins(1);

    fn rooms_in(message: &Self::Message) -> &[Room] {
        match &message.progress {
            Some(Progress::Room(room)) => slice::from_ref(room),
            _ => &[],
        }
    }

    async fn open(&self, client: &Client) -> Result<Response<Streaming<Self::Message>>, Status> {
        let request = client.connection.request(self.request.clone());
        client.connection.stub(MatchmakingServiceClient::with_origin).find_match(request).await
    }

    fn open_by_play(&self, client: &Client) -> Option<Source<Self::Message>> {
        Source::by_play(client, self.request.clone(), by_play!(FindMatch))
    }

    fn record(&mut self, message: &mut Self::Message) -> Result<(), Error> {
        self.has_room = matches!(message.progress, Some(Progress::Room(_)));
        Ok(())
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
        Some(Self::Play(client.send_by_play(wrap(request))?, unwrap))
    }

    async fn next(&mut self) -> Result<T, Error> {
        match self {
            Self::Call(stream) => {
                with_timeout(SILENCE_TIMEOUT, stream.message()).await?.ok_or_else(Error::no_answer)
            }
            Self::Play(answers, unwrap) => answers.next(SILENCE_TIMEOUT, *unwrap).await,
        }
    }
}

struct Watcher<S: WatchTarget> {
    client: Client,
    target: S,
    stream: Option<Source<S::Message>>,
    /// Set during an outage.
    backoff: Option<backon::ExponentialBackoff>,
    /// The retry delay that the server last asked for.
    wait: Duration,
    /// The token that the stream was opened with.
    token: Option<Bearer>,
    /// The token that has been refused since the last message, if any.
    refused_token: Option<Bearer>,
}

fn follow<S: WatchTarget>(client: Client, target: S) -> Watch<S::Message> {
    let watcher = Box::new(Watcher {
        client,
        target,
        stream: None,
        backoff: None,
        wait: Duration::ZERO,
        token: None,
        refused_token: None,
    });
    let updates = stream::try_unfold(watcher, |mut watcher| async {
        Ok(watcher.next().await?.map(|update| (update, watcher)))
    });
    Watch(updates.fuse().boxed())
}

impl<S: WatchTarget> Watcher<S> {
    async fn next(&mut self) -> Result<Option<Update<S::Message>>, Error> {
        while !self.target.is_over() {
            if let Some(pause) = self.backoff.as_mut().and_then(Iterator::next) {
                sleep(self.wait.saturating_add(pause)).await;
            }
            match self.receive().await {
                Ok(message) => {
                    (self.backoff, self.refused_token) = (None, None);
                    for room in S::rooms_in(&message) {
                        self.client.turns_seen.record(room);
                    }
                    return Ok(Some(Update::News(message)));
                }
                Err(error)
                    if self.client.connection.token.should_refresh(&error)
                        && self.refused_token.is_none()
                        && self.token.is_some() =>
                {
                    self.refused_token = self.token.take();
                }
                Err(error) => {
                    let wait = error.min_retry_delay().filter(|&wait| wait <= S::MAX_RETRY_DELAY);
                    self.wait = wait.ok_or_else(|| error.clone())?;
                    // The new token too may expire during an outage.
                    self.refused_token.take_if(|_| self.token.is_some());
                    if self.backoff.is_none() {
                        self.backoff = Some(retry::pauses());
                        return Ok(Some(Update::Reconnecting(error)));
                    }
                }
            }
        }
        Ok(None)
    }

    /// After an error the stream is dropped, so the next call opens a new one.
    async fn receive(&mut self) -> Result<S::Message, Error> {
        if self.stream.is_none() {
            self.token = self.client.connection.token.prepare(self.refused_token.as_ref()).await?;
        }
        let open = self.stream.take().or_else(|| self.target.open_by_play(&self.client));
        let mut stream = match open {
            Some(stream) => stream,
            None => {
                let opening =
                    Box::pin(with_timeout(ATTEMPT_TIMEOUT, self.target.open(&self.client)));
                Source::Call(opening.await?.into_inner().into())
            }
        };
        let mut message = stream.next().await?;
        self.target.record(&mut message)?;
        self.stream = Some(stream);
        Ok(message)
    }
}
