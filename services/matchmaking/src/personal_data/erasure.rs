//! Deletes players, and then has every service erase their data, however long one is down.

use std::{future::ready, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use noughts_base::{Time, wall_time};
use noughts_proto::{
    PlayerId,
    internal::v1::{
        ForgetPlayerRequest, ForgetSubscribersRequest,
        seating_service_client::SeatingServiceClient,
        subscriber_service_client::SubscriberServiceClient,
    },
};
use noughts_service::Link;
use noughts_store::Database;
use tokio::{sync::Notify, time::timeout};
use tonic::Status;

use super::store::{DeletionStore, Erasure};
use crate::{queue::QueueStore, ratings::RatingStore};

/// A call that found the player just before their deletion can still seat them. So an erasure runs
/// at once, and again when no such call can be left.
const SECOND_PASS_AFTER: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MAX_CONCURRENT_ERASURES: usize = 8;

pub(crate) struct Eraser {
    store: DeletionStore,
    ratings: RatingStore,
    searches: QueueStore,
    rooms: SeatingServiceClient<Link>,
    notifier: Option<SubscriberServiceClient<Link>>,
    deletions: Notify,
}

impl Eraser {
    pub(crate) fn new(database: Database, rooms: Link, notifier: Option<Link>) -> Self {
        Self {
            ratings: RatingStore(database.clone()),
            searches: QueueStore(database.clone()),
            store: DeletionStore(database),
            rooms: SeatingServiceClient::new(rooms),
            notifier: notifier.map(SubscriberServiceClient::new),
            deletions: Notify::new(),
        }
    }

    /// False if there is no such player.
    pub(crate) async fn delete(&self, player: PlayerId, by_operator: bool) -> Result<bool, Status> {
        let deleted = self.store.delete_players(&[player], Time::MAX, by_operator).await?;
        self.deletions.notify_one();
        // Unrank now, so that the leaderboard never has a gap. If this fails, the erasure does it.
        let _ = self.ratings.unrank(&[player]).await;
        Ok(deleted > 0)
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
        let leased = self.store.lease_erasures(now, now + SECOND_PASS_AFTER).await?;
        let players = Vec::from_iter(leased.iter().map(|erasure| erasure.player));
        if players.is_empty() {
            return Ok(false);
        }
        self.ratings.unrank(&players).await?;
        let paired = self.searches.end_searches(&players).await?;
        let in_rooms = stream::iter(leased)
            .map(|Erasure { player, delete_time, by_operator }| async move {
                let is_done = self.erase_in_rooms(player, by_operator).await.unwrap_or(false);
                (is_done && delete_time + SECOND_PASS_AFTER <= now).then_some(player)
            })
            .buffer_unordered(MAX_CONCURRENT_ERASURES)
            .filter_map(|done| ready(done.filter(|player| !paired.contains(player))));
        let (done, unsubscribed) =
            tokio::join!(in_rooms.collect::<Vec<_>>(), self.unsubscribe(&players));
        unsubscribed?;
        self.store.finish_erasures(&done).await?;
        Ok(true)
    }

    /// False if some room still has their name.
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

    async fn unsubscribe(&self, players: &[PlayerId]) -> Result<(), Status> {
        let Some(mut notifier) = self.notifier.clone() else { return Ok(()) };
        let player_ids = players.iter().map(ToString::to_string).collect();
        notifier.forget_subscribers(ForgetSubscribersRequest { player_ids }).await.map(drop)
    }
}
