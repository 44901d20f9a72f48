//! When the next notice is due, and how far each room's players have been told.

use noughts_proto::internal::v1::Receipt;
use noughts_store::{Database, StoreError, in_time, read, row};

use super::Store;
use crate::room::Time;

/// A room that has changed meanwhile has its own new time.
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
    pub(crate) async fn earliest_notice_time(&self) -> Result<Option<Time>, StoreError> {
        let earliest: Option<i64> = read!(self.database, "SELECT rooms", |db| {
            sqlx::query_scalar("SELECT min(notice_time) FROM rooms WHERE notice_time IS NOT NULL")
                .fetch_one(db)
        })?;
        Ok(earliest.map(Time))
    }

    pub(crate) async fn acknowledge_notices(&self, receipts: &[Receipt]) -> Result<(), StoreError> {
        let Database::Postgres(database) = &self.database else {
            let mut writer = self.database.writer().await?;
            let mut transaction = writer.take_turn("notices").await?;
            let rows = receipts
                .iter()
                .map(|it| row![&*it.room_id, it.version, it.told_time, it.next_time()]);
            transaction.execute_rows(acknowledge_from!("({rows})"), rows.collect()).await?;
            return transaction.commit().await;
        };
        // One statement, locking in id order, for the same reasons as a batch of moves.
        let acknowledge = sqlx::query(acknowledge_from!(
            "(SELECT asked.* FROM (
                 SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[])
                 AS asked (column1, column2, column3, column4) ORDER BY column1 COLLATE \"C\"
             ) AS asked, LATERAL (SELECT FROM rooms WHERE id = column1 FOR NO KEY UPDATE) AS locked)"
        ));
        let column = |value: fn(&Receipt) -> i64| Vec::from_iter(receipts.iter().map(value));
        let acknowledge = (acknowledge
            .bind(Vec::from_iter(receipts.iter().map(|it| &*it.room_id))))
        .bind(column(|it| it.version))
        .bind(column(|it| it.told_time))
        .bind(column(Receipt::next_time));
        in_time(acknowledge.execute(database.writers())).await.map(drop)
    }
}
