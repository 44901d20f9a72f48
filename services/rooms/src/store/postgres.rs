//! Writes to PostgreSQL, which other replicas are writing to as well.
//!
//! A batch is one statement, and so its own transaction: one round trip, and no lock that a frozen
//! replica could sit on. Only a batch that seats someone needs more, to check their limits first.

use std::collections::{HashMap, HashSet};

use noughts_proto::RoomId;
use noughts_store::{Postgres, StoreError, in_time};
use sqlx::{Connection, PgConnection};

use super::{BatchError, MOST_OPEN_ROOMS, Outcome, format, room_id};
use crate::record::{Basis, Schedule, Write};

pub(super) async fn write(
    database: &Postgres,
    batch: &[&Write],
) -> Result<Vec<Outcome>, BatchError> {
    let writing = async {
        let mut outcomes = vec![Outcome::Stored; batch.len()];
        let mut connection = database.take_writer().await?;
        if batch.iter().all(|write| write.newcomer.is_none()) {
            store(&mut connection, batch, &mut outcomes).await?;
        } else {
            let mut transaction = connection.begin().await?;
            check_newcomers(&mut transaction, batch, &mut outcomes).await?;
            store(&mut transaction, batch, &mut outcomes).await?;
            transaction.commit().await?;
        }
        database.keep_writer(connection);
        Ok::<_, StoreError>(outcomes)
    };
    in_time(writing).await.map_err(|error| {
        if is_about_the_rows(&error) {
            BatchError::Rejected(error)
        } else {
            BatchError::Unknown(error)
        }
    })
}

/// A bad value, a broken constraint or a deadlock: the server has rolled back, and most of the
/// writes would pass on their own.
fn is_about_the_rows(error: &StoreError) -> bool {
    let StoreError::Database(sqlx::Error::Database(error)) = error else { return false };
    matches!(error.code().unwrap_or_default().get(..2), Some("22" | "23" | "40"))
}

/// Finds the writes that repeat a `request_id`, or would give a player too many rooms.
async fn check_newcomers(
    transaction: &mut PgConnection,
    batch: &[&Write],
    outcomes: &mut [Outcome],
) -> Result<(), StoreError> {
    let seatings: Vec<_> = (batch.iter().zip(outcomes))
        .filter_map(|(write, outcome)| Some((write.newcomer.as_ref()?.as_str(), write, outcome)))
        .collect();
    let players: Vec<_> = seatings.iter().map(|&(player, ..)| player).collect();
    // A statement of its own, so that the next one sees what the last holder of a lock committed.
    sqlx::query(
        "SELECT pg_advisory_xact_lock(key) FROM (
             SELECT DISTINCT hashtextextended(player, 0) AS key FROM unnest($1::text[]) AS player
             ORDER BY key
         ) AS keys",
    )
    .bind(&players)
    .execute(&mut *transaction)
    .await?;
    let found: Vec<(Option<String>, i64)> = sqlx::query_as(
        "SELECT (SELECT room_id FROM requests WHERE player_id = player AND request_id = request),
                (SELECT count(*) FROM seats WHERE player_id = player AND open)
         FROM unnest($1::text[], $2::bytea[]) WITH ORDINALITY AS asked (player, request, place)
         ORDER BY place",
    )
    .bind(&players)
    .bind(Vec::from_iter(
        seatings.iter().map(|(_, write, _)| write.request_id().map(str::as_bytes)),
    ))
    .fetch_all(transaction)
    .await?;

    // What the earlier writes of this batch add to that.
    let (mut made, mut seats) = (HashMap::<_, RoomId>::new(), HashMap::new());
    for ((player, write, outcome), (stored_room, stored_seats)) in seatings.into_iter().zip(found) {
        let request = write.request_id().map(|request_id| (player, request_id));
        let earlier = request.and_then(|request| made.get(&request).copied());
        let seats = seats.entry(player).or_insert(stored_seats);
        if let Some(id) = stored_room.as_deref().map(room_id).transpose()?.or(earlier) {
            *outcome = Outcome::AlreadyCreated(id);
        } else if *seats >= MOST_OPEN_ROOMS.into() {
            *outcome = Outcome::TooManyRooms;
        } else {
            *seats += 1;
            made.extend(request.map(|request| (request, write.record.room.id)));
        }
    }
    Ok(())
}

/// Stores the writes whose outcome so far is `Stored`, and marks those that turn out to conflict.
async fn store(
    connection: &mut PgConnection,
    batch: &[&Write],
    outcomes: &mut [Outcome],
) -> sqlx::Result<()> {
    let (writes, outcomes): (Vec<&Write>, Vec<_>) =
        batch.iter().zip(outcomes).filter(|(_, outcome)| **outcome == Outcome::Stored).unzip();
    fn column<'a, T>(writes: &[&'a Write], value: impl Fn(&'a Write) -> T) -> Vec<T> {
        writes.iter().map(|&write| value(write)).collect()
    }
    let closed_player = |write: &Write, index| {
        let room = &write.record.room;
        room.players().nth(index).filter(|_| room.is_closed()).map(|player| player.to_string())
    };
    let stored: Vec<String> = sqlx::query_scalar(include_str!("postgres_batch.sql"))
        .bind(column(&writes, |write| write.record.room.id.as_str()))
        .bind(column(&writes, |write| match write.basis {
            Basis::Version(expected) => Some(expected),
            Basis::New { .. } => None,
        }))
        .bind(column(&writes, |write| write.record.room.version))
        .bind(column(&writes, |write| format::encode_record(&write.record)))
        .bind(column(&writes, |write| write.schedule == Schedule::Keep))
        .bind(column(&writes, |write| write.schedule.micros()[0]))
        .bind(column(&writes, |write| Some(write.event_page.as_ref()?.last()?.version)))
        .bind(column(&writes, |write| write.event_page.as_deref().map(format::encode_page)))
        .bind(column(&writes, |write| Some(i64::from(write.replaced_game.as_ref()?.number))))
        .bind(column(&writes, |write| write.replaced_game.as_ref().map(format::encode_game)))
        .bind(column(&writes, |write| write.record.room.create_time.0))
        .bind(column(&writes, |write| Some(write.newcomer.as_ref()?.as_str())))
        .bind(column(&writes, |write| write.request_id().map(str::as_bytes)))
        .bind(column(&writes, |write| closed_player(write, 0)))
        .bind(column(&writes, |write| closed_player(write, 1)))
        .bind(column(&writes, |write| write.pair().map(|[x, _]| x.to_string())))
        .bind(column(&writes, |write| write.pair().map(|[_, o]| o.to_string())))
        .bind(column(&writes, |write| write.rated_result().map(|result| result.end_time.0)))
        .bind(column(&writes, |write| write.rated_result().map(format::encode_result)))
        .bind(column(&writes, |write| write.schedule.micros()[1]))
        .bind(format::FORMAT)
        .fetch_all(connection)
        .await?;

    if stored.len() < writes.len() {
        let stored: HashSet<_> = stored.into_iter().collect();
        for (write, outcome) in writes.iter().zip(outcomes) {
            if !stored.contains(write.record.room.id.as_str()) {
                *outcome = Outcome::Conflict;
            }
        }
    }
    Ok(())
}
