//! A player's credentials other than their token: a device code, and an account.

use noughts_base::{Time, wall_time};
use noughts_proto::{DeviceCode, PlayerId, v1::Account};
use noughts_service::storage::{Result, player_id};
use noughts_store::sql;
use ring::digest::SHA256;

use super::{store::PlayerStore, writes::PLAYERS_LOCK};

impl PlayerStore {
    /// Replaces the player's earlier code.
    pub(crate) async fn store_code(
        &self,
        player: PlayerId,
        code: DeviceCode,
        expire_time: Time,
    ) -> Result<()> {
        let _queued = self.database.low_priority().await;
        let mut transaction = self.database.transaction(&[PLAYERS_LOCK]).await?;
        let delete = "DELETE FROM device_codes WHERE player_id = $1 OR expire_time < $2";
        transaction.run(sql!(delete, player.as_str(), wall_time())).await?;
        let insert =
            "INSERT INTO device_codes (player_id, digest, expire_time) VALUES ($1, $2, $3)";
        transaction.run(sql!(insert, player.as_str(), digest(code, ""), expire_time)).await?;
        Ok(transaction.commit().await?)
    }

    /// Uses a code up, and gives its player. With a request id, the code then works only with that.
    pub(crate) async fn redeem_code(
        &self,
        code: DeviceCode,
        request_id: &str,
    ) -> Result<Option<PlayerId>> {
        let (unused, used) = (digest(code, ""), digest(code, request_id));
        // A read comes first, so that wrong guesses hold up no write.
        let select = sql!("SELECT 1 FROM device_codes WHERE digest IN ($1, $2)", unused, used);
        if self.database.read(select).await?.is_empty() {
            return Ok(None);
        }
        let spend = if request_id.is_empty() {
            "DELETE FROM device_codes WHERE digest IN ($1, $2) AND expire_time > $3 RETURNING player_id"
        } else {
            "UPDATE device_codes SET digest = $2, used = 1 WHERE digest IN ($1, $2) AND expire_time > $3 RETURNING player_id"
        };
        let spent = self.database.write(sql!(spend, unused, used, wall_time())).await?;
        spent.first::<String>()?.as_deref().map(player_id).transpose()
    }

    pub(crate) async fn unused_code_expiry(&self, player: PlayerId) -> Result<Option<Time>> {
        let select = "SELECT expire_time FROM device_codes WHERE player_id = $1 AND used = 0 AND expire_time > $2";
        Ok(self.database.read(sql!(select, player.as_str(), wall_time())).await?.first()?)
    }

    /// The account's player. At the first sign-in that is the caller if a guest, or else a new one.
    pub(crate) async fn sign_in(
        &self,
        Account { issuer, subject }: Account,
        caller: Option<PlayerId>,
    ) -> Result<PlayerId> {
        let mut transaction = self.database.transaction(&[PLAYERS_LOCK]).await?;
        let select = "SELECT player_id FROM accounts WHERE issuer = $1 AND subject = $2";
        let known: Option<String> =
            transaction.run(sql!(select, issuer, subject)).await?.first()?;
        if let Some(known) = known {
            return player_id(&known);
        }
        let select = "SELECT 1 FROM players WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM accounts WHERE player_id = id)";
        let is_a_guest =
            !transaction.run(sql!(select, caller.as_ref().map(PlayerId::as_str))).await?.is_empty();
        let player = caller.filter(|_| is_a_guest).unwrap_or_else(PlayerId::random);
        let insert = "INSERT INTO players (id, create_time, seen_time) VALUES ($1, $2, $2) ON CONFLICT DO NOTHING";
        transaction.run(sql!(insert, player.as_str(), wall_time())).await?;
        let insert = "INSERT INTO accounts (player_id, issuer, subject) VALUES ($1, $2, $3)";
        transaction.run(sql!(insert, player.as_str(), issuer, subject)).await?;
        transaction.commit().await?;
        Ok(player)
    }
}

fn digest(code: DeviceCode, request_id: &str) -> Vec<u8> {
    ring::digest::digest(&SHA256, format!("{code}{request_id}").as_bytes()).as_ref().into()
}
