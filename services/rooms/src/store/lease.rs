//! Takes rooms whose time has come, by putting that time off. If the taker dies, it comes again.

use noughts_proto::RoomId;
use noughts_store::StoreError;

use super::{Store, record, version};
use crate::{record::Record, room::Time};

/// The statement for SQLite, and the one for PostgreSQL. That passes over rooms that are being written,
/// so it never waits and cannot deadlock.
#[rustfmt::skip]
macro_rules! lease_by {
    ($time:literal, $order:literal, $columns:literal) => {
        [
            concat!(
                "UPDATE rooms SET ", $time, " = $2 WHERE serial IN (
                     SELECT serial FROM rooms WHERE ", $time, " <= $1 ORDER BY ", $time, " ", $order, " LIMIT $3
                 ) RETURNING ", $columns
            ),
            concat!(
                "UPDATE rooms SET ", $time, " = $2 WHERE id = ANY (ARRAY(
                     SELECT id FROM rooms WHERE ", $time, " <= $1 ORDER BY ", $time, " ", $order, " LIMIT $3
                     FOR NO KEY UPDATE SKIP LOCKED
                 )) RETURNING ", $columns
            ),
        ]
    };
}

impl Store {
    /// Gives the rooms that owe a chore, with their versions. The latest due come first, so that a clock's
    /// end does not wait behind all the rooms that fell due during an outage.
    pub(crate) async fn lease(
        &self,
        now: Time,
        until: Time,
        limit: u32,
    ) -> Result<Vec<(RoomId, i64)>, StoreError> {
        let sql = lease_by!("due_time", "DESC", "id, version");
        let rows = self.on_a_writer(sql, &[now.0, until.0, limit.into()]).await?;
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
        let sql = lease_by!("notice_time", "ASC", "told_time, id, version, state");
        let rows = self.on_a_writer(sql, &[now.0, until.0, limit.into()]).await?;
        let load =
            |(told, id, version, state)| Some((record((id, version, state)).ok()?, Time(told)));
        Ok(rows.into_iter().filter_map(load).collect())
    }
}
