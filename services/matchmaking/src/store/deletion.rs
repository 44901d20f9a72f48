//! Deleting players. Who they were goes at once, and the rest is work owed: an erasure.

use std::sync::Arc;

use noughts_proto::PlayerId;
use noughts_store::{StoreError, Value, read, row, uninterrupted};

use super::{Store, player_id, queue::close_tickets};
use crate::clock::{self, Time};

const AT_ONCE: i64 = 100;

/// A deleted player whom the other services have yet to forget.
#[derive(Clone, Copy)]
pub(crate) struct Erasure {
    pub player: PlayerId,
    pub delete_time: Time,
    pub by_operator: bool,
}

impl Store {
    /// Deletes those of the players who have not been seen since a time, and counts them.
    pub(crate) async fn delete_players(
        self: Arc<Self>,
        players: Vec<PlayerId>,
        unseen_since: Time,
        by_operator: bool,
    ) -> Result<usize, StoreError> {
        uninterrupted(async move {
            let _turn = self.database.low_priority().await;
            let mut writer = self.database.writer().await?;
            let mut transaction = writer.take_turn("players").await?;
            let asked = players.iter().map(|id| row![id.as_str(), unseen_since]).collect();
            let sql = "DELETE FROM players WHERE id IN (SELECT id FROM ({rows}) AS asked CROSS JOIN players
                       WHERE id = column1 AND seen_time < column2) RETURNING id";
            let deleted: Vec<(String,)> = transaction.fetch_rows(sql, asked).await?;
            for sql in [
                "DELETE FROM accounts WHERE player_id IN ({rows})",
                "DELETE FROM device_codes WHERE player_id IN ({rows})",
            ] {
                transaction.execute_rows(sql, deleted.iter().map(|(id,)| row![&**id]).collect()).await?;
            }
            let now = clock::now();
            let sql = "INSERT INTO erasures (player_id, delete_time, due_time, by_operator)
                       SELECT column1, column2, column2, column3 = 1 FROM ({rows}) AS new";
            transaction.execute_rows(sql, deleted.iter().map(|(id,)| row![&**id, now, i64::from(by_operator)]).collect()).await?;
            transaction.commit().await.map(|()| deleted.len())
        })
        .await
    }

    pub(crate) async fn lease_erasures(
        &self,
        now: Time,
        until: Time,
    ) -> Result<Vec<Erasure>, StoreError> {
        // A read first, so that an idle server writes nothing.
        let due = read!(self.database, "SELECT erasures", |db| {
            sqlx::query_as::<_, ()>("SELECT 1 FROM erasures WHERE due_time <= $1 LIMIT 1")
                .bind(now)
                .fetch_optional(db)
        })?;
        if due.is_none() {
            return Ok(Vec::new());
        }
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("erasures").await?;
        let sql = "UPDATE erasures SET due_time = $2 WHERE player_id IN
                   (SELECT player_id FROM erasures WHERE due_time <= $1 ORDER BY due_time LIMIT $3)
                   RETURNING player_id, delete_time, by_operator";
        let leased: Vec<(String, _, _)> = transaction.fetch(sql, row![now, until, AT_ONCE]).await?;
        transaction.commit().await?;
        let erasure = |(id, delete_time, by_operator): (String, _, _)| {
            Some(Erasure { player: PlayerId::parse(&id)?, delete_time, by_operator })
        };
        Ok(leased.into_iter().filter_map(erasure).collect())
    }

    /// Takes the players out of the queue. Gives those who are still owed a room, which will have their name.
    pub(crate) async fn end_searches(
        &self,
        players: &[PlayerId],
    ) -> Result<Vec<PlayerId>, StoreError> {
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("queue").await?;
        close_tickets(&mut transaction, players).await?;
        let sql = "SELECT column1 FROM ({rows}) AS asked
                   WHERE EXISTS (SELECT 1 FROM pairs WHERE x_player_id = column1 OR o_player_id = column1)";
        let paired: Vec<(String,)> = transaction.fetch_rows(sql, ids(players)).await?;
        transaction.commit().await?;
        self.database.request_scrub();
        paired.iter().map(|(id,)| player_id(id)).collect()
    }

    /// Ratings go last, since the game that a deletion resigns is counted by them.
    pub(crate) async fn finish_erasures(&self, players: &[PlayerId]) -> Result<(), StoreError> {
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("erasures").await?;
        for sql in [
            "DELETE FROM ratings WHERE player_id IN ({rows})",
            "DELETE FROM rating_changes WHERE player_id IN ({rows})",
            "DELETE FROM searches WHERE player_id IN ({rows})",
            "DELETE FROM erasures WHERE player_id IN ({rows})",
        ] {
            transaction.execute_rows(sql, ids(players)).await?;
        }
        transaction.commit().await.inspect(|()| self.database.request_scrub())
    }
}

pub(super) fn ids(players: &[PlayerId]) -> Vec<Vec<Value>> {
    players.iter().map(|id| row![id.as_str()]).collect()
}
