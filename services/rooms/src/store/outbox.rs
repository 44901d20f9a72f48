//! Reads and empties the outbox, which commits fill.

use noughts_proto::RoomId;
use noughts_store::{StoreError, read, row};

use super::{Store, damaged, format, record};
use crate::{
    record::RatedResult,
    room::{Room, Time},
};

impl Store {
    /// Oldest first. One that is damaged is left out.
    pub(crate) async fn oldest_results(
        &self,
        limit: u32,
    ) -> Result<Vec<(Room, RatedResult)>, StoreError> {
        type Row = (i64, Vec<u8>, String, i64, Vec<u8>);
        let rows: Vec<Row> = read!(self.database, "SELECT outbox rooms", |db| {
            sqlx::query_as(
                "SELECT end_time, result, id, version, state
                 FROM outbox CROSS JOIN rooms WHERE id = room_id ORDER BY end_time, room_id LIMIT $1",
            )
            .bind(i64::from(limit))
            .fetch_all(db)
        })?;
        let load = |(end_time, result, id, version, state): Row| {
            let room = record((id, version, state))?.room;
            let result = format::decode_result(&result, Time(end_time));
            result.ok_or_else(|| damaged(room.id)).map(|result| (room, result))
        };
        Ok(rows.into_iter().flat_map(load).collect())
    }

    pub(crate) async fn oldest_result_time(&self) -> Result<Option<Time>, StoreError> {
        let oldest: Option<i64> = read!(self.database, "SELECT outbox", |db| {
            sqlx::query_scalar("SELECT min(end_time) FROM outbox").fetch_one(db)
        })?;
        Ok(oldest.map(Time))
    }

    pub(crate) async fn forget_results(&self, rooms: &[RoomId]) -> Result<(), StoreError> {
        let mut writer = self.database.writer().await?;
        // Two deletions that met the same rows in different orders could deadlock.
        let mut transaction = writer.take_turn("outbox").await?;
        let ids = rooms.iter().map(|id| row![id.as_str()]).collect();
        transaction.execute_rows("DELETE FROM outbox WHERE room_id IN ({rows})", ids).await?;
        transaction.commit().await
    }
}
