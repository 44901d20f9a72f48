//! The `uptime` table: a row for each stretch in which players could move. Each write is one statement,
//! so a frozen replica holds no lock, and names the heartbeat that it follows, so only one replica's counts.
//! All of it goes through the writers' connections, so that a flood of reads cannot cause an outage.

use std::time::Duration;

use noughts_store::{StoreError, read};

use super::{Store, format};
use crate::room::{Outage, Time};

const ROOMS_AT_ONCE: i64 = 2000;

/// A stretch in which players could move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UptimeSpan {
    number: i64,
    /// The one before it. The first has none.
    pub outage: Option<Outage>,
}

/// The latest sign of life.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heartbeat {
    span: i64,
    pub time: Time,
    /// How long ago it was written, by the database's clock.
    pub age: Duration,
}

/// A statement for SQLite and one for PostgreSQL, with the database's time between the two parts.
macro_rules! with_database_time {
    ($before:literal, $after:literal) => {
        [
            concat!($before, " CAST(unixepoch('subsec') * 1000000 AS INTEGER) ", $after),
            concat!($before, " (extract(epoch FROM clock_timestamp()) * 1000000)::bigint ", $after),
        ]
    };
}

impl Store {
    /// The spans from one on, and the last one's heartbeat.
    pub(crate) async fn uptime_since(
        &self,
        first: Option<UptimeSpan>,
    ) -> Result<(Vec<UptimeSpan>, Option<Heartbeat>), StoreError> {
        let sql = with_database_time!(
            "SELECT number, outage_time, start_time, alive_time,",
            "- database_time FROM uptime WHERE number >= $1 ORDER BY number"
        );
        let rows: Vec<(i64, Option<i64>, i64, i64, i64)> =
            self.on_a_writer(sql, &[first.map_or(0, |span| span.number)]).await?;
        let spans = rows.iter().map(|&(number, outage_time, start_time, ..)| UptimeSpan {
            number,
            outage: outage_time.map(|start| Outage { start: Time(start), end: Time(start_time) }),
        });
        let heartbeat = rows.last().map(|&(span, _, _, time, age)| Heartbeat {
            span,
            time: Time(time),
            age: Time(0).until(Time(age)),
        });
        Ok((spans.collect(), heartbeat))
    }

    /// Stores the first sign of life, unless another replica has.
    pub(crate) async fn start_uptime(&self, Time(time): Time) -> Result<(), StoreError> {
        let sql = with_database_time!(
            "INSERT INTO uptime (number, start_time, alive_time, database_time) VALUES (1, $1, $1,",
            ") ON CONFLICT DO NOTHING"
        );
        self.on_a_writer::<()>(sql, &[time]).await.map(drop)
    }

    pub(crate) async fn store_heartbeat(
        &self,
        last: Heartbeat,
        now: Time,
    ) -> Result<(), StoreError> {
        let sql = with_database_time!(
            "UPDATE uptime SET alive_time = $3, database_time =",
            "WHERE number = $1 AND alive_time = $2"
        );
        self.on_a_writer::<()>(sql, &[last.span, last.time.0, now.0]).await.map(drop)
    }

    /// Records an outage from the last heartbeat until now. False if that heartbeat is no longer the last.
    pub(crate) async fn store_outage(
        &self,
        last: Heartbeat,
        now: Time,
    ) -> Result<bool, StoreError> {
        let sql = with_database_time!(
            "INSERT INTO uptime (number, outage_time, start_time, alive_time, database_time)
             SELECT number + 1, alive_time, $3, $3,",
            "FROM uptime WHERE number = $1 AND alive_time = $2 ON CONFLICT DO NOTHING RETURNING number"
        );
        Ok(!self.on_a_writer::<()>(sql, &[last.span, last.time.0, now.0]).await?.is_empty())
    }

    pub(crate) async fn forget_outages_before(&self, Time(time): Time) -> Result<(), StoreError> {
        self.on_a_writer::<()>(["DELETE FROM uptime WHERE start_time < $1"; 2], &[time])
            .await
            .map(drop)
    }

    /// The last sign of life of 0.1.0, which wrote no heartbeats. It reads every such room, once.
    pub(crate) async fn last_write_of_format_1(&self) -> Result<Option<Time>, StoreError> {
        let (mut after, mut latest) = (String::new(), None);
        loop {
            let mut rooms: Vec<(String, i64, Vec<u8>)> =
                read!(self.database, "SELECT rooms", |db| {
                    sqlx::query_as(
                        "SELECT id, format, state FROM rooms WHERE id > $1 ORDER BY id LIMIT $2",
                    )
                    .bind(&after)
                    .bind(ROOMS_AT_ONCE)
                    .fetch_all(db)
                })?;
            let old = rooms.iter().filter(|(_, format, _)| *format == 1);
            latest =
                old.map(|(.., state)| format::time_of_last_event(state)).fold(latest, Option::max);
            let Some((last, ..)) = rooms.pop() else { return Ok(latest) };
            after = last;
        }
    }
}
