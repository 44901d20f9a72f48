//! Puts new names in seats and ends the pushes of refused tokens, however long another service is
//! down. Also ends suspensions that have run out.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use noughts_base::wall_time;
use noughts_proto::internal::v1::{
    EndSubscriptionsRequest, RenameSeatsRequest, seating_service_client::SeatingServiceClient,
    subscriber_service_client::SubscriberServiceClient,
};
use noughts_service::Link;
use noughts_store::BackupLock;
use tokio::time::sleep;
use tonic::Status;

use super::changes::end_next_suspension;
use crate::{
    jobs::{SECOND_PASS_AFTER, repeat},
    players::{Player, PlayerStore, alias_of},
    queue::QueueStore,
};

const TIME_TO_REACH_GATEWAYS: Duration = Duration::from_secs(2);
const MAX_CONCURRENT_RENAMES: usize = 8;

pub(crate) struct ModerationWorker {
    pub players: PlayerStore,
    pub searches: QueueStore,
    pub rooms: Link,
    pub notifier: Option<Link>,
    pub backups: BackupLock,
}

impl ModerationWorker {
    /// Runs until it is dropped.
    pub(crate) async fn run(self) {
        tokio::join!(
            repeat(|| self.rename_batch()),
            repeat(|| self.end_pushes()),
            repeat(|| end_next_suspension(&self.players)),
        );
    }

    /// False if no change was waiting for it.
    async fn end_pushes(&self) -> Result<bool, Status> {
        let Some(notifier) = &self.notifier else { return Ok(false) };
        let changes = self.players.pushes_to_end().await?;
        if changes.is_empty() {
            return Ok(false);
        }
        // Until every gateway refuses the token, it could subscribe again.
        sleep(TIME_TO_REACH_GATEWAYS).await;
        for (number, player_id, standing) in changes {
            let is_suspended = standing.suspended_until > wall_time();
            let before_generation = if is_suspended { u32::MAX } else { standing.generation };
            let request = EndSubscriptionsRequest { player_id, before_generation };
            SubscriberServiceClient::new(notifier.clone()).end_subscriptions(request).await?;
            self.players.note_pushes_ended(number).await?;
        }
        Ok(true)
    }

    /// False if no rename was due. An unfinished one is retried when its lease expires.
    async fn rename_batch(&self) -> Result<bool, Status> {
        let now = wall_time();
        let leased = self.players.lease_renames(now).await?;
        let were_due = !leased.is_empty();
        let renaming =
            stream::iter(leased).for_each_concurrent(MAX_CONCURRENT_RENAMES, |rename| async move {
                if self.rename_seats(&rename.player).await.is_ok()
                    && rename.time + SECOND_PASS_AFTER <= now
                    // A backup may have copied the rooms before this rename, and then needs the job too.
                    && let Some(_no_backup_starts) = self.backups.try_block_backups()
                {
                    let _ = self.players.finish_rename(&rename).await;
                }
            });
        renaming.await;
        Ok(were_due)
    }

    async fn rename_seats(&self, player: &Player) -> Result<(), Status> {
        // Strangers who were shown the alias see no other name, unless it is locked.
        let except_name = if player.is_name_locked { String::new() } else { alias_of(player.id) };
        let (player_id, name) = (player.id.to_string(), player.name_or_alias());
        self.searches.rename_ticket(player.id, &name, &except_name).await?;
        let mut request =
            RenameSeatsRequest { player_id, page_token: String::new(), name, except_name };
        loop {
            let page =
                SeatingServiceClient::new(self.rooms.clone()).rename_seats(request.clone()).await?;
            request.page_token = page.into_inner().next_page_token;
            if request.page_token.is_empty() {
                return Ok(());
            }
        }
    }
}
