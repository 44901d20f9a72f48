use std::{path::Path, sync::Arc, time::Duration};

use noughts_base::{Time, wall_time};
use noughts_locales::message;
use noughts_proto::{
    PlayerId,
    v1::{self, ErrorReason},
};
use noughts_service::storage::{Result, StorageError};
use noughts_store::{Database, peek, sql};
use tonic::Status;

use super::{
    alias::alias_of,
    writes::{PlayerWrite, PlayerWrites},
};
use crate::schema::SCHEMA;

/// How stale a player's `seen_time` may be, so that looking a player up is seldom a write.
const SEEN_TIME_PRECISION: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub(crate) struct PlayerStore {
    pub(super) database: Database,
    writes: Arc<PlayerWrites>,
}

pub(crate) struct Player {
    pub id: PlayerId,
    pub name: Option<String>,
}

impl From<Player> for v1::Player {
    fn from(Player { id, name }: Player) -> Self {
        Self { id: id.to_string(), name: name.unwrap_or_default(), alias: alias_of(id) }
    }
}

impl PlayerStore {
    pub(crate) fn new(database: Database) -> Self {
        Self { writes: Arc::new(PlayerWrites::new(database.clone())), database }
    }

    pub(crate) async fn count(&self) -> Result<i64> {
        Ok(self.database.read(sql!("SELECT count(*) FROM players")).await?.one()?)
    }

    pub(crate) async fn create(&self, name: Option<String>) -> Result<Player> {
        let id = PlayerId::random();
        self.write("INSERT players", PlayerWrite::Create(id, name.clone())).await?;
        Ok(Player { id, name })
    }

    /// `None` takes the name away.
    pub(crate) async fn rename(&self, id: PlayerId, name: Option<String>) -> Result<()> {
        self.write("UPDATE players", PlayerWrite::Rename(id, name)).await
    }

    /// A token can be well signed and still name nobody: a deleted player, or another database's.
    pub(crate) async fn get(&self, id: PlayerId) -> Result<Player, Status> {
        let select = sql!("SELECT name, seen_time FROM players WHERE id = $1", id.as_str());
        let found = self.database.read(select).await.and_then(|rows| rows.first());
        let (name, seen_time): (_, Time) =
            found.map_err(StorageError::from)?.ok_or_else(unknown_player)?;
        if seen_time + SEEN_TIME_PRECISION < wall_time() {
            // A full disk must not keep a player from their games.
            let _ = self.write("UPDATE players", PlayerWrite::Seen(id)).await;
        }
        Ok(Player { id, name })
    }

    /// The part of an export's profile that is about the player and their credentials.
    pub(crate) async fn profile(&self, id: PlayerId) -> Result<v1::Profile, Status> {
        let select = "SELECT name, create_time, seen_time, issuer, subject,
                (SELECT expire_time FROM device_codes WHERE device_codes.player_id = id)
            FROM players LEFT JOIN accounts ON player_id = id WHERE id = $1";
        let found =
            self.database.read(sql!(select, id.as_str())).await.and_then(|rows| rows.first());
        let (name, create_time, seen_time, issuer, subject, code_time) =
            found.map_err(StorageError::from)?.ok_or_else(unknown_player)?;
        let timestamp = |time: Option<Time>| Some(time?.system_time().into());
        Ok(v1::Profile {
            player: Some(Player { id, name }.into()),
            create_time: timestamp(create_time),
            seen_time: timestamp(seen_time),
            account: Option::zip(issuer, subject)
                .map(|(issuer, subject)| v1::Account { issuer, subject }),
            device_code_expire_time: timestamp(code_time),
            ..v1::Profile::default()
        })
    }

    async fn write(&self, summary: &'static str, write: PlayerWrite) -> Result<()> {
        Ok(self.database.traced(summary, self.writes.clone().commit(write)).await?)
    }
}

pub async fn has_players(database: &Database) -> Result<bool> {
    Ok(!database.read(sql!("SELECT 1 FROM players LIMIT 1")).await?.is_empty())
}

pub async fn has_players_in(folder: &Path) -> bool {
    !peek(folder, &SCHEMA, "SELECT id FROM players LIMIT 1").await.is_empty()
}

fn unknown_player() -> Status {
    ErrorReason::TokenInvalid.status(message!("error-unknown-player"))
}
