//! Joins a service to its database: failures as statuses, stored ids, and readiness.

use std::time::Duration;

use noughts_locales::message;
use noughts_proto::{PlayerId, RoomId, v1::ErrorReason};
use noughts_store::{Database, Row, StoreError, Value, row, sql};
use tonic::Status;

use crate::Health;

pub type Result<T, E = StorageError> = std::result::Result<T, E>;

/// Why a service's SQL gave no answer. The cause has been logged where it was found.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error(transparent)]
    Database(#[from] StoreError),
    #[error("room {0} is damaged")]
    DamagedRoom(RoomId),
}

impl From<StorageError> for Status {
    fn from(error: StorageError) -> Self {
        match error {
            StorageError::Database(_) => {
                ErrorReason::ServiceUnavailable.status(message!("error-storage"))
            }
            StorageError::DamagedRoom(_) => {
                ErrorReason::RoomDamaged.status(message!("error-room-damaged"))
            }
        }
    }
}

pub fn player_id(stored: &str) -> Result<PlayerId> {
    Ok(parse_player(stored)?)
}

/// Reads a player's id from one column of a row.
pub fn player_at(row: &Row, index: usize) -> Result<PlayerId, StoreError> {
    parse_player(&row.get::<String>(index)?)
}

fn parse_player(stored: &str) -> Result<PlayerId, StoreError> {
    PlayerId::parse(stored).ok_or_else(|| StoreError::report_damaged("a player's id"))
}

pub fn room_id(stored: &str) -> Result<RoomId> {
    stored.parse().map_err(|_| StoreError::report_damaged("a room's id").into())
}

/// A table of one column, for `IN ({rows})`.
pub fn id_rows(players: &[PlayerId]) -> Vec<Vec<Value>> {
    players.iter().map(|id| row![id.as_str()]).collect()
}

/// Marks the replica as not ready while it is cut off from PostgreSQL, so that callers use another.
pub async fn report_health(database: Database, health: Health) {
    while database.is_shared() {
        tokio::time::sleep(Duration::from_secs(1)).await;
        health
            .record_dependency("PostgreSQL", &database.read(sql!("SELECT 1")).await.map(drop))
            .await;
    }
}
