//! Compares the watched rooms and inboxes with the database, and wakes those that are behind.

use std::time::Duration;

use noughts_service::Health;
use noughts_store::StoreError;
use tokio::{sync::watch, time::timeout};

use crate::{cache::Cache, inbox::Inboxes, store::SharedStore};

const INTERVAL_WITH_NATS: Duration = Duration::from_secs(4);
const INTERVAL_WITHOUT_NATS: Duration = Duration::from_secs(1);
const ROOMS_AT_ONCE: usize = 2000;
const PLAYERS_AT_ONCE: usize = 200;

pub(super) async fn run(
    store: &SharedStore,
    cache: &Cache,
    inboxes: &Inboxes,
    mut nats_is_connected: watch::Receiver<bool>,
    health: Health,
) {
    loop {
        // One failure may be no more than a dead connection, and is not worth every stream.
        let compared = match compare(store, cache, inboxes).await {
            Err(_) => compare(store, cache, inboxes).await,
            compared => compared,
        };
        let is_healthy = compared.is_ok();
        match (health.set(is_healthy).await, compared) {
            (true, Err(error)) => tracing::error!("waiting for PostgreSQL: {error}"),
            (false, Ok(())) => tracing::info!("PostgreSQL answers again"),
            _ => {}
        }
        if !is_healthy {
            cache.watched().iter().for_each(|room| room.interrupt());
            inboxes.interrupt();
        }
        let interval = match *nats_is_connected.borrow() {
            _ if !is_healthy => INTERVAL_WITHOUT_NATS / 10,
            true => INTERVAL_WITH_NATS,
            false => INTERVAL_WITHOUT_NATS,
        };
        // Messages are lost around each change, so that is a reason to look at once.
        let _ = timeout(interval, nats_is_connected.changed()).await;
    }
}

async fn compare(store: &SharedStore, cache: &Cache, inboxes: &Inboxes) -> Result<(), StoreError> {
    let known: Vec<_> = cache.watched().iter().map(|room| (room.id, room.version())).collect();
    // With nothing to compare it asks all the same, since the answer is this replica's health.
    for known in known.chunks(ROOMS_AT_ONCE).chain(known.is_empty().then_some(&[][..])) {
        for (id, version) in store.later_versions(known).await? {
            cache.hear_of(id, version);
        }
    }
    for players in inboxes.players().chunks(PLAYERS_AT_ONCE) {
        for (&player, open) in players.iter().zip(store.open_rooms(players).await?) {
            inboxes.compare(player, &open, cache);
        }
    }
    Ok(())
}
