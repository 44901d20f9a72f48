//! A player's credentials other than their token: a device code, and an account.

use std::time::Duration;

use noughts_base::{Time, wall_time};
use noughts_proto::{DeviceCode, PlayerId, v1::Account};
use noughts_service::{
    Claims,
    storage::{Result, StorageError, player_id},
};
use noughts_store::{Transaction, sql};
use ring::digest::SHA256;
use tonic::Status;

use super::{
    record::{PlayerRecord, PlayerRef, player_not_found},
    store::PlayerStore,
};

const DEVICE_CODE_LIFETIME: Duration = Duration::from_mins(10);

/// Replaces the player's earlier code, and returns when the new one expires.
pub(crate) async fn replace_code(
    transaction: &mut Transaction,
    player: PlayerId,
    code: DeviceCode,
) -> Result<Time> {
    let delete = "DELETE FROM device_codes WHERE player_id = $1 OR expire_time < $2";
    transaction.run(sql!(delete, player.as_str(), wall_time())).await?;
    let insert = "INSERT INTO device_codes (player_id, digest, expire_time) VALUES ($1, $2, $3)";
    let expire_time = wall_time() + DEVICE_CODE_LIFETIME;
    transaction.run(sql!(insert, player.as_str(), digest(code, ""), expire_time)).await?;
    Ok(expire_time)
}

impl PlayerStore {
    /// The caller is checked inside the transaction, or a token that is being revoked could leave a
    /// code behind.
    pub(crate) async fn store_code(
        &self,
        caller: Claims,
        code: DeviceCode,
    ) -> Result<Time, Status> {
        let _queued = self.database.low_priority().await;
        let mut transaction = self.begin().await?;
        PlayerRecord::of_caller(
            PlayerRecord::load(&mut transaction, PlayerRef::Id(caller.player)).await?,
            caller,
        )?;
        let expire_time = replace_code(&mut transaction, caller.player, code).await?;
        transaction.commit().await.map_err(StorageError::from)?;
        Ok(expire_time)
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

    /// When the player's code stops or stopped working, whether or not it has been used.
    pub(crate) async fn code_expiry(&self, player: PlayerId) -> Result<Option<Time>> {
        let select = "SELECT expire_time FROM device_codes WHERE player_id = $1";
        Ok(self.database.read(sql!(select, player.as_str())).await?.first()?)
    }

    /// The account's player. At the first sign-in that is the caller if they have no account, or else
    /// a new player if `may_create`.
    pub(crate) async fn sign_in(
        &self,
        account: Account,
        caller: Option<Claims>,
        may_create: bool,
    ) -> Result<PlayerId, Status> {
        let mut transaction = self.begin().await?;
        let mut guest = None;
        if let Some(claims) = caller {
            let found = PlayerRecord::load(&mut transaction, PlayerRef::Id(claims.player)).await?;
            guest =
                PlayerRecord::of_caller(found, claims)?.account.is_none().then_some(claims.player);
        }
        if let Some(known) = owner_of(&mut transaction, &account).await? {
            return Ok(known);
        }
        let player = guest.or(may_create.then(PlayerId::random)).ok_or_else(player_not_found)?;
        insert_if_new(&mut transaction, player).await?;
        link_account(&mut transaction, player, &account).await?;
        transaction.commit().await.map_err(StorageError::from)?;
        Ok(player)
    }
}

pub(super) async fn insert_if_new(transaction: &mut Transaction, player: PlayerId) -> Result<()> {
    let insert = "INSERT INTO players (id, create_time, seen_time) VALUES ($1, $2, $2) ON CONFLICT DO NOTHING";
    Ok(transaction.run(sql!(insert, player.as_str(), wall_time())).await.map(drop)?)
}

pub(super) async fn owner_of(
    transaction: &mut Transaction,
    account: &Account,
) -> Result<Option<PlayerId>> {
    let select = "SELECT player_id FROM accounts WHERE issuer = $1 AND subject = $2";
    let found = transaction.run(sql!(select, account.issuer, account.subject)).await?;
    found.first::<String>()?.as_deref().map(player_id).transpose()
}

pub(super) async fn link_account(
    transaction: &mut Transaction,
    player: PlayerId,
    account: &Account,
) -> Result<()> {
    let upsert = "INSERT INTO accounts (player_id, issuer, subject) VALUES ($1, $2, $3)
        ON CONFLICT (player_id) DO UPDATE SET issuer = $2, subject = $3";
    Ok(transaction
        .run(sql!(upsert, player.as_str(), account.issuer, account.subject))
        .await
        .map(drop)?)
}

fn digest(code: DeviceCode, request_id: &str) -> Vec<u8> {
    ring::digest::digest(&SHA256, format!("{code}{request_id}").as_bytes()).as_ref().into()
}
