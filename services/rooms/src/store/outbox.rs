//! Reads and empties the outbox, which commits fill.

use noughts_proto::RoomId;
use noughts_store::{StoreError, read, row};

use super::{Store, format, record};
use crate::{
    record::{RatedResult, Record},
    room::{Room, Time},
};

impl Store {
    /// Oldest first. One whose room is damaged is left out.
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
        let mut results = Vec::new();
        for (end_time, result, id, version, state) in rows {
            let Ok(Record { room, .. }) = record((id, version, state)) else { continue };
            let result = match format::decode_result(&result, Time(end_time)) {
                Some(result) => Some(result),
                None => self.result_from_the_game(&room).await?,
            };
            results.extend(result.map(|result| (room, result)));
        }
        Ok(results)
    }

    /// For a damaged row of the outbox. The rated game itself still says who won.
    async fn result_from_the_game(&self, room: &Room) -> Result<Option<RatedResult>, StoreError> {
        let mut games = self.earlier_games(room, 1..2).await?.chain(room.game.clone());
        let end = games.find(|game| game.number == 1).and_then(|game| game.end);
        Ok(end.map(|(ending, end_time)| RatedResult {
            end_time,
            winner: ending.winner(),
            cause: None,
        }))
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
