//! The stored jobs that put a player's new name in their seats.

use noughts_base::{Time, wall_time};
use noughts_service::storage::{Result, player_id};
use noughts_store::{Transaction, sql};

use super::{record::Player, store::PlayerStore, writes::PLAYERS_LOCK};
use crate::jobs::{JobTable, job_table};

const RENAMES: JobTable = job_table!(
    "renames",
    lock = PLAYERS_LOCK,
    returning = "player_id, name, name_locked, rename_time"
);

pub(crate) struct Rename {
    /// With the name to put there.
    pub player: Player,
    pub time: Time,
}

/// Replaces any earlier job for the player.
pub(crate) async fn queue(transaction: &mut Transaction, player: &Player) -> Result<()> {
    let upsert = "INSERT INTO renames VALUES ($1, $2, $3, $4, $4)
        ON CONFLICT (player_id) DO UPDATE SET name = $2, name_locked = $3, rename_time = $4, due_time = $4";
    let upsert = sql!(
        upsert,
        player.id.as_str(),
        player.name_or_alias(),
        player.is_name_locked,
        wall_time()
    );
    Ok(transaction.run(upsert).await.map(drop)?)
}

impl PlayerStore {
    pub(crate) async fn lease_renames(&self, now: Time) -> Result<Vec<Rename>> {
        let leased = RENAMES.lease(&self.database, now).await?;
        let rename = |(id, name, locked, time): (String, _, i64, _)| {
            Ok(Rename {
                player: Player { id: player_id(&id)?, name, is_name_locked: locked == 1 },
                time,
            })
        };
        leased.into_iter().map(rename).collect()
    }

    /// A later job for the same player stays.
    pub(crate) async fn finish_rename(&self, Rename { player, time }: &Rename) -> Result<()> {
        let delete = "DELETE FROM renames WHERE player_id = $1 AND rename_time = $2";
        Ok(self.database.write(sql!(delete, player.id.as_str(), time)).await.map(drop)?)
    }
}
