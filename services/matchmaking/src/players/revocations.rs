//! Revokes tokens, and tells the gateways which to refuse.
//!
//! The list has a row for each player who has been revoked, suspended or deleted. Its numbers are drawn
//! under the lock on players, so they become visible in order.

use std::time::Duration;

use futures_util::stream;
use noughts_base::{Time, wall_time};
use noughts_proto::{
    PlayerId,
    internal::v1::{Revocation, WatchRevocationsResponse},
};
use noughts_service::{Claims, Standing, storage::Result};
use noughts_store::{Transaction, sql};
use ring::digest::{SHA256, digest};
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};
use tonic::{Status, codegen::BoxStream};

use super::{
    record::{PlayerRecord, PlayerRef},
    store::PlayerStore,
};

/// A guest who deleted themselves, or was unused, leaves the list after this many later changes. Their token is still
/// refused wherever a player is looked up, and their rooms have closed.
const CHANGES_PER_DELETION_KEPT: i64 = 100_000;
const PAGE_SIZE: usize = 5000;
/// How soon a change by another replica is sent.
const POLL_INTERVAL: Duration = Duration::from_millis(400);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);
const STREAM_LIFETIME: Duration = Duration::from_hours(1);
const SIGN_OUT_RETRY_TIME: Duration = Duration::from_mins(10);

/// Puts a player's standing in the list. Commit with [`PlayerStore::commit_revocation`].
pub(crate) async fn list(
    transaction: &mut Transaction,
    player: PlayerId,
    Standing { generation, suspended_until }: Standing,
) -> Result<()> {
    let upsert = "INSERT INTO revocations (player_id, number, generation, suspended_until, ends_pushes)
        VALUES ($1, (SELECT coalesce(max(number), 0) + 1 FROM revocations), $2, $3, 1)
        ON CONFLICT (player_id) DO UPDATE SET number = excluded.number, generation = $2, suspended_until = $3, ends_pushes = 1";
    let upsert = sql!(upsert, player.as_str(), generation, suspended_until);
    Ok(transaction.run(upsert).await.map(drop)?)
}

/// As [`list`]. The player's erasure ends their pushes.
pub(crate) async fn list_deletion(
    transaction: &mut Transaction,
    player: PlayerId,
    external_digest: Option<&[u8]>,
    by_operator: bool,
) -> Result<()> {
    list(transaction, player, Standing::DELETED).await?;
    let is_prunable = !by_operator && external_digest.is_none();
    let update = "UPDATE revocations SET external_digest = $2, prunable = $3, ends_pushes = 0
        WHERE player_id = $1 RETURNING number";
    let update = sql!(update, player.as_str(), external_digest, is_prunable);
    let number: i64 = transaction.run(update).await?.one()?;
    let prune = "DELETE FROM revocations WHERE prunable = 1 AND number < $1";
    Ok(transaction.run(sql!(prune, number - CHANGES_PER_DELETION_KEPT)).await.map(drop)?)
}

/// Revokes all of a player's tokens and their device code, and returns the claims of a new token.
pub(crate) async fn revoke(transaction: &mut Transaction, record: &PlayerRecord) -> Result<Claims> {
    // A mere count would, after a restore from a backup, reach generations that are still out there.
    let seconds = (wall_time().0 / 1_000_000) as u32;
    let (id, generation) = (record.player.id, seconds.max(record.standing.generation + 1));
    let update = "UPDATE players SET generation = $2, sign_out_digest = NULL WHERE id = $1";
    transaction.run(sql!(update, id.as_str(), generation)).await?;
    transaction.run(sql!("DELETE FROM device_codes WHERE player_id = $1", id.as_str())).await?;
    list(transaction, id, Standing { generation, ..record.standing }).await?;
    Ok(Claims::lasting(id, generation))
}

impl PlayerStore {
    pub(crate) async fn commit_revocation(&self, transaction: Transaction) -> Result<()> {
        transaction.commit().await?;
        self.revoked.send_replace(());
        Ok(())
    }

    /// Revokes the caller's tokens, and returns the claims of their new one. A guest whose reply was
    /// lost has only the old token, so that works again with the same request id.
    pub(crate) async fn sign_out(
        &self,
        caller: Claims,
        request_id: &str,
    ) -> Result<Claims, Status> {
        let request = format!("{}.{request_id}", caller.generation);
        let request = (!request_id.is_empty()).then(|| digest(&SHA256, request.as_bytes()));
        let request = request.as_ref().map(AsRef::as_ref);
        let _queued = self.database.low_priority().await;
        let mut transaction = self.begin().await?;
        let found = PlayerRecord::load(&mut transaction, PlayerRef::Id(caller.player)).await?;
        if let Some(record) = &found
            && is_repeat(&mut transaction, caller, request).await?
        {
            return record.new_claims();
        }
        let claims = revoke(&mut transaction, &PlayerRecord::of_caller(found, caller)?).await?;
        note_sign_out(&mut transaction, caller.player, request).await?;
        self.commit_revocation(transaction).await?;
        Ok(claims)
    }

    /// Whether the list still shows that a player has been deleted, by their id or by the digest of
    /// their external id.
    pub(crate) async fn was_deleted(
        &self,
        player: Option<PlayerId>,
        external_digest: Option<&[u8]>,
    ) -> Result<bool> {
        let select = "SELECT 1 FROM revocations WHERE generation = 4294967295 AND (player_id = $1 OR external_digest = $2) LIMIT 1";
        let select = sql!(select, player.as_ref().map(PlayerId::as_str), external_digest);
        Ok(!self.database.read(select).await?.is_empty())
    }

    /// The oldest change that the notifier has yet to act on, with its number.
    pub(crate) async fn next_to_end_pushes(&self) -> Result<Option<(i64, String, Standing)>> {
        let select = "SELECT number, player_id, generation, suspended_until FROM revocations
            WHERE ends_pushes = 1 ORDER BY number LIMIT 1";
        let row = self.database.read(sql!(select)).await?.first::<(_, _, i64, _)>()?;
        Ok(row.map(|(number, player, generation, suspended_until)| {
            (number, player, Standing { generation: generation as u32, suspended_until })
        }))
    }

    pub(crate) async fn note_pushes_ended(&self, number: i64) -> Result<()> {
        let update = sql!("UPDATE revocations SET ends_pushes = 0 WHERE number = $1", number);
        Ok(self.database.write(update).await.map(drop)?)
    }

    pub(crate) fn watch_revocations(&self) -> BoxStream<WatchRevocationsResponse> {
        let watcher = Watcher {
            store: self.clone(),
            revoked: self.revoked.subscribe(),
            end: Instant::now() + STREAM_LIFETIME,
            last_number: None,
            has_sent_list: false,
        };
        Box::pin(stream::try_unfold(watcher, async |mut watcher| {
            Ok(watcher.next().await?.map(|message| (message, watcher)))
        }))
    }
}

async fn is_repeat(
    transaction: &mut Transaction,
    caller: Claims,
    request: Option<&[u8]>,
) -> Result<bool> {
    let select =
        "SELECT 1 FROM players WHERE id = $1 AND sign_out_digest = $2 AND sign_out_time > $3";
    let select = sql!(select, caller.player.as_str(), request, wall_time() - SIGN_OUT_RETRY_TIME);
    Ok(!transaction.run(select).await?.is_empty())
}

async fn note_sign_out(
    transaction: &mut Transaction,
    player: PlayerId,
    request: Option<&[u8]>,
) -> Result<()> {
    let update = "UPDATE players SET sign_out_digest = $2, sign_out_time = $3 WHERE id = $1";
    Ok(transaction.run(sql!(update, player.as_str(), request, wall_time())).await.map(drop)?)
}

/// One gateway's stream.
struct Watcher {
    store: PlayerStore,
    revoked: watch::Receiver<()>,
    end: Instant,
    /// `None` before the first message.
    last_number: Option<i64>,
    has_sent_list: bool,
}

impl Watcher {
    async fn next(&mut self) -> Result<Option<WatchRevocationsResponse>> {
        let heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
        while Instant::now() < self.end {
            let (starts_list, revocations) = (self.last_number.is_none(), self.read().await?);
            let ends_list = !self.has_sent_list && revocations.len() < PAGE_SIZE;
            self.has_sent_list |= ends_list;
            if ends_list || !revocations.is_empty() || Instant::now() >= heartbeat {
                return Ok(Some(WatchRevocationsResponse { revocations, starts_list, ends_list }));
            }
            let _ = timeout(POLL_INTERVAL, self.revoked.changed()).await;
        }
        Ok(None)
    }

    async fn read(&mut self) -> Result<Vec<Revocation>> {
        let last_number = self.last_number.get_or_insert(0);
        let select = "SELECT number, player_id, generation, suspended_until FROM revocations
            WHERE number > $1 ORDER BY number LIMIT $2";
        let rows = self.store.database.read(sql!(select, *last_number, PAGE_SIZE as i64)).await?;
        let revocation = |(number, player_id, generation, until): (_, _, i64, Time)| {
            *last_number = number;
            Revocation { player_id, generation: generation as u32, suspended_until: until.0 }
        };
        Ok(rows.all()?.into_iter().map(revocation).collect())
    }
}
