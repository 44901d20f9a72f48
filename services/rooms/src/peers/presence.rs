//! Keeps a player who is watching through another replica from being taken for one who has left.
//!
//! A room's streams are meant to meet on one replica, but do not while gateways disagree, or where
//! each process is a whole server. So during a long turn of a live match, the replica that has the
//! mover's stream notes that in the database, and any other looks there before it allows a claim.

use std::{sync::Arc, time::Duration};

use noughts_service::storage;
use tokio::time::sleep;

use crate::{cache::CachedRoom, rooms::Rooms};

/// How often presence is exchanged, and how long a turn must last before it costs a write.
const EXCHANGE_INTERVAL: Duration = Duration::from_secs(5);
const ROOMS_PER_QUERY: usize = 2000;

pub(super) async fn run(rooms: &Rooms) {
    loop {
        sleep(EXCHANGE_INTERVAL).await;
        for watched in rooms.cache.watched().chunks(ROOMS_PER_QUERY) {
            let _ = exchange(rooms, watched).await;
        }
    }
}

async fn exchange(rooms: &Rooms, watched: &[Arc<CachedRoom>]) -> storage::Result<()> {
    let (now, mut online, mut offline) = (rooms.now(), Vec::new(), Vec::new());
    for cached in watched {
        let Some(record) = cached.record() else { continue };
        let room = &record.room;
        let is_long =
            room.game.as_ref().is_some_and(|game| game.turn_start_time + EXCHANGE_INTERVAL < now);
        match room.must_attend().filter(|_| is_long) {
            Some(turn) if cached.audience.attendance(room).is_online[turn as usize] => {
                online.push(cached.id)
            }
            Some(_) => offline.push((cached, record)),
            None => {}
        }
    }
    rooms.store.store_seen_time(&online, now).await?;
    let ids = Vec::from_iter(offline.iter().map(|(cached, _)| cached.id));
    let seen = rooms.store.seen_times(&ids).await?;
    for (cached, record) in offline {
        seen.get(&cached.id)
            .inspect(|&&time| cached.audience.note_seen_elsewhere(&record.room, time));
    }
    Ok(())
}
