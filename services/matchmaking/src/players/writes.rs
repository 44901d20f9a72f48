//! Group commit for the writes that any caller can cause: new guests, names and seen times.
//! Writes that arrive during one flush share the next, so a flood delays others by one flush.

use std::{collections::HashMap, mem, sync::Arc};

use noughts_base::wall_time;
use noughts_proto::PlayerId;
use noughts_store::{Database, Statement, StoreError, row};
use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Held by every transaction on players and their credentials.
pub(crate) const PLAYERS_LOCK: &str = "players";

pub(super) enum PlayerWrite {
    Create(PlayerId, Option<String>),
    Rename(PlayerId, Option<String>),
    Seen(PlayerId),
}

pub(super) struct PlayerWrites {
    database: Database,
    /// Each sender is answered after its commit, and dropped if that fails.
    waiting: Mutex<Vec<(PlayerWrite, oneshot::Sender<()>)>>,
    committing: tokio::sync::Mutex<()>,
}

impl PlayerWrites {
    pub(super) fn new(database: Database) -> Self {
        Self { database, waiting: Mutex::default(), committing: Default::default() }
    }

    pub(super) async fn commit(self: Arc<Self>, write: PlayerWrite) -> Result<(), StoreError> {
        let (stored, is_stored) = oneshot::channel();
        self.waiting.lock().push((write, stored));
        // Spawned, since a caller who hung up would roll back other callers' writes.
        let failure = tokio::spawn(async move { self.commit_waiting().await.err() }).await;
        // The write may have been in another caller's batch, and this batch only others' writes.
        is_stored.await.map_err(|_| failure.ok().flatten().unwrap_or(StoreError::Timeout))
    }

    async fn commit_waiting(&self) -> Result<(), StoreError> {
        let _one_batch_at_a_time = self.committing.lock().await;
        let (writes, callers): (Vec<_>, Vec<_>) =
            mem::take(&mut *self.waiting.lock()).into_iter().unzip();
        if writes.is_empty() {
            return Ok(());
        }
        let now = wall_time();
        let (mut created, mut names, mut seen) = (Vec::new(), HashMap::new(), Vec::new());
        for write in writes {
            match write {
                PlayerWrite::Create(id, name) => created.push(row![id.as_str(), name, now, now]),
                PlayerWrite::Rename(id, name) => drop(names.insert(id, row![id.as_str(), name])),
                PlayerWrite::Seen(id) => seen.push(row![id.as_str(), now]),
            }
        }
        let mut transaction = self.database.transaction(&[PLAYERS_LOCK]).await?;
        if !names.is_empty() {
            self.database.request_scrub();
        }
        let insert = "INSERT INTO players (id, name, create_time, seen_time) {rows}";
        let rename = "UPDATE players SET name = column2 FROM ({rows}) AS new WHERE id = column1 AND name_locked = 0";
        let touch =
            "UPDATE players SET seen_time = column2 FROM ({rows}) AS new WHERE id = column1";
        let names = names.into_values().collect();
        for (sql, rows) in [(insert, created), (rename, names), (touch, seen)] {
            transaction.run(Statement::with_rows(sql, rows)).await?;
        }
        transaction.commit().await?;
        callers.into_iter().for_each(|stored| _ = stored.send(()));
        Ok(())
    }
}
