//! This service's SQL. What the two databases share is here, and each one's way to commit beside it.

mod damage;
mod deletion;
mod format;
mod lease;
mod notices;
mod outbox;
mod outcome;
mod postgres;
mod shared;
mod sqlite;
mod uptime;

use std::ops::Range;

use noughts_proto::{PlayerId, RoomId, paging::AfterRoom};
use noughts_service::observe::{Cause, Span};
use noughts_store::{Database, Schema, StoreError, in_time, read};
use opentelemetry::KeyValue;
use sqlx::{FromRow, postgres::PgRow, sqlite::SqliteRow};

use self::damage::{damaged, damaged_history};
pub(crate) use self::{
    outcome::{BatchError, Outcome},
    shared::{SharedStore, Versions},
    uptime::{Heartbeat, UptimeSpan},
};
use crate::{
    record::{Record, Write},
    room::{Event, Game, Room, Time},
};

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "rooms",
    written_at_start: &["uptime"],
    sqlite: &[
        include_str!("../../migrations/sqlite/0001_rooms.sql"),
        include_str!("../../migrations/sqlite/0002_rooms.sql"),
    ],
    postgres: &[
        include_str!("../../migrations/postgres/0001_rooms.sql"),
        include_str!("../../migrations/postgres/0002_rooms.sql"),
    ],
};

pub(crate) const LARGEST_BATCH: usize = 256;
pub(crate) const MOST_OPEN_ROOMS: u32 = 500;

const ROOM_MADE_BY: &str = "SELECT room_id FROM requests WHERE player_id = $1 AND request_id = $2";

pub(crate) struct Store {
    database: Database,
}

/// Which of a player's rooms to list, newest first.
pub(crate) struct RoomQuery {
    pub player: PlayerId,
    pub include_closed: bool,
    pub before: Option<AfterRoom>,
    pub limit: u32,
}

/// A room's id, version and state.
type RoomRow = (String, i64, Vec<u8>);

/// A row of a list of rooms. It is decoded only if it is wanted, since that replays its game.
pub(crate) struct ListedRoom {
    pub place: AfterRoom,
    version: i64,
    state: Vec<u8>,
}

impl ListedRoom {
    /// None if it is damaged, which must not hide the rest of the list.
    pub(crate) fn record(&self) -> Option<Record> {
        decode(self.place.1, self.version, &self.state).ok()
    }
}

impl Store {
    pub(crate) fn new(database: Database) -> Self {
        Self { database }
    }

    pub(crate) async fn scrub_forever(&self) {
        self.database.scrub_forever().await;
    }

    pub(crate) async fn close(&self) {
        self.database.close().await;
    }

    /// None unless other replicas can write too.
    pub(crate) fn shared(&self) -> Option<SharedStore> {
        match &self.database {
            Database::Sqlite(_) => None,
            // Not the readers: a flood of reads would fail the comparison, and end every stream.
            Database::Postgres(database) => Some(SharedStore(database.writers().clone())),
        }
    }

    /// For one of the writes in a batch.
    pub(crate) fn span_of_a_batch(&self, cause: Option<Cause>, size: usize) -> Option<Span> {
        let size = KeyValue::new("noughts.commit.batch_size", size as i64);
        self.database.span(cause, "UPDATE rooms").inspect(|span| span.describe([size]))
    }

    /// Stores writes to different rooms in one transaction, and gives the outcome of each.
    pub(crate) async fn write(&self, batch: &[&Write]) -> Result<Vec<Outcome>, BatchError> {
        match &self.database {
            Database::Sqlite(database) => sqlite::write(&mut *database.writer().await, batch).await,
            Database::Postgres(database) => postgres::write(database, batch).await,
        }
    }

    pub(crate) async fn room(&self, id: RoomId) -> Result<Option<Record>, StoreError> {
        let row = read!(self.database, "SELECT rooms", |db| {
            sqlx::query_as("SELECT id, version, state FROM rooms WHERE id = $1")
                .bind(id.as_str())
                .fetch_optional(db)
        })?;
        row.map(record).transpose()
    }

    pub(crate) async fn rooms_of(&self, query: &RoomQuery) -> Result<Vec<ListedRoom>, StoreError> {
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
        let sql =
            if query.include_closed { rooms_where!("TRUE") } else { rooms_where!("open = TRUE") };
        let (time, id) = bounds(&query.before);
        let rows = read!(self.database, "SELECT seats rooms", |db| {
            sqlx::query_as(sql)
                .bind(query.player.as_str())
                .bind(time)
                .bind(id)
                .bind(i64::from(query.limit))
                .fetch_all(db)
        })?;
        Ok(listed(rows))
    }

    /// Everyone's, newest first: those that the next `seats` seats are in.
    pub(crate) async fn newest_rooms(
        &self,
        before: Option<AfterRoom>,
        seats: u32,
    ) -> Result<Vec<ListedRoom>, StoreError> {
        const SQL: &str = "
            SELECT room_create_time, id, version, state FROM seats JOIN rooms ON id = room_id
            WHERE (room_create_time, room_id) < ($1, $2)
            ORDER BY room_create_time DESC, room_id DESC LIMIT $3";
        let (time, id) = bounds(&before);
        let mut rows: Vec<(i64, String, i64, Vec<u8>)> =
            read!(self.database, "SELECT seats rooms", |db| {
                sqlx::query_as(SQL).bind(time).bind(id).bind(i64::from(seats)).fetch_all(db)
            })?;
        rows.dedup_by(|one, other| one.1 == other.1);
        Ok(listed(rows))
    }

    pub(crate) async fn count_rooms(&self) -> Result<i64, StoreError> {
        read!(self.database, "SELECT rooms", |db| sqlx::query_scalar("SELECT count(*) FROM rooms")
            .fetch_one(db))
    }

    pub(crate) async fn count_open_rooms(&self) -> Result<i64, StoreError> {
        read!(self.database, "SELECT rooms", |db| {
            sqlx::query_scalar("SELECT count(*) FROM rooms WHERE due_time IS NOT NULL")
                .fetch_one(db)
        })
    }

    pub(crate) async fn count_open_rooms_of(&self, player: PlayerId) -> Result<i64, StoreError> {
        read!(self.database, "SELECT seats", |db| {
            sqlx::query_scalar("SELECT count(*) FROM seats WHERE player_id = $1 AND open = TRUE")
                .bind(player.as_str())
                .fetch_one(db)
        })
    }

    pub(crate) async fn room_made_by(
        &self,
        player: PlayerId,
        request_id: &str,
    ) -> Result<Option<RoomId>, StoreError> {
        let id: Option<String> = read!(self.database, "SELECT requests", |db| {
            sqlx::query_scalar(ROOM_MADE_BY)
                .bind(player.as_str())
                .bind(request_id.as_bytes())
                .fetch_optional(db)
        })?;
        id.as_deref().map(room_id).transpose()
    }

    /// Those of the numbered games that came before the room's latest, but for any that is damaged. Each
    /// is replayed only when it is taken.
    pub(crate) async fn earlier_games(
        &self,
        room: &Room,
        numbers: Range<i32>,
    ) -> Result<impl Iterator<Item = Game> + use<>, StoreError> {
        let games: Vec<Vec<u8>> = read!(self.database, "SELECT games", |db| {
            sqlx::query_scalar(
                "SELECT game FROM games WHERE room_id = $1 AND number >= $2 AND number < $3 ORDER BY number",
            )
            .bind(room.id.as_str())
            .bind(numbers.start)
            .bind(numbers.end.min(room.game_number()))
            .fetch_all(db)
        })?;
        let (id, terms) = (room.id, room.terms);
        let decode = move |game: Vec<u8>| {
            format::decode_game(&game, terms).ok_or_else(|| damaged_history(id))
        };
        Ok(games.into_iter().flat_map(decode))
    }

    /// The events after one version, up to another that ends a page.
    pub(crate) async fn paged_events(
        &self,
        id: RoomId,
        after: i64,
        last: i64,
    ) -> Result<Vec<Event>, StoreError> {
        let pages: Vec<(i64, Vec<u8>)> = read!(self.database, "SELECT event_pages", |db| {
            sqlx::query_as(
                "SELECT last_version, events FROM event_pages
                 WHERE room_id = $1 AND last_version > $2 AND last_version <= $3 ORDER BY last_version",
            )
            .bind(id.as_str())
            .bind(after)
            .bind(last)
            .fetch_all(db)
        })?;
        let mut events = Vec::new();
        for (last_version, page) in pages {
            events.extend(
                format::decode_page(&page, last_version).ok_or_else(|| damaged_history(id))?,
            );
        }
        events.retain(|event| event.version > after);
        // A gap must not pass unseen.
        if events.len() as i64 == last - after { Ok(events) } else { Err(damaged_history(id)) }
    }

    pub(crate) async fn earliest_due_time(&self) -> Result<Option<Time>, StoreError> {
        let earliest: Option<i64> = read!(self.database, "SELECT rooms", |db| {
            sqlx::query_scalar("SELECT min(due_time) FROM rooms WHERE due_time IS NOT NULL")
                .fetch_one(db)
        })?;
        Ok(earliest.map(Time))
    }

    /// Runs a statement whose parameters are all integers. It is given for SQLite, and for PostgreSQL.
    async fn on_a_writer<Row>(
        &self,
        [sqlite, postgres]: [&'static str; 2],
        parameters: &[i64],
    ) -> Result<Vec<Row>, StoreError>
    where
        Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        match &self.database {
            Database::Sqlite(database) => {
                let query =
                    parameters.iter().fold(sqlx::query_as(sqlite), |query, it| query.bind(it));
                Ok(query.fetch_all(&mut *database.writer().await).await?)
            }
            Database::Postgres(database) => {
                let query =
                    parameters.iter().fold(sqlx::query_as(postgres), |query, it| query.bind(it));
                in_time(query.fetch_all(database.writers())).await
            }
        }
    }
}

/// What every room of a page sorts before.
fn bounds(place: &Option<AfterRoom>) -> (i64, &str) {
    place.as_ref().map_or((i64::MAX, ""), |AfterRoom(time, id)| (*time, id.as_str()))
}

fn version((id, version): (String, i64)) -> Result<(RoomId, i64), StoreError> {
    Ok((room_id(&id)?, version))
}

fn record((id, version, state): RoomRow) -> Result<Record, StoreError> {
    decode(room_id(&id)?, version, &state)
}

fn decode(id: RoomId, version: i64, state: &[u8]) -> Result<Record, StoreError> {
    format::decode_record(state, id, version).ok_or_else(|| damaged(id))
}

fn listed(rows: Vec<(i64, String, i64, Vec<u8>)>) -> Vec<ListedRoom> {
    let listed = |(create_time, id, version, state): (_, String, _, _)| {
        Some(ListedRoom { place: AfterRoom(create_time, id.parse().ok()?), version, state })
    };
    rows.into_iter().filter_map(listed).collect()
}

fn room_id(stored: &str) -> Result<RoomId, StoreError> {
    stored.parse().map_err(|_| StoreError::Unreadable(format!("{stored:?} is not a room's id")))
}

#[cfg(test)]
mod tests;
