//! What `--delete-after` looks through, and the rows that go with a deleted room.

use noughts_store::{StoreError, read, row};

use super::Store;
use crate::clock::Time;

const AT_ONCE: i64 = 100;

impl Store {
    /// Guests who were last seen before a place in that order, the latest first.
    pub(crate) async fn guests_before(
        &self,
        (seen_time, id): &(Time, String),
    ) -> Result<Vec<(Time, String)>, StoreError> {
        read!(self.database, "SELECT players", |db| {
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

    /// The next rooms, in order of id, that have a counted game or a search from before the cutoff. A
    /// later search's room may still be owed, and must not be taken for a deleted one.
    pub(crate) async fn rooms_after(
        &self,
        id: &str,
        cutoff: Time,
    ) -> Result<Vec<String>, StoreError> {
        read!(self.database, "SELECT searches counted_games", |db| {
            sqlx::query_scalar(
                "SELECT room_id FROM (
                     SELECT DISTINCT room_id FROM searches WHERE room_id > $1 AND pair_time < $2
                     ORDER BY room_id LIMIT $3
                 ) AS paired UNION SELECT room_id FROM (
                     SELECT room_id FROM counted_games WHERE room_id > $1 ORDER BY room_id LIMIT $3
                 ) AS counted ORDER BY room_id LIMIT $3",
            )
            .bind(id)
            .bind(cutoff)
            .bind(AT_ONCE)
            .fetch_all(db)
        })
    }

    pub(crate) async fn forget_rooms(&self, ids: &[String]) -> Result<(), StoreError> {
        let mut writer = self.database.writer().await?;
        // Erasures delete from the same tables, in another order of rows.
        let mut transaction = writer.take_turn("erasures").await?;
        for sql in [
            "DELETE FROM rating_changes WHERE room_id IN ({rows})",
            "DELETE FROM searches WHERE room_id IN ({rows})",
            "DELETE FROM counted_games WHERE room_id IN ({rows})",
        ] {
            transaction.execute_rows(sql, ids.iter().map(|id| row![&**id]).collect()).await?;
        }
        transaction.commit().await
    }
}
