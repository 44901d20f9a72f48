//! The other ways to a player than their token: a device code, and an account.

use std::sync::Arc;

use noughts_proto::{DeviceCode, PlayerId, v1::Account};
use noughts_store::{StoreError, read, row, uninterrupted};
use ring::digest::{Digest, SHA256};

use super::{Store, player_id};
use crate::clock::{self, Time};

impl Store {
    pub(crate) async fn keep_code(
        self: Arc<Self>,
        player: PlayerId,
        code: DeviceCode,
        expire_time: Time,
    ) -> Result<(), StoreError> {
        uninterrupted(async move {
            let _turn = self.database.low_priority().await;
            let mut writer = self.database.writer().await?;
            let mut transaction = writer.take_turn("players").await?;
            let sql = "DELETE FROM device_codes WHERE player_id = $1 OR expire_time < $2";
            transaction.execute(sql, row![player.as_str(), clock::now()]).await?;
            let sql =
                "INSERT INTO device_codes (player_id, digest, expire_time) VALUES ($1, $2, $3)";
            transaction
                .execute(sql, row![player.as_str(), digest(code).as_ref(), expire_time])
                .await?;
            transaction.commit().await
        })
        .await
    }

    pub(crate) async fn spend_code(
        self: Arc<Self>,
        code: DeviceCode,
    ) -> Result<Option<PlayerId>, StoreError> {
        let digest = digest(code);
        // A read first, so that wrong guesses hold up no write.
        let found = read!(self.database, "SELECT device_codes", |db| {
            sqlx::query_as::<_, ()>("SELECT 1 FROM device_codes WHERE digest = $1")
                .bind(digest.as_ref())
                .fetch_optional(db)
        })?;
        if found.is_none() {
            return Ok(None);
        }
        uninterrupted(async move {
            let mut writer = self.database.writer().await?;
            let mut transaction = writer.take_turn("players").await?;
            let sql = "DELETE FROM device_codes WHERE digest = $1 AND expire_time > $2 RETURNING player_id";
            let spent: Vec<(String,)> = transaction.fetch(sql, row![digest.as_ref(), clock::now()]).await?;
            transaction.commit().await?;
            spent.first().map(|(id,)| player_id(id)).transpose()
        })
        .await
    }

    /// The account's player. At its first sign-in that is the caller if they are a guest, or else a new one.
    pub(crate) async fn sign_in(
        self: Arc<Self>,
        account: Account,
        caller: Option<PlayerId>,
    ) -> Result<PlayerId, StoreError> {
        uninterrupted(async move {
            let (issuer, subject) = (&*account.issuer, &*account.subject);
            let mut writer = self.database.writer().await?;
            let mut transaction = writer.take_turn("players").await?;
            let sql = "SELECT player_id FROM accounts WHERE issuer = $1 AND subject = $2";
            if let [(known,)] = &transaction.fetch::<(String,)>(sql, row![issuer, subject]).await?[..] {
                return player_id(known);
            }
            let sql = "SELECT 1 FROM players WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM accounts WHERE player_id = id)";
            let guests = transaction.fetch::<()>(sql, row![caller.as_ref().map_or("", PlayerId::as_str)]).await?;
            let player = caller.filter(|_| !guests.is_empty()).unwrap_or_else(PlayerId::random);
            let sql = "INSERT INTO players (id, create_time, seen_time) VALUES ($1, $2, $2) ON CONFLICT DO NOTHING";
            transaction.execute(sql, row![player.as_str(), clock::now()]).await?;
            let sql = "INSERT INTO accounts (player_id, issuer, subject) VALUES ($1, $2, $3)";
            transaction.execute(sql, row![player.as_str(), issuer, subject]).await?;
            transaction.commit().await.map(|()| player)
        })
        .await
    }
}

fn digest(code: DeviceCode) -> Digest {
    ring::digest::digest(&SHA256, code.to_string().as_bytes())
}
