//! Makes rooms. A request that is repeated finds the room that it made the first time.

use std::sync::Arc;

use noughts_base::observe::describe_current_span;
use noughts_proto::{PlayerId, RoomId};
use tonic::Status;

use super::{Rooms, too_busy, too_many_rooms};
use crate::{
    metrics::attributes_of,
    record::Record,
    room::{Origin, Room, Seat, Setup},
    store::{MAX_OPEN_ROOMS, Outcome},
    write::{RequestId, Write},
};

impl Rooms {
    /// Makes a room, or finds the one that this request has made.
    pub(crate) async fn create(
        &self,
        request: Option<RequestId>,
        setup: Setup,
    ) -> Result<Arc<Record>, Status> {
        if let Some(request) = &request
            && let Some(id) = self.store.room_made_by(request.owner, &request.id).await?
        {
            return self.read(id).await;
        }
        if setup.origin == Origin::Match {
            for player in setup.o.iter().chain([&setup.x]).filter_map(Seat::player) {
                self.check_room_count(player).await?;
            }
        }
        let id = RoomId::random();
        let write = self.first_write(id, setup, request).await?;
        let record = write.record.clone();
        match self.commits.commit(write, self.cache.get(id).write_permit().await).await? {
            Outcome::Stored => Ok(record),
            Outcome::AlreadyCreated(id) => self.read(id).await,
            Outcome::TooManyRooms => Err(too_many_rooms()),
            Outcome::Conflict => Err(too_busy()),
        }
    }

    /// Makes the room that matchmaking has chosen an id for, unless it has been made already.
    pub(crate) async fn create_with_id(
        &self,
        id: RoomId,
        setup: Setup,
    ) -> Result<Arc<Record>, Status> {
        let permit = self.cache.get(id).write_permit().await;
        if let Some(made) = self.store.room(id).await? {
            drop(permit);
            return Ok(self.for_display(self.up_to_date(Arc::new(made)).await));
        }
        let write = self.first_write(id, setup, None).await?;
        let record = write.record.clone();
        match self.commits.commit(write, permit).await? {
            Outcome::Stored => Ok(record),
            _ => Err(too_busy()),
        }
    }

    async fn first_write(
        &self,
        id: RoomId,
        setup: Setup,
        request: Option<RequestId>,
    ) -> Result<Write, Status> {
        self.uptime.catch_up(self.now()).await;
        let (uptime, now) = (self.uptime.known(), self.now());
        let change = Room::create(id, setup, &self.context(&uptime, now))?;
        let write = Write::create(change, request, now);
        describe_current_span(|| attributes_of(&write.record.room));
        Ok(write)
    }

    pub(crate) async fn check_room_count(&self, player: PlayerId) -> Result<(), Status> {
        let has_space = self.store.count_open_rooms_of(player).await? < MAX_OPEN_ROOMS.into();
        if has_space { Ok(()) } else { Err(too_many_rooms()) }
    }
}
