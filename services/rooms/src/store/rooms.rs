//! Reads rooms, their earlier games and their events.

use std::ops::Range;

use noughts_base::Time;
use noughts_proto::{PlayerId, RoomId, paging::AfterRoom};
use noughts_service::storage::{Result, room_id};
use noughts_store::{Rows, sql};

use super::{
    Store,
    damage::{damaged, damaged_history},
    format,
};
use crate::{
    record::Record,
    room::{Event, Game, Room},
};

/// Which of a player's rooms to list, newest first.
pub(crate) struct RoomQuery {
    pub player: PlayerId,
    pub include_closed: bool,
    pub before: Option<AfterRoom>,
    pub limit: u32,
}

/// A row of a list of rooms. It is decoded only if it is wanted, since that replays its game.
pub(crate) struct ListedRoom {
    pub cursor: AfterRoom,
    version: i64,
    state: Vec<u8>,
}

impl ListedRoom {
    /// `None` if the room is damaged, which must not hide the rest of the list.
    pub(crate) fn record(&self) -> Option<Record> {
        decode(self.cursor.1, self.version, &self.state).ok()
    }
}

impl Store {
    pub(crate) async fn room(&self, id: RoomId) -> Result<Option<Record>> {
        let select = sql!("SELECT version, state FROM rooms WHERE id = $1", id.as_str());
        let row: Option<(i64, Vec<u8>)> = self.database.read(select).await?.first()?;
        row.map(|(version, state)| decode(id, version, &state)).transpose()
    }

    pub(crate) async fn rooms_of(&self, query: &RoomQuery) -> Result<Vec<ListedRoom>> {
        macro_rules! rooms_where {
            ($condition:literal) => {
                concat!(
                    "SELECT room_create_time, id, version, state FROM seats JOIN rooms ON id = room_id
                     WHERE player_id = $1 AND (room_create_time, room_id) < ($2, $3) AND ",
                    $condition,
                    " ORDER BY room_create_time DESC, room_id DESC LIMIT $4"
                )
            };
        }
        // Two statements, so that the second can use the index of open seats.
        let select =
            if query.include_closed { rooms_where!("TRUE") } else { rooms_where!("open = TRUE") };
        let (time, id) = upper_bound(&query.before);
        let select = sql!(select, query.player.as_str(), time, id, query.limit);
        listed(&self.database.read(select).await?)
    }

    /// All players' rooms, newest first. The page is limited by seats, so it may have fewer rooms.
    pub(crate) async fn newest_rooms(
        &self,
        before: Option<AfterRoom>,
        seats: u32,
    ) -> Result<Vec<ListedRoom>> {
        let select =
            "SELECT room_create_time, id, version, state FROM seats JOIN rooms ON id = room_id
            WHERE (room_create_time, room_id) < ($1, $2)
            ORDER BY room_create_time DESC, room_id DESC LIMIT $3";
        let (time, id) = upper_bound(&before);
        let mut rooms = listed(&self.database.read(sql!(select, time, id, seats)).await?)?;
        rooms.dedup_by_key(|room| room.cursor);
        Ok(rooms)
    }

    pub(crate) async fn count_rooms(&self) -> Result<i64> {
        Ok(self.database.read(sql!("SELECT count(*) FROM rooms")).await?.one()?)
    }

    pub(crate) async fn count_open_rooms(&self) -> Result<i64> {
        let count = sql!("SELECT count(*) FROM rooms WHERE due_time IS NOT NULL");
        Ok(self.database.read(count).await?.one()?)
    }

    pub(crate) async fn count_open_rooms_of(&self, player: PlayerId) -> Result<i64> {
        let count = "SELECT count(*) FROM seats WHERE player_id = $1 AND open = TRUE";
        Ok(self.database.read(sql!(count, player.as_str())).await?.one()?)
    }

    pub(crate) async fn room_made_by(
        &self,
        player: PlayerId,
        request_id: &str,
    ) -> Result<Option<RoomId>> {
        let select = "SELECT room_id FROM requests WHERE player_id = $1 AND request_id = $2";
        let rows = self.database.read(sql!(select, player.as_str(), request_id.as_bytes())).await?;
        rows.first::<String>()?.as_deref().map(room_id).transpose()
    }

    /// The earlier games with these numbers, skipping damaged ones. Each is replayed lazily.
    pub(crate) async fn earlier_games(
        &self,
        room: &Room,
        numbers: Range<i32>,
    ) -> Result<impl Iterator<Item = Game> + use<>> {
        let select = "SELECT game FROM games WHERE room_id = $1 AND number >= $2 AND number < $3 ORDER BY number";
        let select =
            sql!(select, room.id.as_str(), numbers.start, numbers.end.min(room.game_number()));
        let games: Vec<Vec<u8>> = self.database.read(select).await?.all()?;
        let (id, terms) = (room.id, room.terms);
        let decode = move |game: Vec<u8>| format::decode_game(&game, terms);
        Ok(games.into_iter().flat_map(move |game| decode(game).ok_or_else(|| damaged_history(id))))
    }

    /// The events after version `after`, up to `last`, which must end a page.
    pub(crate) async fn paged_events(
        &self,
        id: RoomId,
        after: i64,
        last: i64,
    ) -> Result<Vec<Event>> {
        let select = "SELECT last_version, events FROM event_pages
            WHERE room_id = $1 AND last_version > $2 AND last_version <= $3 ORDER BY last_version";
        let pages = self.database.read(sql!(select, id.as_str(), after, last)).await?;
        let mut events = Vec::new();
        for (last_version, page) in pages.all::<(i64, Vec<u8>)>()? {
            let page = format::decode_page(&page, last_version);
            events.extend(page.ok_or_else(|| damaged_history(id))?);
        }
        events.retain(|event| event.version > after);
        // A missing page must not pass unseen.
        if events.len() as i64 == last - after { Ok(events) } else { Err(damaged_history(id)) }
    }
}

/// The creation time and id that every room of a page sorts before.
pub(super) fn upper_bound(cursor: &Option<AfterRoom>) -> (Time, &str) {
    cursor.as_ref().map_or((Time::MAX, ""), |AfterRoom(time, id)| (Time(*time), id.as_str()))
}

/// Reads rows of an id and a version.
pub(super) fn versions(rows: &Rows) -> Result<Vec<(RoomId, i64)>> {
    let rows: Vec<(String, i64)> = rows.all()?;
    rows.into_iter().map(|(id, version)| Ok((room_id(&id)?, version))).collect()
}

pub(super) fn decode(id: RoomId, version: i64, state: &[u8]) -> Result<Record> {
    format::decode_record(state, id, version).ok_or_else(|| damaged(id))
}

fn listed(rows: &Rows) -> Result<Vec<ListedRoom>> {
    let listed = |(create_time, id, version, state): (i64, String, i64, Vec<u8>)| {
        Some(ListedRoom { cursor: AfterRoom(create_time, id.parse().ok()?), version, state })
    };
    Ok(rows.all()?.into_iter().filter_map(listed).collect())
}
