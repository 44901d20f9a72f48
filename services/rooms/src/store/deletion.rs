//! What exporting and deleting players, and deleting old or damaged rooms, need.

use noughts_proto::{PlayerId, RoomId, paging::AfterRoom};
use noughts_store::{StoreError, Transaction, read, row, write};

use super::{Store, room_id};
use crate::room::Room;

/// A seat's player, its room's creation time, and its room.
type SeatKey = (String, i64, String);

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
        .inspect(|()| self.request_scrub())
    }

    /// The request ids that come after one, each with the room that it made.
    pub(crate) async fn requests_of(
        &self,
        player: PlayerId,
        after: &str,
        limit: u32,
    ) -> Result<Vec<(Vec<u8>, String)>, StoreError> {
        read!(self.database, "SELECT requests", |db| {
            sqlx::query_as(
                "SELECT request_id, room_id FROM requests WHERE player_id = $1 AND request_id > $2
                 ORDER BY request_id LIMIT $3",
            )
            .bind(player.as_str())
            .bind(after.as_bytes())
            .bind(i64::from(limit))
            .fetch_all(db)
        })
    }

    pub(crate) async fn has_room(&self, id: &str) -> Result<bool, StoreError> {
        read!(self.database, "SELECT rooms", |db| {
            sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM rooms WHERE id = $1)")
                .bind(id)
                .fetch_one(db)
        })
    }

    pub(crate) fn request_scrub(&self) {
        self.database.request_scrub();
    }

    /// They must be closed. One whose result is still to be counted stays.
    pub(crate) async fn delete_rooms(&self, rooms: &[Room]) -> Result<(), StoreError> {
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("old rooms").await?;
        let asked = rooms.iter().map(|room| row![room.id.as_str()]).collect();
        let sql = "DELETE FROM rooms WHERE id IN ({rows})
                   AND NOT EXISTS (SELECT 1 FROM outbox WHERE room_id = id) RETURNING id";
        let deleted: Vec<(String,)> = transaction.fetch_rows(sql, asked).await?;
        let deleted = Vec::from_iter(deleted.iter().map(|(id,)| &**id));
        let seats =
            rooms.iter().filter(|room| deleted.contains(&room.id.as_str())).flat_map(|room| {
                room.players()
                    .map(|player| (player.to_string(), room.create_time.0, room.id.to_string()))
            });
        delete_dependents(&mut transaction, &deleted, &Vec::from_iter(seats)).await?;
        transaction.commit().await.inspect(|()| self.request_scrub())
    }

    /// Its state cannot say who sat in it, so all seats are looked through.
    pub(crate) async fn delete_damaged_room(&self, id: RoomId) -> Result<(), StoreError> {
        let seats: Vec<SeatKey> = read!(self.database, "SELECT seats", |db| {
            sqlx::query_as(
                "SELECT player_id, room_create_time, room_id FROM seats WHERE room_id = $1",
            )
            .bind(id.as_str())
            .fetch_all(db)
        })?;
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("old rooms").await?;
        for sql in ["DELETE FROM rooms WHERE id = $1", "DELETE FROM outbox WHERE room_id = $1"] {
            transaction.execute(sql, row![id.as_str()]).await?;
        }
        delete_dependents(&mut transaction, &[id.as_str()], &seats).await?;
        transaction.commit().await.inspect(|()| self.request_scrub())
    }
}

/// Deletes the rows of other tables that belong to deleted rooms.
async fn delete_dependents(
    transaction: &mut Transaction<'_>,
    rooms: &[&str],
    seats: &[SeatKey],
) -> Result<(), StoreError> {
    for sql in [
        "DELETE FROM event_pages WHERE room_id IN ({rows})",
        "DELETE FROM games WHERE room_id IN ({rows})",
    ] {
        transaction.execute_rows(sql, rooms.iter().map(|&id| row![id]).collect()).await?;
    }
    for sql in [
        "DELETE FROM seats WHERE (player_id, room_create_time, room_id)
         IN (SELECT column1, column2, column3 FROM ({rows}) AS old)",
        "DELETE FROM requests WHERE (player_id, room_id) IN (SELECT column1, column3 FROM ({rows}) AS old)",
    ] {
        let rows = seats.iter().map(|(player, time, room)| row![&**player, *time, &**room]);
        transaction.execute_rows(sql, rows.collect()).await?;
    }
    Ok(())
}
