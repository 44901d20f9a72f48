//! Reads the feed of results, and keeps the cursors of the server's own readers.

use noughts_base::{Time, observe::TraceParent};
use noughts_proto::{internal::v1::Reader, paging::AfterResult};
use noughts_service::storage::Result;
use noughts_store::{FromRow, Row, StoreError, sql};

use super::{Store, damage::damaged_history, format, rooms::decode};
use crate::room::{Game, Room};

/// A row of the feed or of a history. It is decoded only if it is wanted, since that replays games.
pub(crate) struct StoredResult {
    pub number: i64,
    /// In the feed, when it got its number. In a history, when the game ended.
    pub time: Time,
    pub room_id: String,
    pub game_number: i32,
    pub is_rated: bool,
    pub trace_parent: Option<TraceParent>,
    room: Option<(i64, Vec<u8>)>,
    earlier_game: Option<Vec<u8>>,
}

/// Makes a [`StoredResult`] of each row of `$page`, which has its first six columns.
macro_rules! with_rooms {
    ($page:expr, $order:literal) => {
        concat!(
            "SELECT page.*, version, state, game FROM (",
            $page,
            ") AS page LEFT JOIN rooms ON rooms.id = page.room_id
             LEFT JOIN games ON games.room_id = page.room_id AND games.number = page.game_number ORDER BY ",
            $order
        )
    };
}
pub(super) use with_rooms;

macro_rules! results_where {
    ($condition:expr) => {
        with_rooms!(
            concat!(
                "SELECT number, number_time, room_id, game_number, rated, trace_parent FROM results WHERE ",
                $condition,
                " ORDER BY number LIMIT $1"
            ),
            "page.number"
        )
    };
}

/// The condition for the results that the ratings have yet to count.
macro_rules! uncounted {
    () => {
        "rated = 1 AND number > coalesce((SELECT number FROM feed_cursors WHERE name = 'READER_RATINGS'), -1000000000)"
    };
}
pub(super) use uncounted;

impl FromRow for StoredResult {
    fn from_row(row: &Row) -> Result<Self, StoreError> {
        Ok(Self {
            number: row.get(0)?,
            time: row.get(1)?,
            room_id: row.get(2)?,
            game_number: row.get::<i64>(3)? as i32,
            is_rated: row.get::<i64>(4)? == 1,
            trace_parent: row
                .get::<Option<Vec<u8>>>(5)?
                .and_then(|it| TraceParent::from_bytes(&it)),
            room: Option::zip(row.get(6)?, row.get(7)?),
            earlier_game: row.get(8)?,
        })
    }
}

impl StoredResult {
    /// `None` if the room or the game is damaged, which must not hold up the results after it.
    pub(crate) fn decode(&self) -> Option<(Room, Game)> {
        let (id, (version, state)) = (self.room_id.parse().ok()?, self.room.as_ref()?);
        let mut room = decode(id, *version, state).ok()?.room;
        let game = match &self.earlier_game {
            Some(game) => {
                format::decode_game(game, room.terms).ok_or_else(|| damaged_history(id)).ok()
            }
            None => room.game.take_if(|game| game.number == self.game_number),
        };
        Some((room, game?))
    }
}

impl Store {
    pub(crate) async fn results_after(&self, number: i64, limit: u32) -> Result<Vec<StoredResult>> {
        Ok(self.database.read(sql!(results_where!("number > $2"), limit, number)).await?.all()?)
    }

    /// Whether the feed has lost the results up to a cursor, and given their numbers to others or
    /// has yet to. That happens when a backup is restored.
    pub(crate) async fn is_stale(&self, AfterResult { number, time }: AfterResult) -> Result<bool> {
        let select = "SELECT 1 WHERE $1 > coalesce((SELECT number FROM feed_cursors WHERE name = 'end'), 0)
            UNION ALL SELECT 1 FROM (SELECT * FROM results WHERE number <= $1 ORDER BY number DESC LIMIT 1) AS last
            WHERE number_time > $2 OR (number = $1 AND number_time <> $2)";
        Ok(!self.database.read(sql!(select, number, time)).await?.is_empty())
    }

    /// The oldest results that a reader has not acknowledged.
    pub(crate) async fn unread_results(
        &self,
        reader: Reader,
        limit: u32,
    ) -> Result<Vec<StoredResult>> {
        let select = match reader {
            Reader::Ratings => sql!(results_where!(uncounted!()), limit),
            _ => {
                let select = results_where!(
                    "number > coalesce((SELECT number FROM feed_cursors WHERE name = $2), 0)"
                );
                sql!(select, limit, reader.as_str_name())
            }
        };
        Ok(self.database.read(select).await?.all()?)
    }

    pub(crate) async fn acknowledge_results(&self, reader: Reader, number: i64) -> Result<()> {
        let advance = "INSERT INTO feed_cursors VALUES ($1, $2, 0)
            ON CONFLICT (name) DO UPDATE SET number = $2 WHERE feed_cursors.number < $2";
        Ok(self.database.write(sql!(advance, reader.as_str_name(), number)).await.map(drop)?)
    }

    /// Acknowledges the results that got their number before a time.
    pub(crate) async fn skip_results(&self, reader: Reader, before: Time) -> Result<()> {
        let select = "SELECT number FROM results WHERE number_time < $2
            AND number > coalesce((SELECT number FROM feed_cursors WHERE name = $1), 0) ORDER BY number DESC LIMIT 1";
        match self.database.read(sql!(select, reader.as_str_name(), before)).await?.first()? {
            Some(number) => self.acknowledge_results(reader, number).await,
            None => Ok(()),
        }
    }

    /// When the oldest rated game that is not counted yet ended.
    pub(crate) async fn oldest_uncounted_time(&self) -> Result<Option<Time>> {
        let select = concat!(
            "SELECT min(end_time) FROM (SELECT end_time FROM new_results WHERE rated = 1 AND in_feed = 1
             UNION ALL SELECT end_time FROM results WHERE ",
            uncounted!(),
            ") AS waiting"
        );
        Ok(self.database.read(sql!(select)).await?.one()?)
    }
}
