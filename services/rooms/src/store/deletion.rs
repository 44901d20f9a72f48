//! What deleting players and old rooms needs.

use noughts_proto::{PlayerId, paging::AfterRoom};
use noughts_store::{StoreError, read, row, write};

use super::{Store, room_id};
use crate::room::Room;

impl Store {
    /// Newest first. No room is read, so one that is damaged hides no other.
    pub(crate) async fn seats_of(
        &self,
        player: PlayerId,
        before: Option<AfterRoom>,
        limit: u32,
    ) -> Result<Vec<AfterRoom>, StoreError> {
        let rows: Vec<(i64, String)> = read!(self.database, "SELECT seats", |db| {
            sqlx::query_as(
                "SELECT room_create_time, room_id FROM seats
                 WHERE player_id = $1 AND (room_create_time, room_id) < ($2, $3)
                 ORDER BY room_create_time DESC, room_id DESC LIMIT $4",
            )
            .bind(player.as_str())
            .bind(before.map_or(i64::MAX, |place| place.0))
            .bind(before.as_ref().map_or("", |place| place.1.as_str()))
            .bind(i64::from(limit))
            .fetch_all(db)
        })?;
        rows.into_iter().map(|(time, id)| Ok(AfterRoom(time, room_id(&id)?))).collect()
    }

    /// A request's id is the caller's own text.
    pub(crate) async fn forget_requests(&self, player: PlayerId) -> Result<(), StoreError> {
        write!(self.database, "DELETE requests", |db| {
            sqlx::query("DELETE FROM requests WHERE player_id = $1")
                .bind(player.as_str())
                .execute(db)
        })
    }

    /// They must be closed. One whose result is still to be counted stays.
    pub(crate) async fn delete_rooms(&self, rooms: &[Room]) -> Result<(), StoreError> {
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("old rooms").await?;
        let asked = rooms.iter().map(|room| row![room.id.as_str()]).collect();
        let sql = "DELETE FROM rooms WHERE id IN ({rows})
                   AND NOT EXISTS (SELECT 1 FROM outbox WHERE room_id = id) RETURNING id";
        let deleted: Vec<(String,)> = transaction.fetch_rows(sql, asked).await?;
        let rooms = rooms.iter().filter(|room| deleted.iter().any(|(id,)| id == room.id.as_str()));
        for sql in [
            "DELETE FROM event_pages WHERE room_id IN ({rows})",
            "DELETE FROM games WHERE room_id IN ({rows})",
        ] {
            transaction
                .execute_rows(sql, deleted.iter().map(|(id,)| row![&**id]).collect())
                .await?;
        }
        let seats = Vec::from_iter(rooms.flat_map(|room| room.players().map(move |it| (it, room))));
        for sql in [
            "DELETE FROM seats WHERE (player_id, room_create_time, room_id)
             IN (SELECT column1, column2, column3 FROM ({rows}) AS old)",
            "DELETE FROM requests WHERE (player_id, room_id) IN (SELECT column1, column3 FROM ({rows}) AS old)",
        ] {
            let rows = seats
                .iter()
                .map(|(it, room)| row![it.as_str(), room.create_time.0, room.id.as_str()]);
            transaction.execute_rows(sql, rows.collect()).await?;
        }
        transaction.commit().await
    }
}
