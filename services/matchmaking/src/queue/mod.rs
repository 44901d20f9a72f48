//! Quick match. The queue itself is a table that all replicas share. Each has one `keeper`, which tells
//! the table of that replica's streams and them of the table, and a `search` is one such stream.

mod keeper;
mod pairing;
mod search;

use std::sync::Arc;

use noughts_proto::{
    RoomId,
    internal::v1::{CreateRoomRequest, seating_service_client::SeatingServiceClient},
    v1::{ErrorReason, GetRoomRequest, Room, room_service_client::RoomServiceClient},
};
use noughts_service::Link;
use tokio::sync::{Semaphore, mpsc, oneshot, watch};
use tonic::Status;

pub(crate) use self::{
    keeper::Keeper,
    pairing::{Ticket, pair_up, pool},
};
use crate::store::Fate;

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
    RoomMade(RoomId, oneshot::Sender<()>),
}

/// It has left once nobody listens for its fate.
struct Search {
    ticket: Ticket,
    /// None until its first round.
    fate: watch::Sender<Option<Fate>>,
}

/// What a pair has been given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Match {
    pub room_id: RoomId,
    /// Until the room is known to have been made.
    pub owed: Option<Box<CreateRoomRequest>>,
}

impl Queue {
    /// Makes the room if it is owed. Any number of tries, on any replicas, make it once.
    async fn room(&self, found: &Match) -> Result<Room, Status> {
        let permit = self.calls_to_rooms.acquire().await;
        let Some(owed) = &found.owed else {
            let request = GetRoomRequest { room_id: found.room_id.to_string() };
            let reply = RoomServiceClient::new(self.rooms.clone()).get_room(request).await?;
            return Ok(reply.into_inner().room.unwrap_or_default());
        };
        let reply =
            SeatingServiceClient::new(self.rooms.clone()).create_room(*owed.clone()).await?;
        drop(permit);
        // Before a player hears of it, or their next search could be given this room again.
        let (noted, is_noted) = oneshot::channel();
        let _ = self.keeper.send(Message::RoomMade(found.room_id, noted)).await;
        is_noted.await.map_err(|_| interrupted())?;
        Ok(reply.into_inner().room.unwrap_or_default())
    }
}

fn interrupted() -> Status {
    ErrorReason::ServiceUnavailable.status("The search was interrupted. Try again in a moment.")
}
