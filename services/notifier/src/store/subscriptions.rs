//! Push subscriptions, and the key that signs pushes.

use std::time::Duration;

use noughts_base::wall_time;
use noughts_proto::PlayerId;
use noughts_service::{Claims, storage::Result};
use noughts_store::{Statement, row, sql};
use url::Url;
use web_push_native::p256::PublicKey;

use super::Store;

const SUBSCRIPTIONS_LOCK: &str = "subscriptions";
const MAX_SUBSCRIPTIONS: i64 = 10;
/// How long a deleted player's token is kept from subscribing again.
const DELETION_REMEMBERED_FOR: Duration = Duration::from_hours(30 * 24);

/// The keys that a push to one subscription is encrypted with.
pub(crate) struct Keys {
    pub p256dh: PublicKey,
    pub auth: [u8; 16],
}

impl Keys {
    pub(crate) fn new(p256dh: &[u8], auth: &[u8]) -> Option<Self> {
        Some(Self { p256dh: PublicKey::from_sec1_bytes(p256dh).ok()?, auth: auth.try_into().ok()? })
    }
}

impl Store {
    /// Stores `new` unless a key is stored already, so the first replica's key is everyone's.
    pub(crate) async fn push_key_or(&self, new: &[u8]) -> Result<Vec<u8>> {
        let insert =
            sql!("INSERT INTO push_key (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING", new);
        self.0.traced("INSERT push_key", self.0.write(insert)).await?;
        Ok(self.0.read(sql!("SELECT secret FROM push_key")).await?.one()?)
    }

    /// False if the player has been deleted.
    pub(crate) async fn subscribe(
        &self,
        Claims { player, generation, .. }: Claims,
        endpoint: Url,
        keys: Keys,
        language: &str,
    ) -> Result<bool> {
        let _queued = self.0.low_priority().await;
        let mut transaction = self.0.transaction(&[SUBSCRIPTIONS_LOCK]).await?;
        let player = player.as_str();
        let deleted = sql!("SELECT 1 FROM forgotten WHERE player_id = $1", player);
        if !transaction.run(deleted).await?.is_empty() {
            return Ok(false);
        }
        let upsert = "INSERT INTO subscriptions (endpoint, player_id, receiver, p256dh, auth, subscribe_time, language, generation)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
            ON CONFLICT (endpoint) DO UPDATE SET player_id = excluded.player_id, language = excluded.language,
                p256dh = excluded.p256dh, auth = excluded.auth, subscribe_time = excluded.subscribe_time, generation = $8";
        let receiver = endpoint.origin().ascii_serialization();
        let p256dh = keys.p256dh.to_sec1_bytes();
        let upsert = sql!(
            upsert,
            endpoint.as_str(),
            player,
            receiver,
            *p256dh,
            keys.auth[..],
            wall_time(),
            language,
            generation
        );
        transaction.run(upsert).await?;
        let drop_the_oldest = "DELETE FROM subscriptions WHERE player_id = $1 AND endpoint NOT IN
            (SELECT endpoint FROM subscriptions WHERE player_id = $1 ORDER BY subscribe_time DESC LIMIT $2)";
        transaction.run(sql!(drop_the_oldest, player, MAX_SUBSCRIPTIONS)).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub(crate) async fn unsubscribe(&self, player: PlayerId, endpoint: &Url) -> Result<()> {
        let _queued = self.0.low_priority().await;
        let delete = "DELETE FROM subscriptions WHERE endpoint = $1 AND player_id = $2";
        let deleting = self.0.write(sql!(delete, endpoint.as_str(), player.as_str()));
        Ok(self.0.traced("DELETE subscriptions", deleting).await.map(drop)?)
    }

    pub(crate) async fn unsubscribe_before(&self, player: &str, generation: u32) -> Result<()> {
        let delete = "DELETE FROM subscriptions WHERE player_id = $1 AND generation < $2";
        Ok(self.0.write(sql!(delete, player, generation)).await.map(drop)?)
    }

    /// A player's endpoints, each with when it was subscribed and its language.
    pub(crate) async fn endpoints_of(&self, player: &str) -> Result<Vec<(String, i64, String)>> {
        let select =
            "SELECT endpoint, subscribe_time, language FROM subscriptions WHERE player_id = $1";
        Ok(self.0.read(sql!(select, player)).await?.all()?)
    }

    /// Also records the players as deleted, so that their tokens cannot subscribe again.
    pub(crate) async fn delete_subscriptions(&self, players: &[String]) -> Result<()> {
        let now = wall_time();
        let mut transaction = self.0.transaction(&[SUBSCRIPTIONS_LOCK]).await?;
        let expire =
            sql!("DELETE FROM forgotten WHERE forget_time < $1", now - DELETION_REMEMBERED_FOR);
        transaction.run(expire).await?;
        let insert = "INSERT INTO forgotten (player_id, forget_time) {rows} ON CONFLICT DO NOTHING";
        let rows = players.iter().map(|id| row![id, now]);
        transaction.run(Statement::with_rows(insert, rows)).await?;
        let delete = "DELETE FROM subscriptions WHERE player_id IN ({rows})";
        transaction.run(Statement::with_rows(delete, players.iter().map(|id| row![id]))).await?;
        Ok(transaction.commit().await?)
    }
}
