//! The list of players whose tokens the gateways must refuse.
//!
//! It has a row for each player who has been revoked, suspended or deleted. Its numbers are drawn
//! under the lock on players, so they become visible in order.

use noughts_base::wall_time;
use noughts_proto::PlayerId;
use noughts_service::{Claims, Standing, storage::Result};
use noughts_store::{Transaction, sql};

use super::{record::PlayerRecord, store::PlayerStore};

/// A guest who deleted themselves, or was unused, leaves the list after this many later changes. Their token is still
/// refused wherever a player is looked up, and their rooms have closed.
const CHANGES_PER_DELETION_KEPT: i64 = 100_000;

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
    // The generation is the time, since after a restore a counter could repeat one that tokens still carry.
    let seconds = (wall_time().0 / 1_000_000) as u32;
    let (id, generation) = (record.player.id, seconds.max(record.standing.generation + 1));
    let update = "UPDATE players SET generation = $2, sign_out_digest = NULL WHERE id = $1";
    transaction.run(sql!(update, id.as_str(), generation)).await?;
    transaction.run(sql!("DELETE FROM device_codes WHERE player_id = $1", id.as_str())).await?;
    list(transaction, id, Standing { generation, ..record.standing }).await?;
    Ok(Claims::non_expiring(id, generation))
}

impl PlayerStore {
    pub(crate) async fn commit_revocation(&self, transaction: Transaction) -> Result<()> {
        transaction.commit().await?;
        self.revoked.send_replace(());
        Ok(())
    }

    /// Whether the list still shows that a player has been deleted, by their id or by the digest of
    /// their external id.
    pub(crate) async fn was_deleted(
        &self,
        player: Option<PlayerId>,
        external_digest: Option<&[u8]>,
    ) -> Result<bool> {
        let select = "SELECT 1 FROM revocations WHERE generation = $3 AND (player_id = $1 OR external_digest = $2) LIMIT 1";
        let player = player.as_ref().map(PlayerId::as_str);
        let select = sql!(select, player, external_digest, Standing::DELETED.generation);
        Ok(!self.database.read(select).await?.is_empty())
    }

    /// The oldest changes that the notifier has yet to act on, each with its number and player.
    pub(crate) async fn pushes_to_end(&self) -> Result<Vec<(i64, String, Standing)>> {
        let select = "SELECT number, player_id, generation, suspended_until FROM revocations
            WHERE ends_pushes = 1 ORDER BY number LIMIT 1000";
        let change = |(number, player, generation, suspended_until): (_, _, i64, _)| {
            (number, player, Standing { generation: generation as u32, suspended_until })
        };
        Ok(self.database.read(sql!(select)).await?.all()?.into_iter().map(change).collect())
    }

    pub(crate) async fn note_pushes_ended(&self, number: i64) -> Result<()> {
        let update = sql!("UPDATE revocations SET ends_pushes = 0 WHERE number = $1", number);
        Ok(self.database.write(update).await.map(drop)?)
    }
}
