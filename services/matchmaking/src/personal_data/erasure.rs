//! Deletes players, and then has every service erase their data, however long one is down.

use std::{future::ready, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use noughts_base::{Time, wall_time};
use noughts_proto::{
    PlayerId,
    internal::v1::{
        DeletedPlayer, ForgetPlayerRequest, ForgetSubscribersRequest, Post, QueuePostsRequest,
        post::Kind, seating_service_client::SeatingServiceClient,
        subscriber_service_client::SubscriberServiceClient,
    },
    v1::{ActionKind, ErrorReason},
};
use noughts_service::{Claims, Deployment, Link, Secrets, storage};
use noughts_store::{BackupLock, Transaction};
use ring::hmac::Tag;
use tokio::{sync::Notify, time::timeout};
use tonic::Status;

use super::store::{DeletionStore, Erasure, delete_players};
use crate::{
    jobs::SECOND_PASS_AFTER,
    moderation::Change,
    players::{PlayerRecord, PlayerRef, PlayerStore, revocations},
    queue::QueueStore,
};

const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MAX_CONCURRENT_ERASURES: usize = 8;

pub(crate) struct Eraser {
    store: DeletionStore,
    players: PlayerStore,
    searches: QueueStore,
    rooms: SeatingServiceClient<Link>,
    notifier: Option<SubscriberServiceClient<Link>>,
    posts_deletions: bool,
    secrets: Secrets,
    backups: BackupLock,
    deletions: Notify,
}

impl Eraser {
    pub(crate) fn new(
        deployment: &Deployment,
        players: PlayerStore,
        rooms: Link,
        notifier: Option<Link>,
        backups: BackupLock,
    ) -> Self {
        Self {
            store: DeletionStore(players.database.clone()),
            searches: QueueStore(players.database.clone()),
            players,
            rooms: SeatingServiceClient::new(rooms),
            notifier: notifier.map(SubscriberServiceClient::new),
            posts_deletions: deployment.settings.webhook_results,
            secrets: deployment.secrets.clone(),
            backups,
            deletions: Notify::new(),
        }
    }

    /// Does nothing if the caller has been deleted already.
    pub(crate) async fn delete_caller(&self, caller: Claims) -> Result<(), Status> {
        let queued = self.players.database.low_priority().await;
        let mut transaction = self.players.begin().await?;
        let found = PlayerRecord::load(&mut transaction, PlayerRef::Id(caller.player)).await?;
        if found.is_some() {
            self.delete(&mut transaction, &PlayerRecord::of_caller(found, caller)?, false).await?;
            self.players.commit_revocation(transaction).await?;
            drop(queued);
            self.start_erasing(caller.player).await;
        }
        Ok(())
    }

    /// False if they have been deleted already.
    pub(crate) async fn delete_as_moderator(
        &self,
        who: PlayerRef<'_>,
        actor: &str,
    ) -> Result<bool, Status> {
        let mut change =
            match Change::begin(&self.players, who, actor, ActionKind::DeletePlayer).await {
                Err(status) if ErrorReason::of(&status) == Some(ErrorReason::PlayerNotFound) => {
                    return if self.was_deleted(who).await? { Ok(false) } else { Err(status) };
                }
                change => change?,
            };
        let player = change.record.player.id;
        self.delete(&mut change.transaction, &change.record, true).await?;
        change.commit().await?;
        self.start_erasing(player).await;
        Ok(true)
    }

    async fn delete(
        &self,
        transaction: &mut Transaction,
        record: &PlayerRecord,
        by_operator: bool,
    ) -> storage::Result<()> {
        let (id, digest) =
            (record.player.id, record.external_id.as_deref().map(|it| self.digest(it)));
        delete_players(transaction, &[id], Time::MAX, by_operator).await?;
        revocations::list_deletion(transaction, id, digest.as_ref().map(Tag::as_ref), by_operator)
            .await
    }

    async fn was_deleted(&self, who: PlayerRef<'_>) -> storage::Result<bool> {
        match who {
            PlayerRef::Id(id) => self.players.was_deleted(Some(id), None).await,
            PlayerRef::External(id) => {
                self.players.was_deleted(None, Some(self.digest(id).as_ref())).await
            }
        }
    }

    fn digest(&self, external_id: &str) -> Tag {
        self.secrets.digest("noughts deleted external id", external_id)
    }

    async fn start_erasing(&self, player: PlayerId) {
        self.deletions.notify_one();
        // Unrank now, so that the leaderboard never has a gap. If this fails, the erasure does it.
        let _ = self.store.unrank(&[player]).await;
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(self: Arc<Self>) {
        loop {
            if !self.erase_batch().await.unwrap_or(false) {
                let _ = timeout(POLL_INTERVAL, self.deletions.notified()).await;
            }
        }
    }

    /// False if no erasure was due. An unfinished one is retried when its lease expires.
    pub(crate) async fn erase_batch(&self) -> Result<bool, Status> {
        let now = wall_time();
        let leased = self.store.lease_erasures(now).await?;
        let players = Vec::from_iter(leased.iter().map(|erasure| erasure.player));
        if players.is_empty() {
            return Ok(false);
        }
        self.store.unrank(&players).await?;
        let paired = self.searches.end_searches(&players).await?;
        let posts = Vec::from_iter(
            leased.iter().filter(|it| self.posts_deletions && !it.is_posted).map(post),
        );
        let in_rooms = stream::iter(leased)
            .map(|Erasure { player, delete_time, by_operator, .. }| async move {
                let is_done = self.erase_in_rooms(player, by_operator).await.unwrap_or(false);
                (is_done && delete_time + SECOND_PASS_AFTER <= now).then_some(player)
            })
            .buffer_unordered(MAX_CONCURRENT_ERASURES)
            .filter_map(|done| ready(done.filter(|player| !paired.contains(player))));
        let (done, unsubscribed) =
            tokio::join!(in_rooms.collect::<Vec<_>>(), self.tell_notifier(&players, posts));
        unsubscribed?;
        // A backup may have copied the rooms before this erasure, and then needs the job too.
        if let Some(_no_backup_starts) = self.backups.try_block_backups() {
            self.store.finish_erasures(&done).await?;
        }
        Ok(true)
    }

    /// False if some room still has their name, or a game of theirs may have yet to be rated.
    async fn erase_in_rooms(&self, player: PlayerId, by_operator: bool) -> Result<bool, Status> {
        let (mut page_token, mut is_done) = (String::new(), true);
        loop {
            let request =
                ForgetPlayerRequest { player_id: player.to_string(), page_token, by_operator };
            let page = self.rooms.clone().forget_player(request).await?.into_inner();
            (page_token, is_done) = (page.next_page_token, is_done && !page.incomplete);
            if page_token.is_empty() {
                return Ok(is_done);
            }
        }
    }

    async fn tell_notifier(&self, players: &[PlayerId], posts: Vec<Post>) -> Result<(), Status> {
        let Some(mut notifier) = self.notifier.clone() else { return Ok(()) };
        let player_ids = players.iter().map(ToString::to_string).collect();
        notifier.forget_subscribers(ForgetSubscribersRequest { player_ids }).await?;
        if !posts.is_empty() {
            notifier.queue_posts(QueuePostsRequest { posts }).await?;
            self.store.mark_posted(players).await?;
        }
        Ok(())
    }
}

fn post(erasure: &Erasure) -> Post {
    let deleted = DeletedPlayer {
        player_id: erasure.player.to_string(),
        external_id: erasure.external_id.clone().unwrap_or_default(),
        delete_time: erasure.delete_time.0,
    };
    Post { kind: Some(Kind::PlayerDeleted(deleted)), trace_parent: Vec::new() }
}
