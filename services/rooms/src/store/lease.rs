//! Takes rooms whose time has come, by putting that time off. If the taker dies, it comes again.

use noughts_proto::RoomId;
use noughts_store::{Database, StoreError, in_time};
use sqlx::{FromRow, postgres::PgRow, sqlite::SqliteRow};

use super::{Store, record, version};
use crate::{record::Record, room::Time};

/// The statement for SQLite, and the one for PostgreSQL. That passes over rooms that are being written,
/// so it never waits and cannot deadlock.
macro_rules! lease_by {
    ($time:literal, $columns:literal) => {
        [
            concat!(
                "UPDATE rooms SET ",
                $time,
                " = $2 WHERE serial IN (
                     SELECT serial FROM rooms WHERE ",
                $time,
                " <= $1 ORDER BY ",
                $time,
                " LIMIT $3
                 ) RETURNING ",
                $columns
            ),
            concat!(
                "UPDATE rooms SET ",
                $time,
                " = $2 WHERE id = ANY (ARRAY(
                     SELECT id FROM rooms WHERE ",
                $time,
                " <= $1 ORDER BY ",
                $time,
                " LIMIT $3
                     FOR NO KEY UPDATE SKIP LOCKED
                 )) RETURNING ",
                $columns
            ),
        ]
    };
}

impl Store {
    /// Gives the rooms that owe a chore, with their versions.
    pub(crate) async fn lease(
        &self,
        now: Time,
        until: Time,
        limit: u32,
    ) -> Result<Vec<(RoomId, i64)>, StoreError> {
        let rows = self.put_off(lease_by!("due_time", "id, version"), now, until, limit).await?;
        rows.into_iter().map(version).collect()
    }

    /// Gives the rooms that owe a notice, each with the time that it has been told up to. One that
    /// is damaged is left out.
    pub(crate) async fn lease_notices(
        &self,
        now: Time,
        until: Time,
        limit: u32,
    ) -> Result<Vec<(Record, Time)>, StoreError> {
        let sql = lease_by!("notice_time", "told_time, id, version, state");
        let load =
            |(told, id, version, state)| Some((record((id, version, state)).ok()?, Time(told)));
        Ok(self.put_off(sql, now, until, limit).await?.into_iter().filter_map(load).collect())
    }

    async fn put_off<Row>(
        &self,
        [sqlite, postgres]: [&'static str; 2],
        Time(now): Time,
        Time(until): Time,
        limit: u32,
    ) -> Result<Vec<Row>, StoreError>
    where
        Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        let limit = i64::from(limit);
        match &self.database {
            Database::Sqlite(database) => {
                let lease = sqlx::query_as(sqlite).bind(now).bind(until).bind(limit);
                Ok(lease.fetch_all(&mut *database.writer().await).await?)
            }
            Database::Postgres(database) => {
                let lease = sqlx::query_as(postgres).bind(now).bind(until).bind(limit);
                in_time(lease.fetch_all(database.writers())).await
            }
        }
    }
}
