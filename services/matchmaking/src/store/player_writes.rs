//! Group commit for the writes that any caller can cause: new guests, names, and when a player was
//! seen. Those that arrive during one flush share the next, so a crowd or a flood delays others by one.

use std::{collections::HashMap, mem, sync::Arc};

use noughts_proto::PlayerId;
use noughts_store::{StoreError, row, uninterrupted};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::Store;
use crate::clock;

/// An empty name is none.
pub(super) enum PlayerWrite {
    Create(PlayerId, String),
    Rename(PlayerId, String),
    Seen(PlayerId),
}

#[derive(Default)]
pub(super) struct PlayerWrites {
    /// Each sender is answered after its commit, and dropped if that fails.
    waiting: Mutex<Vec<(PlayerWrite, oneshot::Sender<()>)>>,
    committing: tokio::sync::Mutex<()>,
}

impl Store {
    pub(super) async fn write_player(
        self: &Arc<Self>,
        write: PlayerWrite,
    ) -> Result<(), StoreError> {
        let (store, (stored, is_stored)) = (self.clone(), oneshot::channel());
        self.player_writes.waiting.lock().push((write, stored));
        let committed = uninterrupted(async move { store.commit_player_writes().await }).await;
        // The write may have been in another caller's batch, and this caller's batch only others' writes.
        is_stored.await.map_err(|_| committed.err().unwrap_or(StoreError::Silent))
    }

    async fn commit_player_writes(&self) -> Result<(), StoreError> {
        let _turn = self.player_writes.committing.lock().await;
        let (writes, waiting): (Vec<_>, Vec<_>) =
            mem::take(&mut *self.player_writes.waiting.lock()).into_iter().unzip();
        if writes.is_empty() {
            return Ok(());
        }
        let (now, mut created, mut names, mut seen) =
            (clock::now(), Vec::new(), HashMap::new(), Vec::new());
        for write in writes {
            match write {
                PlayerWrite::Create(id, name) => created.push(row![id.as_str(), &*name, now]),
                PlayerWrite::Rename(id, name) => drop(names.insert(id, name)),
                PlayerWrite::Seen(id) => seen.push(row![id.as_str(), now]),
            }
        }
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("players").await?;
        let sql = "INSERT INTO players (id, name, create_time, seen_time)
                   SELECT column1, nullif(column2, ''), column3, column3 FROM ({rows}) AS new";
        transaction.execute_rows(sql, created).await?;
        let sql =
            "UPDATE players SET name = nullif(column2, '') FROM ({rows}) AS new WHERE id = column1";
        transaction
            .execute_rows(sql, names.iter().map(|(id, it)| row![id.as_str(), &**it]).collect())
            .await?;
        let sql = "UPDATE players SET seen_time = column2 FROM ({rows}) AS new WHERE id = column1";
        transaction.execute_rows(sql, seen).await?;
        transaction.commit().await?;
        if !names.is_empty() {
            self.database.request_scrub();
        }
        waiting.into_iter().for_each(|stored| _ = stored.send(()));
        Ok(())
    }
}
