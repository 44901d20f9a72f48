//! Keeps a player who is watching through another replica from being taken for one who has left.
//!
//! A room's streams are meant to meet on one replica, but do not while gateways disagree, or where each
//! process is a whole server. So during a long turn of a live match, the replica that has the mover's
//! stream notes that in the database, and any other looks there before it allows a claim.

use std::{sync::Arc, time::Duration};

use noughts_store::StoreError;
use tokio::time::sleep;

use crate::{cache::LiveRoom, rooms::Rooms, store::SharedStore};

/// Also how long a turn has to last before it costs a write.
const INTERVAL: Duration = Duration::from_secs(5);
const ROOMS_AT_ONCE: usize = 2000;

pub(super) async fn run(store: &SharedStore, rooms: &Rooms) {
    loop {
        sleep(INTERVAL).await;
        for watched in rooms.cache.watched().chunks(ROOMS_AT_ONCE) {
            // A failure of the database is logged by the comparison.
            let _ = exchange(store, rooms, watched).await;
        }
    }
}

async fn exchange(
    store: &SharedStore,
    rooms: &Rooms,
    watched: &[Arc<LiveRoom>],
) -> Result<(), StoreError> {
    let (now, mut online, mut offline) = (rooms.now(), Vec::new(), Vec::new());
    for live in watched {
        let Some(record) = live.record() else { continue };
        let room = &record.room;
        let is_long = room.game.as_ref().is_some_and(|game| game.turn_start_time + INTERVAL < now);
        match room.must_attend().filter(|_| is_long) {
            Some(turn) if live.audience.attendance(room).is_online[turn as usize] => {
                online.push(live.id)
            }
            Some(_) => offline.push((live, record)),
            None => {}
        }
    }
    if !online.is_empty() {
        store.store_sightings(&online, now).await?;
    }
    if !offline.is_empty() {
        let sightings =
            store.sightings(&Vec::from_iter(offline.iter().map(|(live, _)| live.id))).await?;
        for (live, record) in offline {
            sightings
                .get(&live.id)
                .inspect(|&&time| live.audience.note_sighting(&record.room, time));
        }
    }
    Ok(())
}
