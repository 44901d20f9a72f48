//! Writes to SQLite. A statement costs far more than a row, so what every move does is one statement
//! for the whole batch; only newcomers and closing take statements of their own.

use noughts_proto::PlayerId;
use noughts_store::{StoreError, begin};
use sqlx::{AssertSqlSafe, Sqlite, SqliteConnection, query::Query, sqlite::SqliteArguments};

use super::{BatchError, MOST_OPEN_ROOMS, Outcome, ROOM_MADE_BY, format, room_id};
use crate::{
    record::{Basis, Schedule, Write},
    room::Room,
};

pub(super) async fn write(
    writer: &mut SqliteConnection,
    batch: &[&Write],
) -> Result<Vec<Outcome>, BatchError> {
    // All that a quiet server usually has. Each statement is a trip to the connection's thread.
    if let [only] = batch
        && only.is_one_update()
    {
        return match update_rooms(writer, batch).await {
            Ok(()) => Ok(vec![Outcome::Stored]),
            Err(BatchError::Rejected(error)) if !is_about_the_row(&error) => {
                Err(BatchError::Unknown(error))
            }
            Err(error) => Err(error),
        };
    }
    // Trying singly would only meet the same obstacle many times over.
    let mut transaction = begin(writer).await.map_err(|error| BatchError::Unknown(error.into()))?;
    let mut outcomes = Vec::with_capacity(batch.len());
    let mut accepted = Vec::with_capacity(batch.len());
    for &write in batch {
        let outcome = match write.newcomer {
            Some(player) => seat(&mut transaction, write, player).await?,
            None => Outcome::Stored,
        };
        if outcome == Outcome::Stored {
            accepted.push(write);
        }
        outcomes.push(outcome);
    }
    create_rooms(&mut transaction, &accepted).await?;
    update_rooms(&mut transaction, &accepted).await?;
    append_history(&mut transaction, &accepted).await?;
    for write in accepted.iter().filter(|write| write.record.room.is_closed()) {
        close_seats(&mut transaction, &write.record.room).await?;
    }
    transaction.commit().await.map_err(|error| BatchError::Unknown(error.into()))?;
    Ok(outcomes)
}

/// A damaged page or a broken constraint. Any other failure of a lone statement may have been its commit's.
fn is_about_the_row(error: &StoreError) -> bool {
    const CORRUPT: u32 = 11;
    const CONSTRAINT: u32 = 19;
    let StoreError::Database(sqlx::Error::Database(error)) = error else { return false };
    let code = error.code().and_then(|code| code.parse::<u32>().ok());
    matches!(code.map(|extended| extended & 0xff), Some(CORRUPT | CONSTRAINT))
}

/// Seats a newcomer, and notes their `request_id`. It refuses before it writes anything.
async fn seat(
    connection: &mut SqliteConnection,
    write: &Write,
    player: PlayerId,
) -> Result<Outcome, StoreError> {
    if let Some(request_id) = write.request_id() {
        let made = sqlx::query_scalar::<_, String>(ROOM_MADE_BY)
            .bind(player.as_str())
            .bind(request_id.as_bytes());
        if let Some(id) = made.fetch_optional(&mut *connection).await? {
            return Ok(Outcome::AlreadyCreated(room_id(&id)?));
        }
    }
    let room = &write.record.room;
    let seated = sqlx::query(
        "INSERT INTO seats (player_id, room_create_time, room_id, open) SELECT $1, $2, $3, TRUE
         WHERE (SELECT count(*) FROM seats WHERE player_id = $1 AND open = TRUE) < $4
         ON CONFLICT DO UPDATE SET open = TRUE",
    )
    .bind(player.as_str())
    .bind(room.create_time.0)
    .bind(room.id.as_str())
    .bind(MOST_OPEN_ROOMS)
    .execute(&mut *connection)
    .await?;
    if seated.rows_affected() == 0 {
        return Ok(Outcome::TooManyRooms);
    }

    if let Some(request_id) = write.request_id() {
        sqlx::query("INSERT INTO requests (player_id, request_id, room_id) VALUES ($1, $2, $3)")
            .bind(player.as_str())
            .bind(request_id.as_bytes())
            .bind(room.id.as_str())
            .execute(connection)
            .await?;
    }
    Ok(Outcome::Stored)
}

async fn create_rooms(connection: &mut SqliteConnection, writes: &[&Write]) -> sqlx::Result<()> {
    let new = Vec::from_iter(writes.iter().filter(|it| matches!(it.basis, Basis::New { .. })));
    Rows::insert(
        "INSERT OR FAIL INTO rooms (id, version, format, due_time, notice_time, state) SELECT * FROM",
        6,
    )
    .execute(connection, &new, |row, write| {
        row.bind(write.record.room.id.as_str())
            .bind(write.record.room.version)
            .bind(format::FORMAT)
            .bind(write.schedule.micros()[0])
            .bind(write.schedule.micros()[1])
            .bind(format::encode_record(&write.record))
    })
    .await?;

    let seats = new.iter().flat_map(|write| {
        write.pair().into_iter().flatten().map(|player| (player, &write.record.room))
    });
    Rows::insert(
        "INSERT OR FAIL INTO seats (player_id, room_create_time, room_id, open) SELECT *, TRUE FROM",
        3,
    )
    .execute(connection, &seats.collect::<Vec<_>>(), |row, (player, room)| {
        row.bind(player.as_str()).bind(room.create_time.0).bind(room.id.as_str())
    })
    .await?;
    Ok(())
}

async fn update_rooms(
    connection: &mut SqliteConnection,
    writes: &[&Write],
) -> Result<(), BatchError> {
    // Naming a time at all makes SQLite rewrite its index entry, so there are two statements.
    for (keeps_schedule, also_set) in
        [(true, ""), (false, ", due_time = column6, notice_time = column7")]
    {
        let updates = writes.iter().filter_map(|&write| match write.basis {
            Basis::Version(expected) if keeps_schedule == (write.schedule == Schedule::Keep) => {
                Some((write, expected))
            }
            _ => None,
        });
        let updates: Vec<_> = updates.collect();
        let statement = Rows {
            before: &format!(
                "UPDATE OR FAIL rooms SET version = column3, format = column4, state = column5{also_set} FROM"
            ),
            after: "WHERE id = column1 AND version = column2",
            columns: 7,
        };
        let updated = statement.execute(connection, &updates, |row, (write, expected)| {
            row.bind(write.record.room.id.as_str())
                .bind(expected)
                .bind(write.record.room.version)
                .bind(format::FORMAT)
                .bind(format::encode_record(&write.record))
                .bind(write.schedule.micros()[0])
                .bind(write.schedule.micros()[1])
        });
        if updated.await? != updates.len() as u64 {
            return Err(BatchError::Conflict);
        }
    }
    Ok(())
}

async fn append_history(connection: &mut SqliteConnection, writes: &[&Write]) -> sqlx::Result<()> {
    let insert = |before| Rows::insert(before, 3);

    let pages =
        writes.iter().filter_map(|write| Some((&write.record.room.id, write.event_page.as_ref()?)));
    insert("INSERT OR FAIL INTO event_pages (room_id, last_version, events) SELECT * FROM")
        .execute(connection, &pages.collect::<Vec<_>>(), |row, (id, events)| {
            let last_version = events.last().map(|event| event.version);
            row.bind(id.as_str()).bind(last_version).bind(format::encode_page(events))
        })
        .await?;

    let games = writes
        .iter()
        .filter_map(|write| Some((&write.record.room.id, write.replaced_game.as_ref()?)));
    insert("INSERT OR FAIL INTO games (room_id, number, game) SELECT * FROM")
        .execute(connection, &games.collect::<Vec<_>>(), |row, (id, game)| {
            row.bind(id.as_str()).bind(game.number).bind(format::encode_game(game))
        })
        .await?;

    let results =
        writes.iter().filter_map(|write| Some((&write.record.room.id, write.rated_result()?)));
    insert("INSERT OR FAIL INTO outbox (room_id, end_time, result) SELECT * FROM")
        .execute(connection, &results.collect::<Vec<_>>(), |row, &(id, result)| {
            row.bind(id.as_str()).bind(result.end_time.0).bind(format::encode_result(result))
        })
        .await?;
    Ok(())
}

async fn close_seats(connection: &mut SqliteConnection, room: &Room) -> sqlx::Result<()> {
    for player in room.players() {
        sqlx::query("UPDATE seats SET open = FALSE WHERE player_id = $1 AND room_create_time = $2 AND room_id = $3")
            .bind(player.as_str())
            .bind(room.create_time.0)
            .bind(room.id.as_str())
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

type Statement = Query<'static, Sqlite, SqliteArguments>;

/// A statement around a table of bound rows, whose columns SQLite calls `column1` and so on. `OR FAIL`
/// spares it a journal of its own, since any failure undoes the whole transaction.
struct Rows<'a> {
    before: &'a str,
    /// Must pass over rows of NULLs.
    after: &'a str,
    columns: usize,
}

impl<'a> Rows<'a> {
    fn insert(before: &'a str, columns: usize) -> Self {
        Self { before, after: "WHERE column1 IS NOT NULL", columns }
    }

    /// Gives the number of rows affected. With no items it runs nothing.
    async fn execute<T>(
        &self,
        connection: &mut SqliteConnection,
        items: &[T],
        bind: impl Fn(Statement, &T) -> Statement,
    ) -> sqlx::Result<u64> {
        if items.is_empty() {
            return Ok(0);
        }
        // Padded with NULLs, so that a few prepared statements serve batches of every size.
        let rows = items.len().next_power_of_two();
        let row = format!(",({}?)", "?,".repeat(self.columns - 1));
        let sql = format!("{} (VALUES {}) {}", self.before, &row.repeat(rows)[1..], self.after);
        let statement = items.iter().fold(sqlx::query(AssertSqlSafe(sql)), bind);
        let nulls = 0..(rows - items.len()) * self.columns;
        let statement = nulls.fold(statement, |statement, _| statement.bind(None::<i64>));
        Ok(statement.execute(connection).await?.rows_affected())
    }
}
