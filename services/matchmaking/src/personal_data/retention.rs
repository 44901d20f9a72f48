//! `--delete-after`: deletes unused guests, old actions, and this service's rows about deleted rooms.

use std::{sync::Arc, time::Duration};

use noughts_base::{Time, wall_time};
use noughts_proto::{
    PlayerId,
    internal::v1::{
        FindDeletedRoomsRequest, FindSeatedRequest, seating_service_client::SeatingServiceClient,
    },
};
use noughts_service::Link;
use noughts_store::Database;
use tokio::time::sleep;
use tonic::Status;

use super::{erasure::Eraser, store::DeletionStore};

const SWEEP_INTERVAL: Duration = Duration::from_hours(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(5);

pub(crate) struct Retention {
    store: DeletionStore,
    eraser: Arc<Eraser>,
    rooms: SeatingServiceClient<Link>,
}

impl Retention {
    pub(crate) fn new(database: Database, eraser: Arc<Eraser>, rooms: Link) -> Self {
        Self { store: DeletionStore(database), eraser, rooms: SeatingServiceClient::new(rooms) }
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(mut self, delete_after: Duration) {
        loop {
            let cutoff = wall_time() - delete_after;
            let rooms = self.purge_old_rows(cutoff).await;
            let guests = self.delete_unused_guests(cutoff).await;
            sleep(if rooms.and(guests).is_ok() { SWEEP_INTERVAL } else { PAUSE_AFTER_FAILURE })
                .await;
        }
    }

    async fn purge_old_rows(&mut self, cutoff: Time) -> Result<(), Status> {
        self.store.delete_actions_before(cutoff).await?;
        let mut room_ids = self.store.rooms_after("", cutoff).await?;
        while let Some(last) = room_ids.last().cloned() {
            let deleted =
                self.rooms.find_deleted_rooms(FindDeletedRoomsRequest { room_ids }).await?;
            if !deleted.get_ref().room_ids.is_empty() {
                self.store.purge_rooms(&deleted.get_ref().room_ids).await?;
            }
            room_ids = self.store.rooms_after(&last, cutoff).await?;
        }
        Ok(())
    }

    /// A guest is in use while any room of theirs is kept.
    async fn delete_unused_guests(&mut self, cutoff: Time) -> Result<(), Status> {
        let mut page = self.store.guests_before(&(cutoff, String::new())).await?;
        while let Some(last) = page.last() {
            let player_ids = page.iter().map(|(_, id)| id.clone()).collect();
            let seated =
                self.rooms.find_seated(FindSeatedRequest { player_ids }).await?.into_inner();
            let unused = page.iter().filter(|(_, id)| !seated.player_ids.contains(id));
            let unused = Vec::from_iter(unused.filter_map(|(_, id)| PlayerId::parse(id)));
            self.store.delete_unused(&unused, cutoff).await?;
            // Erase now, so that a player who asks to be deleted waits behind a few pages at most.
            while self.eraser.erase_batch().await? {}
            page = self.store.guests_before(last).await?;
        }
        Ok(())
    }
}
