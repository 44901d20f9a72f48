//! Deleting players. Who they were goes at once, and the rest is work owed: an erasure.

use std::sync::Arc;

use noughts_proto::PlayerId;
use noughts_store::{StoreError, Value, read, row, uninterrupted};

use super::{Store, player_id};
use crate::clock::{self, Time};

const AT_ONCE: i64 = 100;

impl Store {
    /// Deletes those of the players who have not been seen since a time, and counts them.
    pub(crate) async fn delete_players(
        self: Arc<Self>,
        players: Vec<PlayerId>,
        unseen_since: Time,
    ) -> Result<usize, StoreError> {
        uninterrupted(async move {
            let mut writer = self.0.writer().await?;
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
            let sql = "INSERT INTO erasures (player_id, delete_time, due_time) {rows}";
            transaction.execute_rows(sql, deleted.iter().map(|(id,)| row![&**id, now, now]).collect()).await?;
            transaction.commit().await.map(|()| deleted.len())
        })
        .await
    }

    /// Gives each player with the time of their deletion.
    pub(crate) async fn lease_erasures(
        &self,
        now: Time,
        until: Time,
    ) -> Result<Vec<(PlayerId, Time)>, StoreError> {
        // A read first, so that an idle server writes nothing.
        let due = read!(self.0, "SELECT erasures", |db| {
            sqlx::query_as::<_, ()>("SELECT 1 FROM erasures WHERE due_time <= $1 LIMIT 1")
                .bind(now)
                .fetch_optional(db)
        })?;
        if due.is_none() {
            return Ok(Vec::new());
        }
        let mut writer = self.0.writer().await?;
        let mut transaction = writer.take_turn("erasures").await?;
        let sql = "UPDATE erasures SET due_time = $2 WHERE player_id IN
                   (SELECT player_id FROM erasures WHERE due_time <= $1 ORDER BY due_time LIMIT $3)
                   RETURNING player_id, delete_time";
        let leased: Vec<(String, Time)> = transaction.fetch(sql, row![now, until, AT_ONCE]).await?;
        transaction.commit().await?;
        leased.into_iter().map(|(id, time)| Ok((player_id(&id)?, time))).collect()
    }

    /// Takes the players out of the queue. Gives those who are still owed a room, which will have their name.
    pub(crate) async fn end_searches(
        &self,
        players: &[PlayerId],
    ) -> Result<Vec<PlayerId>, StoreError> {
        let mut writer = self.0.writer().await?;
        let mut transaction = writer.take_turn("queue").await?;
        transaction
            .execute_rows("DELETE FROM tickets WHERE player_id IN ({rows})", ids(players))
            .await?;
        let sql = "SELECT column1 FROM ({rows}) AS asked
                   WHERE EXISTS (SELECT 1 FROM pairs WHERE x_player_id = column1 OR o_player_id = column1)";
        let paired: Vec<(String,)> = transaction.fetch_rows(sql, ids(players)).await?;
        transaction.commit().await?;
        paired.iter().map(|(id,)| player_id(id)).collect()
    }

    /// Ratings go last, since the game that a deletion resigns is counted by them.
    pub(crate) async fn finish_erasures(&self, players: &[PlayerId]) -> Result<(), StoreError> {
        let mut writer = self.0.writer().await?;
        let mut transaction = writer.take_turn("erasures").await?;
        for sql in [
            "DELETE FROM ratings WHERE player_id IN ({rows})",
            "DELETE FROM rating_changes WHERE player_id IN ({rows})",
            "DELETE FROM searches WHERE player_id IN ({rows})",
            "DELETE FROM erasures WHERE player_id IN ({rows})",
        ] {
            transaction.execute_rows(sql, ids(players)).await?;
        }
        transaction.commit().await
    }

    /// Guests who were last seen before a place in that order, the latest first.
    pub(crate) async fn guests_before(
        &self,
        (seen_time, id): &(Time, String),
    ) -> Result<Vec<(Time, String)>, StoreError> {
        read!(self.0, "SELECT players", |db| {
            sqlx::query_as(
                "SELECT seen_time, id FROM players WHERE (seen_time, id) < ($1, $2)
                 AND NOT EXISTS (SELECT 1 FROM accounts WHERE player_id = id)
                 ORDER BY seen_time DESC, id DESC LIMIT $3",
            )
            .bind(seen_time)
            .bind(id)
            .bind(AT_ONCE)
            .fetch_all(db)
        })
    }
}

fn ids(players: &[PlayerId]) -> Vec<Vec<Value>> {
    players.iter().map(|id| row![id.as_str()]).collect()
}
