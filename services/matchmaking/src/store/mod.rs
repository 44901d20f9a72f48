//! This service's SQL. A caller's own task writes only single statements, so one who hangs up leaves
//! nothing half done.

mod credentials;
mod deletion;
mod players;
mod queue;
mod ratings;

use std::sync::Arc;

use noughts_proto::{PlayerId, RoomId};
use noughts_service::Health;
use noughts_store::{Database, Location, OpenError, Schema, StoreError};

pub(crate) use self::{
    players::Player,
    queue::{Fate, Round},
    ratings::Entry,
};

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "matchmaking",
    sqlite: &[include_str!("../../migrations/sqlite/0001_matchmaking.sql")],
    postgres: &[include_str!("../../migrations/postgres/0001_matchmaking.sql")],
};

pub(crate) struct Store(Database);

impl Store {
    pub(crate) async fn open(location: &Location) -> Result<Self, OpenError> {
        Database::open(location, &SCHEMA).await.map(Self)
    }

    pub(crate) async fn close(&self) {
        self.0.close().await;
    }

    pub(crate) async fn report_to(self: Arc<Self>, health: Health) {
        self.0.report_to(health).await;
    }
}

fn player_id(stored: &str) -> Result<PlayerId, StoreError> {
    PlayerId::parse(stored).ok_or_else(|| unreadable("a player's id"))
}

fn room_id(stored: &str) -> Result<RoomId, StoreError> {
    stored.parse().map_err(|_| unreadable("a room's id"))
}

fn unreadable(what: &str) -> StoreError {
    StoreError::Unreadable(format!("{what} is damaged"))
}
