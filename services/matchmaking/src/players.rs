//! This service's SQL. Every write is one statement, so a caller who hangs up leaves nothing half done.

use std::{path::Path, time::SystemTime};

use noughts_proto::{PlayerId, v1::ErrorReason};
use noughts_store::{Database, OpenError, StoreError};
use tonic::Status;

use crate::name::Name;

const MIGRATIONS: &[&str] = &[include_str!("../migrations/sqlite/0001_players.sql")];

pub(crate) struct Players(Database);

pub(crate) struct Player {
    pub id: PlayerId,
    pub name: Option<String>,
}

impl Players {
    pub(crate) async fn open(data_dir: &Path) -> Result<Self, OpenError> {
        Database::open(data_dir, "matchmaking", MIGRATIONS).await.map(Self)
    }

    pub(crate) async fn close(&self) {
        self.0.close().await;
    }

    pub(crate) async fn create(&self, name: Option<Name>) -> Result<Player, StoreError> {
        let player = Player { id: PlayerId::random(), name: name.map(String::from) };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        sqlx::query("INSERT INTO players (id, name, create_time) VALUES ($1, $2, $3)")
            .bind(player.id.as_str())
            .bind(&player.name)
            .bind(i64::try_from(now).unwrap_or(i64::MAX))
            .execute(&mut *self.0.writer().await)
            .await?;
        Ok(player)
    }

    /// A token can be well signed and still name nobody, if the secret has outlived the data.
    pub(crate) async fn get(&self, id: PlayerId) -> Result<Player, Status> {
        let name = sqlx::query_scalar("SELECT name FROM players WHERE id = $1")
            .bind(id.as_str())
            .fetch_optional(self.0.readers())
            .await
            .map_err(StoreError::from)?
            .ok_or_else(|| {
                ErrorReason::TokenInvalid.status("This server does not know that player.")
            })?;
        Ok(Player { id, name })
    }

    pub(crate) async fn rename(&self, player: &mut Player, name: Name) -> Result<(), StoreError> {
        player.name = Some(name.into());
        sqlx::query("UPDATE players SET name = $2 WHERE id = $1")
            .bind(player.id.as_str())
            .bind(&player.name)
            .execute(&mut *self.0.writer().await)
            .await?;
        Ok(())
    }
}
