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
    players::{Player, PlayerStore, alias_of},
    queue::QueueStore,
};

/// A call that found the player just before their rename can still seat them under the old name. So
/// a rename runs at once, and again when no such call can be left.
const SECOND_PASS_AFTER: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_secs(1);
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
            repeat(|| self.end_next_pushes()),
            repeat(|| end_next_suspension(&self.players)),
        );
    }

    /// False if no change was waiting for it.
    async fn end_next_pushes(&self) -> Result<bool, Status> {
        let Some(notifier) = self.notifier.clone() else { return Ok(false) };
        let Some((number, player_id, standing)) = self.players.next_to_end_pushes().await? else {
            return Ok(false);
        };
        let is_suspended = standing.suspended_until > wall_time();
        let before_generation = if is_suspended { u32::MAX } else { standing.generation };
        let request = EndSubscriptionsRequest { player_id, before_generation };
        SubscriberServiceClient::new(notifier).end_subscriptions(request).await?;
        Ok(self.players.note_pushes_ended(number).await.map(|()| true)?)
    }

    /// False if no rename was due. An unfinished one is retried when its lease expires.
    async fn rename_batch(&self) -> Result<bool, Status> {
        let now = wall_time();
        let leased = self.players.lease_renames(now, SECOND_PASS_AFTER).await?;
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

/// Pauses whenever the step fails or finds nothing to do.
async fn repeat<F: Future<Output = Result<bool, E>>, E>(step: impl Fn() -> F) {
    loop {
        if !step().await.unwrap_or(false) {
            sleep(POLL_INTERVAL).await;
        }
    }
}
