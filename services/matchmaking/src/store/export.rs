//! The lists of an export, a page at a time.

use noughts_proto::{
    PlayerId,
    v1::{Mark, RatedGame, RoomRequest},
};
use noughts_store::{StoreError, read};

use super::{Store, ratings::was_provisional};

const AT_ONCE: i64 = 200;

impl Store {
    /// In order of the rooms' ids, from after one.
    pub(crate) async fn rated_games_of(
        &self,
        player: PlayerId,
        after: &str,
    ) -> Result<Vec<RatedGame>, StoreError> {
        const SQL: &str = "
            SELECT room_id, mark, old_rating, new_rating, new_deviation, established FROM rating_changes
            WHERE player_id = $1 AND room_id > $2 ORDER BY room_id LIMIT $3";
        type Row = (String, String, f64, f64, f64, i64);
        let rows: Vec<Row> = read!(self.database, "SELECT rating_changes", |db| {
            sqlx::query_as(SQL).bind(player.as_str()).bind(after).bind(AT_ONCE).fetch_all(db)
        })?;
        let show = |(room_id, mark, old_rating, new_rating, new_deviation, established): Row| {
            let mark = if mark == "X" { Mark::X } else { Mark::O }.into();
            let provisional = was_provisional(established, new_deviation);
            RatedGame { room_id, mark, old_rating, new_rating, new_deviation, provisional }
        };
        Ok(rows.into_iter().map(show).collect())
    }

    /// In order of their request ids, from after one. Each comes with its id as it is stored.
    pub(crate) async fn searches_of(
        &self,
        player: PlayerId,
        after: &[u8],
    ) -> Result<Vec<(Vec<u8>, RoomRequest)>, StoreError> {
        let rows: Vec<(Vec<u8>, String)> = read!(self.database, "SELECT searches", |db| {
            sqlx::query_as(
                "SELECT request_id, room_id FROM searches WHERE player_id = $1 AND request_id > $2
                 ORDER BY request_id LIMIT $3",
            )
            .bind(player.as_str())
            .bind(after)
            .bind(AT_ONCE)
            .fetch_all(db)
        })?;
        let show = |(id, room_id): (Vec<u8>, _)| {
            // A search that came without an id was given random bytes.
            let request_id = String::from_utf8(id.clone()).unwrap_or_default();
            (id, RoomRequest { request_id, room_id })
        };
        Ok(rows.into_iter().map(show).collect())
    }
}
