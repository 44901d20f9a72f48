//! This service's SQL. A caller's own task writes only single statements, so one who hangs up leaves
//! nothing half done.

mod players;
mod queue;
mod ratings;

use noughts_proto::{PlayerId, RoomId};
use noughts_store::{Database, Location, OpenError, Schema, StoreError, read};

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

    pub(crate) async fn ping(&self) -> Result<(), StoreError> {
        read!(self.0, "SELECT", |db| sqlx::query_scalar("SELECT 1").fetch_one(db)).map(|_: i32| ())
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
