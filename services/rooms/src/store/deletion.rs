//! The SQL for exporting and deleting players, and for deleting old or damaged rooms.

use noughts_base::Time;
use noughts_proto::{PlayerId, RoomId, paging::AfterRoom};
use noughts_service::storage::{Result, room_id};
use noughts_store::{Statement, Transaction, row, sql};

use super::{Store, feed::uncounted, history, new_results::RESULTS_LOCK, rooms::upper_bound};
use crate::room::Room;

/// A seat's player, its room's creation time, its room, and a time after that room's last game.
type SeatKey = (String, Time, String, Time);

impl Store {
    /// A player's rooms, newest first. No room's state is read, so a damaged one hides no other.
    pub(crate) async fn seats_of(
        &self,
        player: PlayerId,
        before: Option<AfterRoom>,
        limit: u32,
    ) -> Result<Vec<AfterRoom>> {
        let select = "SELECT room_create_time, room_id FROM seats
            WHERE player_id = $1 AND (room_create_time, room_id) < ($2, $3)
            ORDER BY room_create_time DESC, room_id DESC LIMIT $4";
        let (time, id) = upper_bound(&before);
        let seats = self.database.read(sql!(select, player.as_str(), time, id, limit)).await?;
        let seats: Vec<(i64, String)> = seats.all()?;
        seats.into_iter().map(|(time, id)| Ok(AfterRoom(time, room_id(&id)?))).collect()
    }

    /// A request's id is the caller's own text, so it counts as personal data.
    pub(crate) async fn delete_requests(&self, player: PlayerId) -> Result<()> {
        let delete = sql!("DELETE FROM requests WHERE player_id = $1", player.as_str());
        self.database.traced("DELETE requests", self.database.write(delete)).await?;
        self.database.request_scrub();
        Ok(())
    }

    /// The player's request ids after `after`, each with the room that it created.
    pub(crate) async fn requests_of(
        &self,
        player: PlayerId,
        after: &str,
        limit: u32,
    ) -> Result<Vec<(Vec<u8>, String)>> {
        let select =
            "SELECT request_id, room_id FROM requests WHERE player_id = $1 AND request_id > $2
            ORDER BY request_id LIMIT $3";
        let select = sql!(select, player.as_str(), after.as_bytes(), limit);
        Ok(self.database.read(select).await?.all()?)
    }

    /// The ids among these that name no stored room.
    pub(crate) async fn missing_rooms(&self, ids: &[String]) -> Result<Vec<String>> {
        let select = "SELECT column1 FROM ({rows}) AS asked WHERE (SELECT 1 FROM rooms WHERE id = column1) IS NULL";
        let select = Statement::with_rows(select, ids.iter().map(|id| row![id]));
        Ok(self.database.read(select).await?.all()?)
    }

    /// Deletes closed rooms, except those with a result that is not numbered or not rated yet.
    pub(crate) async fn delete_rooms(&self, rooms: &[Room]) -> Result<()> {
        let mut transaction = self.database.transaction(&[RESULTS_LOCK]).await?;
        let delete = concat!(
            "DELETE FROM rooms WHERE id IN ({rows}) AND id NOT IN (
                 SELECT room_id FROM new_results UNION ALL SELECT room_id FROM results WHERE ",
            uncounted!(),
            ") RETURNING id"
        );
        let delete = Statement::with_rows(delete, rooms.iter().map(|room| row![room.id.as_str()]));
        let deleted: Vec<String> = transaction.run(delete).await?.all()?;
        let mut seats = Vec::new();
        for room in rooms.iter().filter(|room| deleted.contains(&room.id.to_string())) {
            let seat =
                |id: PlayerId| (id.to_string(), room.create_time, room.id.to_string(), room.time);
            seats.extend(room.players().map(seat));
        }
        self.delete_dependents(transaction, &deleted, &seats).await
    }

    /// A damaged room's state cannot say who sat in it, so all seats are looked through.
    pub(crate) async fn delete_damaged_room(&self, id: RoomId) -> Result<()> {
        let select =
            "SELECT player_id, room_create_time, room_id, $2 FROM seats WHERE room_id = $1";
        let seats = self.database.read(sql!(select, id.as_str(), Time::MAX)).await?.all()?;
        let mut transaction = self.database.transaction(&[RESULTS_LOCK]).await?;
        for delete in
            ["DELETE FROM rooms WHERE id = $1", "DELETE FROM new_results WHERE room_id = $1"]
        {
            transaction.run(sql!(delete, id.as_str())).await?;
        }
        self.delete_dependents(transaction, &[id.to_string()], &seats).await
    }

    /// Deletes the rows of other tables that belong to deleted rooms, and commits.
    async fn delete_dependents(
        &self,
        mut transaction: Transaction,
        rooms: &[String],
        seats: &[SeatKey],
    ) -> Result<()> {
        for delete in [
            "DELETE FROM event_pages WHERE room_id IN ({rows})",
            "DELETE FROM games WHERE room_id IN ({rows})",
            "DELETE FROM requests WHERE player_id = '0000000000000000' AND room_id IN ({rows})",
            "DELETE FROM results WHERE number <= 0 AND room_id IN ({rows})",
        ] {
            transaction.run(Statement::with_rows(delete, rooms.iter().map(|id| row![id]))).await?;
        }
        let seats = Vec::from_iter(
            seats.iter().map(|(player, start, room, end)| row![player, start, room, end]),
        );
        for delete in [
            "DELETE FROM seats WHERE (player_id, room_create_time, room_id)
             IN (SELECT column1, column2, column3 FROM ({rows}) AS old)",
            "DELETE FROM requests WHERE (player_id, room_id) IN (SELECT column1, column3 FROM ({rows}) AS old)",
        ] {
            transaction.run(Statement::with_rows(delete, seats.clone())).await?;
        }
        history::delete_results(&mut transaction, seats).await?;
        self.database.request_scrub();
        Ok(transaction.commit().await?)
    }
}
