//! Quick match. The queue itself is a table that all replicas share. Each has one `keeper`, which tells
//! the table of that replica's streams and them of the table, and a `search` is one such stream.

mod keeper;
mod pairing;
mod search;

use std::{collections::HashMap, sync::Arc};

use noughts_proto::{
    PlayerId, RoomId,
    internal::v1::{CreateRoomRequest, seating_service_client::SeatingServiceClient},
    v1::{ErrorReason, GetRoomRequest, Room, room_service_client::RoomServiceClient},
};
use noughts_service::Link;
use tokio::sync::{Semaphore, mpsc, oneshot, watch};
use tonic::{Code, Status};

pub(crate) use self::{
    keeper::Keeper,
    pairing::{Ticket, pair_up, pool},
};
use crate::store::{Fate, SettledPair};

/// The way in to this replica's keeper.
#[derive(Clone)]
pub(crate) struct Queue {
    keeper: mpsc::Sender<Message>,
    rooms: Link,
    /// So that a crowd waits here, and not where its calls would time out.
    calls_to_rooms: Arc<Semaphore>,
}

enum Message {
    Search(Search),
    /// It is answered once the pair is no longer owed its room, and dropped if that is not certain.
    Settled(SettledPair, oneshot::Sender<()>),
}

/// It has left once nobody listens for its fate.
pub(crate) struct Search {
    pub ticket: Ticket,
    /// None until its first round.
    fate: watch::Sender<Option<Fate>>,
}

/// The open streams of one replica, in order of arrival. A player has several only for a moment.
pub(crate) type Searches = HashMap<PlayerId, Vec<Search>>;

/// What a pair has been given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Match {
    pub room_id: RoomId,
    /// Until the room is known to have been made.
    pub owed: Option<Box<CreateRoomRequest>>,
}

impl Queue {
    /// Makes the room if it is owed. Any number of tries, on any replicas, make it once. None if
    /// another try may do better.
    async fn room(&self, found: &Match) -> Option<Result<Room, Status>> {
        let (room_id, permit) = (found.room_id, self.calls_to_rooms.acquire().await);
        let answer = match &found.owed {
            Some(owed) => {
                let mut seating = SeatingServiceClient::new(self.rooms.clone());
                seating.create_room(*owed.clone()).await.map(|reply| reply.into_inner().room)
            }
            None => {
                let mut rooms = RoomServiceClient::new(self.rooms.clone());
                let request = GetRoomRequest { room_id: room_id.to_string() };
                rooms.get_room(request).await.map(|reply| reply.into_inner().room)
            }
        };
        drop(permit);
        let answer = match answer {
            Err(status) if !is_refusal(&status) => {
                tracing::debug!(room = %room_id, "a pair waits: {}", status.message());
                return None;
            }
            answer if found.owed.is_none() => return Some(answer.map(Option::unwrap_or_default)),
            answer => answer.map(Option::unwrap_or_default),
        };
        // Before a player hears of it, or their next search could be given this room again.
        let (noted, is_noted) = oneshot::channel();
        let settled = SettledPair { room_id, has_room: answer.is_ok() };
        let _ = self.keeper.send(Message::Settled(settled, noted)).await;
        is_noted.await.ok()?;
        Some(answer.map_err(|refusal| {
            tracing::warn!(
                "a pair was refused its room, and searches again: {}",
                refusal.message()
            );
            interrupted()
        }))
    }
}

/// Whether rooms would give the same answer every time.
fn is_refusal(status: &Status) -> bool {
    ErrorReason::of(status).is_some() && status.code() != Code::Unavailable
}

fn interrupted() -> Status {
    ErrorReason::ServiceUnavailable.status("The search was interrupted. Try again in a moment.")
}
