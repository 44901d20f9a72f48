//! This service's SQL. A caller's own task writes only single statements, so one who hangs up leaves
//! nothing half done.

mod credentials;
mod deletion;
mod export;
mod player_writes;
mod players;
mod queue;
mod ranks;
mod ratings;
mod retention;

use std::{path::Path, sync::Arc};

use noughts_proto::{PlayerId, RoomId};
use noughts_service::Health;
use noughts_store::{Database, Schema, StoreError};

use self::player_writes::PlayerWrites;
pub(crate) use self::{
    deletion::Erasure,
    players::Player,
    queue::{Fate, Round, SettledPair},
    ratings::Entry,
};

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "matchmaking",
    written_at_start: &[],
    sqlite: &[
        include_str!("../../migrations/sqlite/0001_matchmaking.sql"),
        include_str!("../../migrations/sqlite/0002_matchmaking.sql"),
    ],
    postgres: &[
        include_str!("../../migrations/postgres/0001_matchmaking.sql"),
        include_str!("../../migrations/postgres/0002_matchmaking.sql"),
    ],
};

pub(crate) struct Store {
    database: Database,
    player_writes: PlayerWrites,
}

impl Store {
    pub(crate) fn new(database: Database) -> Self {
        Self { database, player_writes: PlayerWrites::default() }
    }

    pub(crate) async fn close(&self) {
        self.database.close().await;
    }

    pub(crate) async fn keep_up(self: Arc<Self>, health: Health) {
        tokio::join!(self.database.report_to(health), self.database.scrub_forever());
    }
}

/// # Errors
/// If the database fails.
pub async fn has_players(database: &Database) -> Result<bool, StoreError> {
    noughts_store::read!(database, "SELECT players", |db| {
        sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM players)").fetch_one(db)
    })
}

pub async fn has_players_in(folder: &Path) -> bool {
    !noughts_store::peek(folder, &SCHEMA, "SELECT id FROM players LIMIT 1").await.is_empty()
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
