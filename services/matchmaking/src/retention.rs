//! `--delete-after`: deletes unused guests, and what is kept here about rooms that have been deleted.

use std::{sync::Arc, time::Duration};

use noughts_proto::{
    PlayerId,
    internal::v1::{
        FindDeletedRoomsRequest, FindSeatedRequest, seating_service_client::SeatingServiceClient,
    },
};
use noughts_service::Link;
use tokio::time::sleep;
use tonic::Status;

use crate::{
    clock::{self, Time, micros},
    eraser::Eraser,
    store::Store,
};

const SWEEP_INTERVAL: Duration = Duration::from_hours(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(5);

pub(crate) struct Retention {
    pub store: Arc<Store>,
    pub eraser: Arc<Eraser>,
    pub rooms: SeatingServiceClient<Link>,
}

impl Retention {
    /// Runs until it is dropped.
    pub(crate) async fn run(mut self, delete_after: Duration) {
        loop {
            let cutoff = clock::now() - micros(delete_after);
            let swept = self
                .forget_deleted_rooms(cutoff)
                .await
                .and(self.delete_unused_guests(cutoff).await);
            sleep(if swept.is_ok() { SWEEP_INTERVAL } else { PAUSE_AFTER_FAILURE }).await;
        }
    }

    async fn forget_deleted_rooms(&mut self, cutoff: Time) -> Result<(), Status> {
        let mut room_ids = self.store.rooms_after("", cutoff).await?;
        while let Some(last) = room_ids.last().cloned() {
            let deleted =
                self.rooms.find_deleted_rooms(FindDeletedRoomsRequest { room_ids }).await?;
            if !deleted.get_ref().room_ids.is_empty() {
                self.store.forget_rooms(&deleted.get_ref().room_ids).await?;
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
            let unused = unused.filter_map(|(_, id)| PlayerId::parse(id)).collect();
            self.store.clone().delete_players(unused, cutoff, true).await?;
            // So that a player who asks to be deleted never waits behind more than a few pages.
            while self.eraser.erase_some().await? {}
            page = self.store.guests_before(last).await?;
        }
        Ok(())
    }
}
