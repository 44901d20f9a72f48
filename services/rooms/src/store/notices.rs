//! When the next notice is due, and how far each room's players have been told.
//!
//! Notices have no outbox. Each move of a brisk game would write and delete a row, and rows would pile
//! up while no notifier runs.

use noughts_base::Time;
use noughts_proto::internal::v1::Receipt;
use noughts_service::storage::Result;
use noughts_store::{Statement, row, sql};

use super::Store;

/// Leaves `notice_time` alone in a room that has changed meanwhile, since that change set it.
macro_rules! acknowledge_from {
    ($receipts:literal) => {
        concat!(
            "UPDATE rooms SET told_time = column3, notice_time = CASE WHEN version = column2
             THEN nullif(column4, 0) ELSE notice_time END FROM ",
            $receipts,
            " AS receipts WHERE id = column1 AND told_time <= column3"
        )
    };
}

impl Store {
    pub(crate) async fn earliest_notice_time(&self) -> Result<Option<Time>> {
        let select = sql!("SELECT min(notice_time) FROM rooms WHERE notice_time IS NOT NULL");
        Ok(self.database.read(select).await?.one()?)
    }

    pub(crate) async fn acknowledge_notices(&self, receipts: &[Receipt]) -> Result<()> {
        let rows =
            receipts.iter().map(|it| row![it.room_id, it.version, it.told_time, it.next_time()]);
        let acknowledge = if self.is_shared() {
            // Locks the rooms in id order, as a batch of moves does, so the two cannot deadlock.
            let acknowledge = acknowledge_from!(
                "(SELECT asked.* FROM (
                     SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[])
                     AS asked (column1, column2, column3, column4) ORDER BY column1 COLLATE \"C\"
                 ) AS asked, LATERAL (SELECT FROM rooms WHERE id = column1 FOR NO KEY UPDATE) AS locked)"
            );
            Statement::with_arrays(acknowledge, rows)
        } else {
            Statement::with_rows(acknowledge_from!("({rows})"), rows)
        };
        Ok(self.database.write(acknowledge).await.map(drop)?)
    }
}
