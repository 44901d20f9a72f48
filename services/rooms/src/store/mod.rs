//! This service's SQL. `commit` stores a batch of writes; each other module serves one job.

mod backfill;
mod commit;
mod damage;
mod deletion;
mod feed;
mod format;
mod history;
mod lease;
mod new_results;
mod notices;
mod peers;
mod rooms;
#[cfg(test)]
mod tests;
mod uptime;

use noughts_store::{Database, Schema};

pub(crate) use self::{
    commit::{BatchError, MAX_BATCH_SIZE, MAX_OPEN_ROOMS, Outcome},
    feed::StoredResult,
    history::{HistoryFilter, Totals},
    peers::Versions,
    rooms::{ListedRoom, RoomQuery},
    uptime::{Heartbeat, UptimeSpan},
};

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "rooms",
    written_at_start: &["uptime"],
    sqlite: &[
        include_str!("../../migrations/sqlite/0001_rooms.sql"),
        include_str!("../../migrations/sqlite/0002_rooms.sql"),
    ],
    postgres: &[
        include_str!("../../migrations/postgres/0001_rooms.sql"),
        include_str!("../../migrations/postgres/0002_rooms.sql"),
    ],
};

#[derive(Clone)]
pub(crate) struct Store {
    database: Database,
}

impl Store {
    pub(crate) fn new(database: Database) -> Self {
        Self { database }
    }

    /// Whether other replicas can write too.
    pub(crate) fn is_shared(&self) -> bool {
        self.database.is_shared()
    }
}
