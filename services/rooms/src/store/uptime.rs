//! The `uptime` table: a row for each span in which players could move. Each write is one
//! statement, so a frozen replica holds no lock, and names the heartbeat that it follows, so only
//! one replica's write counts. Queries use the write connections, so that a flood of reads cannot
//! cause an outage.

use std::time::Duration;

use noughts_base::{LogThrottle, Time};
use noughts_service::storage::Result;
use noughts_store::sql;

use super::{Store, format};
use crate::room::Outage;

const ROOMS_PER_QUERY: i64 = 2000;
/// Fewer are read too quickly to log the progress.
const MANY_ROOMS: usize = 100_000;

/// A stretch in which players could move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct UptimeSpan {
    number: i64,
    /// The outage before this span. The first span has none.
    pub outage: Option<Outage>,
}

/// The latest heartbeat of any replica.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heartbeat {
    span: i64,
    pub time: Time,
    /// How long ago it was written, by the database's clock.
    pub age: Duration,
}

impl Heartbeat {
    /// This heartbeat as it is after [`Store::store_heartbeat`] at `time`.
    pub(crate) fn renewed(self, time: Time) -> Self {
        Self { time, age: Duration::ZERO, ..self }
    }
}

/// A statement for SQLite and one for PostgreSQL, with the database's time between the parts.
macro_rules! with_database_time {
    ($before:literal, $after:literal) => {
        [
            concat!($before, " CAST(unixepoch('subsec') * 1000000 AS INTEGER) ", $after),
            concat!($before, " (extract(epoch FROM clock_timestamp()) * 1000000)::bigint ", $after),
        ]
    };
}

impl Store {
    /// The spans from `first` on, and the last one's heartbeat.
    pub(crate) async fn uptime_since(
        &self,
        first: Option<UptimeSpan>,
    ) -> Result<(Vec<UptimeSpan>, Option<Heartbeat>)> {
        let statement = with_database_time!(
            "SELECT number, outage_time, start_time, alive_time,",
            "- database_time FROM uptime WHERE number >= $1 ORDER BY number"
        );
        let select = sql!(self.database.dialect(statement), first.map_or(0, |span| span.number));
        let rows: Vec<(i64, Option<Time>, Time, Time, Time)> =
            self.database.write(select).await?.all()?;
        let spans = rows.iter().map(|&(number, outage_time, start_time, ..)| UptimeSpan {
            number,
            outage: outage_time.map(|start| Outage { start, end: start_time }),
        });
        let heartbeat = rows.last().map(|&(span, _, _, time, age)| Heartbeat {
            span,
            time,
            age: Time(0).until(age),
        });
        Ok((spans.collect(), heartbeat))
    }

    /// Stores the first heartbeat, unless another replica has.
    pub(crate) async fn start_uptime(&self, time: Time) -> Result<()> {
        let statement = with_database_time!(
            "INSERT INTO uptime (number, start_time, alive_time, database_time) VALUES (1, $1, $1,",
            ") ON CONFLICT DO NOTHING"
        );
        Ok(self.database.write(sql!(self.database.dialect(statement), time)).await.map(drop)?)
    }

    pub(crate) async fn store_heartbeat(&self, last: Heartbeat, now: Time) -> Result<()> {
        let statement = with_database_time!(
            "UPDATE uptime SET alive_time = $3, database_time =",
            "WHERE number = $1 AND alive_time = $2"
        );
        let update = sql!(self.database.dialect(statement), last.span, last.time, now);
        Ok(self.database.write(update).await.map(drop)?)
    }

    /// Records an outage, whose end is a heartbeat. False if one later than `last` has been stored.
    pub(crate) async fn store_outage(&self, last: Heartbeat, outage: Outage) -> Result<bool> {
        let statement = with_database_time!(
            "INSERT INTO uptime (number, outage_time, start_time, alive_time, database_time)
             SELECT number + 1, $3, $4, $4,",
            "FROM uptime WHERE number = $1 AND alive_time = $2 ON CONFLICT DO NOTHING RETURNING number"
        );
        let insert =
            sql!(self.database.dialect(statement), last.span, last.time, outage.start, outage.end);
        Ok(!self.database.write(insert).await?.is_empty())
    }

    pub(crate) async fn delete_outages_before(&self, time: Time) -> Result<()> {
        let delete = sql!("DELETE FROM uptime WHERE start_time < $1", time);
        Ok(self.database.write(delete).await.map(drop)?)
    }

    /// When release 0.1.0, which had no heartbeats, last wrote. Scans every room, so it runs once.
    pub(crate) async fn last_write_of_format_1(&self) -> Result<Option<Time>> {
        let (mut after, mut latest, mut count) = (String::new(), None, 0);
        let progress = LogThrottle::every(Duration::from_secs(2));
        loop {
            if count >= MANY_ROOMS && progress.allows() {
                tracing::info!("looking for the last write of 0.1.0: {count} rooms read so far");
            }
            let select = "SELECT id, format, state FROM rooms WHERE id > $1 ORDER BY id LIMIT $2";
            let mut rooms: Vec<(String, i64, Vec<u8>)> =
                self.database.read(sql!(select, after, ROOMS_PER_QUERY)).await?.all()?;
            count += rooms.len();
            let old = rooms.iter().filter(|(_, format, _)| *format == 1);
            latest =
                old.map(|(.., state)| format::time_of_last_event(state)).fold(latest, Option::max);
            let Some((last, ..)) = rooms.pop() else { return Ok(latest) };
            after = last;
        }
    }
}
