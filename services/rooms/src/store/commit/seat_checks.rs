//! Refuses the writes that repeat a `request_id`, or would give a player too many rooms.

use std::collections::HashMap;

use noughts_proto::PlayerId;
use noughts_store::{Database, Statement, StoreError, Transaction, row};

use super::{outcome::Outcome, rows::WriteRows};

pub(crate) const MAX_OPEN_ROOMS: u32 = 500;

/// Begins the batch's transaction with a lock on each newcomer, and marks the refused writes.
pub(super) async fn begin_and_check(
    database: &Database,
    batch: &mut [WriteRows<'_>],
) -> Result<Transaction, StoreError> {
    let players = Vec::from_iter(batch.iter().filter_map(|write| write.newcomer));
    let mut transaction =
        database.transaction(&Vec::from_iter(players.iter().map(PlayerId::as_str))).await?;
    let writes = Vec::from_iter(batch.iter_mut().filter(|write| write.newcomer.is_some()));

    let select =
        "SELECT (SELECT room_id FROM requests WHERE player_id = column2 AND request_id = column3),
            (SELECT count(*) FROM seats WHERE player_id = column2 AND open = TRUE)
        FROM ({rows}) AS asked ORDER BY column1";
    let asked = (0..writes.len())
        .map(|index| row![index as i64, players[index].as_str(), writes[index].request_id]);
    let stored: Vec<(Option<String>, i64)> =
        transaction.run(Statement::with_rows(select, asked)).await?.all()?;

    // The earlier writes of this batch count as if they were stored.
    let (mut rooms_made, mut seats) = (HashMap::new(), HashMap::new());
    for ((write, player), (room, seat_count)) in writes.into_iter().zip(players).zip(stored) {
        let request = write.request_id.map(|request_id| (player, request_id));
        let made = room.as_deref().or_else(|| rooms_made.get(&request?).copied());
        let seats = seats.entry(player).or_insert(seat_count);
        if let Some(id) = made {
            let id = id.parse().map_err(|_| StoreError::report_damaged("a request's room"))?;
            write.outcome = Outcome::AlreadyCreated(id);
        } else if *seats >= MAX_OPEN_ROOMS.into() {
            write.outcome = Outcome::TooManyRooms;
        } else {
            *seats += 1;
            rooms_made.extend(request.map(|request| (request, write.id)));
        }
    }
    Ok(transaction)
}
