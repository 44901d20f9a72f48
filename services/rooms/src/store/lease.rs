//! Leases due rooms by postponing their due time, so they fall due again if the holder dies.

use noughts_base::Time;
use noughts_proto::RoomId;
use noughts_service::storage::Result;
use noughts_store::sql;

use super::{
    Store,
    rooms::{decode, versions},
};
use crate::record::Record;

/// The statements for SQLite and PostgreSQL. The latter skips locked rooms, so it never waits and
/// cannot deadlock.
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
    pub(crate) async fn earliest_due_time(&self) -> Result<Option<Time>> {
        let select = sql!("SELECT min(due_time) FROM rooms WHERE due_time IS NOT NULL");
        Ok(self.database.read(select).await?.one()?)
    }

    /// Gives the rooms whose job is due, with their versions. The latest due come first, so that a
    /// clock's end does not wait behind all the rooms that fell due during an outage.
    pub(crate) async fn lease(
        &self,
        now: Time,
        until: Time,
        limit: u32,
    ) -> Result<Vec<(RoomId, i64)>> {
        let lease = self.database.dialect(lease_by!("due_time", "DESC", "id, version"));
        versions(&self.database.write(sql!(lease, now, until, limit)).await?)
    }

    /// Gives the rooms whose notice is due, each with the time up to which its players have been
    /// told. A damaged room is left out.
    pub(crate) async fn lease_notices(
        &self,
        now: Time,
        until: Time,
        limit: u32,
    ) -> Result<Vec<(Record, Time)>> {
        let lease =
            self.database.dialect(lease_by!("notice_time", "ASC", "told_time, id, version, state"));
        let load = |(told, id, version, state): (Time, String, i64, Vec<u8>)| {
            Some((decode(id.parse().ok()?, version, &state).ok()?, told))
        };
        let leased = self.database.write(sql!(lease, now, until, limit)).await?;
        Ok(leased.all()?.into_iter().filter_map(load).collect())
    }
}
