//! A statement costs far more than a row, so a batch has one statement for each table.

use noughts_proto::PlayerId;
use noughts_store::{Database, Statement, Value, row};

use super::{outcome::BatchError, rows::WriteRows, seat_checks};
use crate::store::format::FORMAT;

/// `OR FAIL` avoids a statement journal, which is needless: any failure undoes the transaction.
macro_rules! insert_into {
    ($table:literal) => {
        concat!("INSERT OR FAIL INTO ", $table, " SELECT * FROM ({rows}) WHERE column1 IS NOT NULL")
    };
}

macro_rules! update_rooms {
    ($also_set:literal) => {
        concat!(
            "UPDATE OR FAIL rooms SET version = column2, format = column3, state = column4",
            $also_set,
            " FROM ({rows}) WHERE id = column1 AND version = column7"
        )
    };
}

pub(super) async fn commit(
    database: &Database,
    batch: &mut [WriteRows<'_>],
) -> Result<(), BatchError> {
    // A quiet server's usual batch. Each statement is a trip to the connection's thread, so this
    // one does without BEGIN and COMMIT.
    if let [only] = &*batch
        && only.is_one_update()
    {
        return expect_updated(database.write(update_one(only)).await?.affected, 1);
    }
    let mut transaction = seat_checks::begin_and_check(database, batch).await?;
    let accepted = Vec::from_iter(batch.iter().filter(|write| write.is_accepted()));
    for keeps_times in [true, false] {
        let mut writes = accepted.clone();
        writes.retain(|write| write.expected_version.is_some() && write.keeps_times == keeps_times);
        expect_updated(transaction.run(update(&writes)).await?.affected, writes.len())?;
    }
    for statement in other_statements(&accepted) {
        transaction.run(statement).await?;
    }
    Ok(transaction.commit().await?)
}

/// The writes must agree on `keeps_times`, since SQLite rewrites the index entry of any time that
/// is set.
fn update(writes: &[&WriteRows]) -> Statement {
    let sql = match writes.iter().all(|write| write.keeps_times) {
        true => update_rooms!(""),
        false => update_rooms!(", due_time = column5, notice_time = column6"),
    };
    Statement::with_padded_rows(sql, writes.iter().map(|write| room_row(write)))
}

/// Unlike [`update`], this makes no temporary table.
fn update_one(write: &WriteRows) -> Statement {
    let sql = match write.keeps_times {
        true => {
            "UPDATE rooms SET version = $2, format = $3, state = $4 WHERE id = $1 AND version = $7"
        }
        false => {
            "UPDATE rooms SET version = $2, format = $3, state = $4, due_time = $5, notice_time = $6
            WHERE id = $1 AND version = $7"
        }
    };
    Statement::new(sql, room_row(write))
}

fn expect_updated(affected: u64, expected: usize) -> Result<(), BatchError> {
    if affected == expected as u64 { Ok(()) } else { Err(BatchError::Conflict) }
}

fn room_row(write: &WriteRows) -> Vec<Value> {
    let WriteRows { id, version, state, due_time, notice_time, expected_version, .. } = write;
    row![id, version, FORMAT, state, due_time, notice_time, expected_version]
}

fn other_statements(writes: &[&WriteRows]) -> [Statement; 7] {
    let table = |sql, row: fn(&WriteRows) -> Option<Vec<Value>>| {
        Statement::with_padded_rows(sql, writes.iter().filter_map(|write| row(write)))
    };
    let seats = |sql, players: for<'a> fn(&'a WriteRows) -> &'a [PlayerId]| {
        let rows = writes.iter().flat_map(|write| {
            players(write)
                .iter()
                .map(|player| row![player.as_str(), write.create_time, write.id, true])
        });
        Statement::with_padded_rows(sql, rows)
    };
    let close_seats = "UPDATE seats SET open = FALSE FROM ({rows})
        WHERE player_id = column1 AND room_create_time = column2 AND room_id = column3";
    [
        table(insert_into!("rooms (id, version, format, state, due_time, notice_time)"), |write| {
            write.expected_version.is_none().then(|| room_row(write).drain(..6).collect())
        }),
        table(insert_into!("event_pages (room_id, last_version, events)"), |write| {
            write.page.as_ref().map(|(version, page)| row![write.id, version, page])
        }),
        table(insert_into!("games (room_id, number, game)"), |write| {
            write.game.as_ref().map(|(number, game)| row![write.id, number, game])
        }),
        table(insert_into!("new_results"), |write| write.result.clone()),
        table(insert_into!("requests (player_id, request_id, room_id)"), |write| {
            Some(row![write.newcomer?.as_str(), write.request_id?, write.id])
        }),
        seats(insert_into!("seats (player_id, room_create_time, room_id, open)"), |write| {
            &write.seated
        }),
        seats(close_seats, |write| &write.closed),
    ]
}
