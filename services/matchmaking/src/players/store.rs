use std::{collections::HashMap, sync::Arc, time::Duration};

use noughts_base::wall_time;
use noughts_proto::PlayerId;
use noughts_service::{Claims, storage::Result};
use noughts_store::{Database, Location, Statement, Transaction, peek, row, sql};
use tokio::sync::watch;
use tonic::Status;

use super::{
    record::{Player, PlayerRecord, PlayerRef, player_not_found},
    writes::{PLAYERS_LOCK, PlayerWrite, PlayerWrites},
};
use crate::schema::SCHEMA;

const ANY_PLAYER: &str = "SELECT id FROM players LIMIT 1";

/// How stale a player's `seen_time` may be, so that looking a player up is seldom a write.
const SEEN_TIME_PRECISION: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub(crate) struct PlayerStore {
    pub database: Database,
    writes: Arc<PlayerWrites>,
    /// Sent to after each commit here that changes the list of revocations.
    pub(super) revoked: watch::Sender<()>,
}

impl PlayerStore {
    pub(crate) fn new(database: Database) -> Self {
        let writes = Arc::new(PlayerWrites::new(database.clone()));
        Self { database, writes, revoked: watch::Sender::default() }
    }

    /// Begins a transaction on players and their credentials.
    pub(crate) async fn begin(&self) -> Result<Transaction> {
        Ok(self.database.transaction(&[PLAYERS_LOCK]).await?)
    }

    pub(crate) async fn count(&self) -> Result<i64> {
        Ok(self.database.read(sql!("SELECT count(*) FROM players")).await?.one()?)
    }

    pub(crate) async fn create(&self, name: Option<String>) -> Result<Player> {
        let id = PlayerId::random();
        self.write("INSERT players", PlayerWrite::Create(id, name.clone())).await?;
        Ok(Player { id, name, is_name_locked: false })
    }

    /// `None` takes the name away.
    pub(crate) async fn rename(&self, id: PlayerId, name: Option<String>) -> Result<()> {
        self.write("UPDATE players", PlayerWrite::Rename(id, name)).await
    }

    /// The caller. This checks their token against the database, which a gateway's list trails.
    pub(crate) async fn caller(&self, claims: Claims) -> Result<PlayerRecord, Status> {
        let record =
            PlayerRecord::of_caller(self.find(PlayerRef::Id(claims.player)).await?, claims)?;
        if record.seen_time + SEEN_TIME_PRECISION < wall_time() {
            // A full disk must not keep a player from their games.
            let _ = self.write("UPDATE players", PlayerWrite::Seen(claims.player)).await;
        }
        Ok(record)
    }

    /// The player that a key names: see [`PlayerRef::parse`].
    pub(crate) async fn named(&self, text: &str) -> Result<PlayerRecord, Status> {
        self.find(PlayerRef::parse(text)?).await?.ok_or_else(player_not_found)
    }

    /// As [`named`](Self::named), but an id is taken as it is, since its player may have been deleted.
    pub(crate) async fn id_of(&self, who: PlayerRef<'_>) -> Result<PlayerId, Status> {
        match who {
            PlayerRef::Id(id) => Ok(id),
            PlayerRef::External(_) => {
                Ok(self.find(who).await?.ok_or_else(player_not_found)?.player.id)
            }
        }
    }

    pub(crate) async fn find(&self, who: PlayerRef<'_>) -> Result<Option<PlayerRecord>> {
        Ok(self.database.read(who.select()).await?.first()?)
    }

    /// By player's id, for those who have one.
    pub(crate) async fn external_ids(&self, players: Vec<&str>) -> Result<HashMap<String, String>> {
        let select = "SELECT id, external_id FROM ({rows}) AS asked CROSS JOIN players
            WHERE id = column1 AND external_id IS NOT NULL";
        let select = Statement::with_rows(select, players.into_iter().map(|id| row![id]));
        Ok(self.database.read(select).await?.all()?.into_iter().collect())
    }

    async fn write(&self, summary: &'static str, write: PlayerWrite) -> Result<()> {
        Ok(self.database.traced(summary, self.writes.clone().commit(write)).await?)
    }
}

pub async fn has_players(database: &Database) -> Result<bool> {
    Ok(!database.read(sql!(ANY_PLAYER)).await?.is_empty())
}

/// As [`has_players`], of a database that is not open.
pub async fn has_players_in(location: &Location) -> bool {
    !peek(location, &SCHEMA, ANY_PLAYER).await.is_empty()
}
