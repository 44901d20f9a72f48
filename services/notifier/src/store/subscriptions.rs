use std::{sync::Arc, time::Duration};

use noughts_proto::PlayerId;
use noughts_service::clock::{self, micros};
use noughts_store::{StoreError, read, row, uninterrupted, write};
use url::Url;

use super::Store;
use crate::push::Keys;

const MOST_SUBSCRIPTIONS: i64 = 10;
const REMEMBERED_AS_DELETED: i64 = micros(Duration::from_hours(30 * 24));

impl Store {
    /// The first replica's key is everyone's.
    pub(crate) async fn push_key_or(&self, new: &[u8]) -> Result<Vec<u8>, StoreError> {
        write!(self.0, "INSERT push_key", |db| {
            sqlx::query("INSERT INTO push_key (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING")
                .bind(new)
                .execute(db)
        })?;
        read!(self.0, "SELECT push_key", |db| sqlx::query_scalar("SELECT secret FROM push_key")
            .fetch_one(db))
    }

    /// False if the player has been deleted.
    pub(crate) async fn subscribe(
        self: Arc<Self>,
        player: PlayerId,
        endpoint: Url,
        keys: Keys,
    ) -> Result<bool, StoreError> {
        uninterrupted(async move {
            let _turn = self.0.low_priority().await;
            let mut writer = self.0.writer().await?;
            let mut transaction = writer.take_turn("subscriptions").await?;
            let sql = "SELECT 1 FROM forgotten WHERE player_id = $1";
            if !transaction.fetch::<()>(sql, row![player.as_str()]).await?.is_empty() {
                return Ok(false);
            }
            let (receiver, p256dh) = (endpoint.origin().ascii_serialization(), keys.p256dh.to_sec1_bytes());
            let subscription = row![endpoint.as_str(), player.as_str(), &*receiver, &*p256dh, &keys.auth[..], clock::now()];
            let sql = "INSERT INTO subscriptions (endpoint, player_id, receiver, p256dh, auth, subscribe_time) {rows}
                       ON CONFLICT (endpoint) DO UPDATE SET player_id = excluded.player_id,
                       p256dh = excluded.p256dh, auth = excluded.auth, subscribe_time = excluded.subscribe_time";
            transaction.execute_rows(sql, vec![subscription]).await?;
            let sql = "DELETE FROM subscriptions WHERE player_id = $1 AND endpoint NOT IN
                       (SELECT endpoint FROM subscriptions WHERE player_id = $1 ORDER BY subscribe_time DESC LIMIT $2)";
            transaction.execute(sql, row![player.as_str(), MOST_SUBSCRIPTIONS]).await?;
            transaction.commit().await.map(|()| true)
        })
        .await
    }

    pub(crate) async fn unsubscribe(
        &self,
        player: PlayerId,
        endpoint: &Url,
    ) -> Result<(), StoreError> {
        let _turn = self.0.low_priority().await;
        write!(self.0, "DELETE subscriptions", |db| {
            sqlx::query("DELETE FROM subscriptions WHERE endpoint = $1 AND player_id = $2")
                .bind(endpoint.as_str())
                .bind(player.as_str())
                .execute(db)
        })
    }

    /// Each with when it was subscribed.
    pub(crate) async fn endpoints_of(
        &self,
        player: &str,
    ) -> Result<Vec<(String, i64)>, StoreError> {
        read!(self.0, "SELECT subscriptions", |db| {
            sqlx::query_as(
                "SELECT endpoint, subscribe_time FROM subscriptions WHERE player_id = $1",
            )
            .bind(player)
            .fetch_all(db)
        })
    }

    pub(crate) async fn forget(self: Arc<Self>, players: Vec<String>) -> Result<(), StoreError> {
        uninterrupted(async move {
            let (now, ids) = (clock::now(), || players.iter().map(|id| row![&**id]).collect());
            let mut writer = self.0.writer().await?;
            let mut transaction = writer.take_turn("subscriptions").await?;
            let sql = "DELETE FROM forgotten WHERE forget_time < $1";
            transaction.execute(sql, row![now - REMEMBERED_AS_DELETED]).await?;
            let sql =
                "INSERT INTO forgotten (player_id, forget_time) {rows} ON CONFLICT DO NOTHING";
            transaction
                .execute_rows(sql, players.iter().map(|id| row![&**id, now]).collect())
                .await?;
            transaction
                .execute_rows("DELETE FROM subscriptions WHERE player_id IN ({rows})", ids())
                .await?;
            transaction.commit().await?;

            let mut transaction = writer.take_turn("deliveries").await?;
            transaction
                .execute_rows("DELETE FROM deliveries WHERE player_id IN ({rows})", ids())
                .await?;
            transaction.commit().await.inspect(|()| self.0.request_scrub())
        })
        .await
    }
}
