//! This service's SQL. Every write is one statement, so a caller who hangs up leaves nothing half done.

use std::time::SystemTime;

use noughts_proto::{PlayerId, v1::ErrorReason};
use noughts_roster::Name;
use noughts_store::{Database, Location, OpenError, Schema, StoreError};
use tonic::Status;

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "matchmaking",
    sqlite: &[include_str!("../migrations/sqlite/0001_players.sql")],
    postgres: &[include_str!("../migrations/postgres/0001_players.sql")],
};

pub(crate) struct Players(Database);

pub(crate) struct Player {
    pub id: PlayerId,
    pub name: Option<String>,
}

impl Players {
    pub(crate) async fn open(location: &Location) -> Result<Self, OpenError> {
        Database::open(location, &SCHEMA).await.map(Self)
    }

    pub(crate) async fn close(&self) {
        self.0.close().await;
    }

    pub(crate) async fn ping(&self) -> Result<(), StoreError> {
        noughts_store::read!(self.0, "SELECT", |db| sqlx::query_scalar("SELECT 1").fetch_one(db))
            .map(|_: i32| ())
    }

    pub(crate) async fn count(&self) -> Result<i64, StoreError> {
        noughts_store::read!(self.0, "SELECT players", |db| {
            sqlx::query_scalar("SELECT count(*) FROM players").fetch_one(db)
        })
    }

    pub(crate) async fn create(&self, name: Option<Name>) -> Result<Player, StoreError> {
        let player = Player { id: PlayerId::random(), name: name.map(String::from) };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        noughts_store::write!(self.0, "INSERT players", |db| {
            sqlx::query("INSERT INTO players (id, name, create_time) VALUES ($1, $2, $3)")
                .bind(player.id.as_str())
                .bind(&player.name)
                .bind(i64::try_from(now).unwrap_or(i64::MAX))
                .execute(db)
        })?;
        Ok(player)
    }

    /// A token can be well signed and still name nobody, if the secret has outlived the data.
    pub(crate) async fn get(&self, id: PlayerId) -> Result<Player, Status> {
        let found = noughts_store::read!(self.0, "SELECT players", |db| {
            sqlx::query_scalar("SELECT name FROM players WHERE id = $1")
                .bind(id.as_str())
                .fetch_optional(db)
        })?;
        let name = found.ok_or_else(|| {
            ErrorReason::TokenInvalid.status("This server does not know that player.")
        })?;
        Ok(Player { id, name })
    }

    pub(crate) async fn rename(&self, player: &mut Player, name: Name) -> Result<(), StoreError> {
        player.name = Some(name.into());
        noughts_store::write!(self.0, "UPDATE players", |db| {
            sqlx::query("UPDATE players SET name = $2 WHERE id = $1")
                .bind(player.id.as_str())
                .bind(&player.name)
                .execute(db)
        })
    }
}
