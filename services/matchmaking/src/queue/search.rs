//! One player's search, from its ticket to its room.

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use futures_util::{FutureExt, StreamExt, stream};
use noughts_locales::message;
use noughts_proto::{
    internal::v1::seating_service_client::SeatingServiceClient,
    v1::{
        ErrorReason, FindMatchResponse, GetRoomRequest, Room, Searching,
        find_match_response::Progress, room_service_client::RoomServiceClient,
    },
};
use noughts_service::{Link, with_key};
use opentelemetry::context::FutureExt as _;
use tokio::{
    sync::{Semaphore, mpsc, oneshot, watch},
    time::timeout,
};
use tonic::{Code, Request, Status, codegen::BoxStream};

use super::{
    pairing::Ticket,
    round::SettledPair,
    status::{Match, Search, SearchStatus},
};

/// Well inside the 15 seconds that the API promises between messages.
const HEARTBEAT: Duration = Duration::from_secs(10);
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_delay(Duration::from_secs(2))
    .without_max_times();

/// The handle to this replica's queue worker.
#[derive(Clone)]
pub(crate) struct Queue {
    pub(super) worker: mpsc::Sender<Message>,
    pub(super) rooms: Link,
    /// Limits concurrent calls to rooms, so that a burst waits here instead of timing out there.
    pub(super) rooms_permits: Arc<Semaphore>,
}

pub(super) enum Message {
    Search(Search),
    /// The sender is answered once the pending pair is deleted, and dropped if that is not certain.
    Settled(SettledPair, oneshot::Sender<()>),
}

impl Queue {
    /// Returns once the ticket is stored. Dropping the stream takes it out again.
    pub(crate) async fn search(
        &self,
        ticket: Ticket,
    ) -> Result<BoxStream<FindMatchResponse>, Status> {
        let start_time = ticket.start_time;
        let (status, mut statuses) = watch::channel(None);
        let search = Message::Search(Search { ticket, status });
        self.worker.send(search).await.map_err(|_| interrupted())?;
        let since = match statuses.wait_for(Option::is_some).await.as_deref() {
            Ok(&Some(SearchStatus::Waiting { since })) => since,
            Ok(Some(SearchStatus::Lost)) | Err(_) => return Err(interrupted()),
            Ok(_) => start_time,
        };
        let start_time = Some(since.system_time().into());
        let searching = move || Ok(Progress::Searching(Searching { start_time }));

        let finding = self.clone().find_room(statuses).with_current_context().boxed();
        let later = stream::unfold(Some(finding), move |finding| async move {
            let mut finding = finding?;
            Some(match timeout(HEARTBEAT, &mut finding).await {
                Ok(room) => (room.map(Progress::Room), None),
                Err(_) => (searching(), Some(finding)),
            })
        });
        let all = stream::iter([searching()]).chain(later);
        Ok(Box::pin(all.map(|progress| Ok(FindMatchResponse { progress: Some(progress?) }))))
    }

    async fn find_room(
        self,
        mut statuses: watch::Receiver<Option<SearchStatus>>,
    ) -> Result<Room, Status> {
        let is_settled =
            |status: &Option<SearchStatus>| !matches!(status, Some(SearchStatus::Waiting { .. }));
        let found = match statuses.wait_for(is_settled).await.as_deref() {
            Ok(Some(SearchStatus::Paired(found))) => found.clone(),
            Ok(Some(SearchStatus::Replaced)) => {
                let why = message!("error-search-replaced");
                return Err(ErrorReason::StaleRequest.status(why));
            }
            _ => return Err(interrupted()),
        };
        let attempt = || async { self.room(&found).await.ok_or_else(interrupted) };
        attempt.retry(RETRIES).await?
    }

    /// Makes the room if it is pending, or else reads it. Any number of tries, on any replicas,
    /// make it once. `None` if the call should be retried.
    pub(super) async fn room(&self, found: &Match) -> Option<Result<Room, Status>> {
        let (room_id, permit) = (found.room_id, self.rooms_permits.acquire().await);
        let answer = match &found.pending {
            Some(pending) => {
                let mut seating = SeatingServiceClient::new(self.rooms.clone());
                seating.create_room(*pending.clone()).await.map(|reply| reply.into_inner().room)
            }
            None => {
                let mut rooms = RoomServiceClient::new(self.rooms.clone());
                // With a key, since `--private-rooms` hides the room from a call that names nobody.
                let request =
                    with_key(Request::new(GetRoomRequest { room_id: room_id.to_string() }));
                rooms.get_room(request).await.map(|reply| reply.into_inner().room)
            }
        };
        drop(permit);
        let answer = match answer {
            Err(status) if !is_refusal(&status) => {
                tracing::debug!(room = %room_id, "a pair waits: {}", status.message());
                return None;
            }
            answer => answer.map(Option::unwrap_or_default),
        };
        if found.pending.is_none() {
            return Some(answer);
        }
        // Settle the pair before answering, or the player's next search could get this room again.
        let (stored, is_stored) = oneshot::channel();
        let settled = SettledPair { room_id, has_room: answer.is_ok() };
        let _ = self.worker.send(Message::Settled(settled, stored)).await;
        is_stored.await.ok()?;
        Some(answer.map_err(|refusal| {
            let why = refusal.message();
            tracing::warn!("a pair was refused its room, and searches again: {why}");
            interrupted()
        }))
    }
}

/// Whether rooms would give the same answer every time.
fn is_refusal(status: &Status) -> bool {
    ErrorReason::of(status).is_some() && status.code() != Code::Unavailable
}

fn interrupted() -> Status {
    ErrorReason::ServiceUnavailable.status(message!("error-search-interrupted"))
}
