//! Reads and empties the outbox of rated results, which commits fill.
//!
//! Rows are not leased: a rating depends on the order of its games, which leases would shuffle. Every
//! matchmaking replica is sent the oldest rows, and they take turns to count them.

use noughts_base::Time;
use noughts_proto::RoomId;
use noughts_service::storage::{Result, room_id};
use noughts_store::{Statement, row, sql};

use super::{Store, format, rooms::decode};
use crate::{record::Record, room::Room, write::RatedResult};

impl Store {
    /// Oldest first. A result whose room is damaged is left out.
    pub(crate) async fn oldest_results(&self, limit: u32) -> Result<Vec<(Room, RatedResult)>> {
        let select = "SELECT end_time, result, id, version, state
            FROM outbox CROSS JOIN rooms WHERE id = room_id ORDER BY end_time, room_id LIMIT $1";
        let rows = self.database.read(sql!(select, limit)).await?;
        let mut results = Vec::new();
        for (end_time, result, id, version, state) in
            rows.all::<(Time, Vec<u8>, String, i64, Vec<u8>)>()?
        {
            let record = room_id(&id).and_then(|id| decode(id, version, &state));
            let Ok(Record { room, .. }) = record else { continue };
            let result = match format::decode_result(&result, end_time) {
                Some(result) => Some(result),
                None => self.result_from_the_game(&room).await?,
            };
            results.extend(result.map(|result| (room, result)));
        }
        Ok(results)
    }

    /// Recovers a damaged outbox row from the rated game itself.
    async fn result_from_the_game(&self, room: &Room) -> Result<Option<RatedResult>> {
        let mut games = self.earlier_games(room, 1..2).await?.chain(room.game.clone());
        let first = games.find(|game| game.number == 1);
        let Some((ending, end_time)) = first.and_then(|game| game.end) else { return Ok(None) };
        Ok(Some(RatedResult { end_time, winner: ending.winner(), trace_parent: None }))
    }

    pub(crate) async fn oldest_result_time(&self) -> Result<Option<Time>> {
        Ok(self.database.read(sql!("SELECT min(end_time) FROM outbox")).await?.one()?)
    }

    pub(crate) async fn delete_results(&self, rooms: &[RoomId]) -> Result<()> {
        // Without the lock, two deletions of the same rows in different orders could deadlock.
        let mut transaction = self.database.transaction(&["outbox"]).await?;
        let ids = rooms.iter().map(|id| row![id.as_str()]);
        let delete = Statement::with_rows("DELETE FROM outbox WHERE room_id IN ({rows})", ids);
        transaction.run(delete).await?;
        Ok(transaction.commit().await?)
    }
}
