//! Compares the watched rooms and inboxes with the database, and wakes those that are behind.

use std::time::Duration;

use noughts_service::{Health, storage};
use tokio::{sync::watch, time::timeout};

use crate::{cache::Cache, inboxes::Inboxes, store::Store};

const INTERVAL_WITH_NATS: Duration = Duration::from_secs(4);
const INTERVAL_WITHOUT_NATS: Duration = Duration::from_secs(1);
const ROOMS_PER_QUERY: usize = 2000;
const PLAYERS_PER_QUERY: usize = 200;

pub(super) async fn run(
    store: &Store,
    cache: &Cache,
    inboxes: &Inboxes,
    mut nats_is_connected: watch::Receiver<bool>,
    health: Health,
) {
    let mut server = None;
    loop {
        // Retried once, since a single dead connection is no reason to end every stream.
        let compared = match compare(store, &mut server, cache, inboxes).await {
            Err(_) => compare(store, &mut server, cache, inboxes).await,
            compared => compared,
        };
        let is_healthy = compared.is_ok();
        health.record_dependency("PostgreSQL", &compared).await;
        if !is_healthy {
            cache.watched().iter().for_each(|room| room.interrupt());
            inboxes.interrupt();
        }
        let interval = match *nats_is_connected.borrow() {
            _ if !is_healthy => INTERVAL_WITHOUT_NATS / 10,
            true => INTERVAL_WITH_NATS,
            false => INTERVAL_WITHOUT_NATS,
        };
        // NATS loses messages around a change of connection, so compare at once after one.
        let _ = timeout(interval, nats_is_connected.changed()).await;
    }
}

async fn compare(
    store: &Store,
    server: &mut Option<String>,
    cache: &Cache,
    inboxes: &Inboxes,
) -> storage::Result<()> {
    // A standby that lagged, or a restored backup, may have earlier versions than the cache.
    let start_time = store.server_start_time().await?;
    if server.replace(start_time.clone()).is_some_and(|before| before != start_time) {
        tracing::info!("PostgreSQL has restarted or been replaced, so every room is read afresh");
        cache.reset();
        inboxes.interrupt();
    }
    let known: Vec<_> = cache.watched().iter().map(|room| (room.id, room.version())).collect();
    for known in known.chunks(ROOMS_PER_QUERY) {
        for (id, version) in store.later_versions(known).await? {
            cache.note_version(id, version);
        }
    }
    for players in inboxes.players().chunks(PLAYERS_PER_QUERY) {
        for (&player, open) in players.iter().zip(store.open_rooms(players).await?) {
            inboxes.compare(player, &open, cache);
        }
    }
    Ok(())
}
