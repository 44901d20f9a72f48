//! A batch is one statement: one round trip, and no lock that a frozen replica could sit on. Only a
//! batch with newcomers needs a transaction, to check them first.

use std::collections::HashSet;

use noughts_proto::PlayerId;
use noughts_store::{Database, Statement, StoreError, Value, row};

use super::{outcome::Outcome, rows::WriteRows, seat_checks};
use crate::store::{format::FORMAT, new_results};

pub(super) async fn commit(
    database: &Database,
    batch: &mut [WriteRows<'_>],
) -> Result<(), StoreError> {
    let stored = if batch.iter().all(|write| write.newcomer.is_none()) {
        database.write(statement(batch)).await?
    } else {
        let mut transaction = seat_checks::begin_and_check(database, batch).await?;
        let stored = transaction.run(statement(batch)).await?;
        transaction.commit().await?;
        stored
    };
    // The statement passes over a room that another replica has changed meanwhile.
    let stored = HashSet::<String>::from_iter(stored.all()?);
    for write in batch.iter_mut().filter(|write| write.is_accepted() && !stored.contains(write.id))
    {
        write.outcome = Outcome::Conflict;
    }
    Ok(())
}

fn statement(batch: &[WriteRows]) -> Statement {
    let rows = batch.iter().filter(|write| write.is_accepted()).map(row_of);
    Statement::with_arrays(include_str!("postgres_batch.sql"), rows)
}

/// In the order of the statement's `batch` table.
#[rustfmt::skip]
fn row_of(write: &WriteRows) -> Vec<Value> {
    let [seated_x, seated_o] = [0, 1].map(|index| write.seated.get(index).map(PlayerId::as_str));
    let [closed_x, closed_o] = [0, 1].map(|index| write.closed.get(index).map(PlayerId::as_str));
    let mut row = row![
        write.id, write.create_time, write.expected_version, write.version, FORMAT, write.state,
        write.keeps_times, write.due_time, write.notice_time,
        write.page.as_ref().map(|page| page.0), write.page.as_ref().map(|page| &page.1),
        write.game.as_ref().map(|game| game.0), write.game.as_ref().map(|game| &game.1),
        seated_x, seated_o, closed_x, closed_o, write.newcomer.as_ref().map(PlayerId::as_str), write.request_id,
    ];
    row.extend(write.result.clone().unwrap_or_else(new_results::no_row));
    row
}
