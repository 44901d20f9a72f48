//! Keeps this replica's streams up with what the others write.
//!
//! [`comparison`] asks the database, again and again, and that alone is correct. [`nats`] only makes
//! it quick, so a message that is lost, late or repeated does no harm.

mod comparison;
mod nats;
mod sightings;

use std::sync::Arc;

use noughts_proto::internal::v1::{WakeUp, wake_up::ChangedRoom};
use noughts_service::Health;
use tokio::sync::{mpsc, watch};

pub use self::nats::NatsUrls;
use crate::{inbox::Inboxes, observe, room::Room, rooms::Rooms, store::SharedStore};

/// Commits that may wait to be announced. Beyond that, they are left to the comparison.
const QUEUE_LENGTH: usize = 256;

/// How the committer tells the other replicas what it has stored.
#[derive(Default)]
pub(crate) struct Announcer(Option<mpsc::Sender<WakeUp>>);

pub(crate) struct Peers {
    store: SharedStore,
    nats: Option<(NatsUrls, mpsc::Receiver<WakeUp>)>,
}

impl Announcer {
    /// It never waits, so a stalled NATS cannot hold up a commit.
    pub(crate) fn announce<'a>(&self, rooms: impl Iterator<Item = &'a Room>) {
        let Some(place) = self.0.as_ref().and_then(|queue| queue.try_reserve().ok()) else {
            return;
        };
        let changed = |room: &Room| ChangedRoom {
            id: room.id.to_string(),
            version: room.version,
            player_ids: room.players().map(|player| player.to_string()).collect(),
        };
        place.send(WakeUp { rooms: rooms.map(changed).collect() });
    }
}

impl Peers {
    pub(crate) fn new(store: SharedStore, nats: Option<&NatsUrls>) -> (Announcer, Self) {
        let (queue, queued) = mpsc::channel(QUEUE_LENGTH);
        (
            Announcer(nats.map(|_| queue)),
            Self { store, nats: nats.map(|urls| (urls.clone(), queued)) },
        )
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(self, rooms: Arc<Rooms>, inboxes: Arc<Inboxes>, health: Health) {
        let connected = watch::Sender::new(false);
        let comparing =
            comparison::run(&self.store, &rooms.cache, &inboxes, connected.subscribe(), health);
        let exchanging = async {
            if let Some((urls, queued)) = self.nats {
                observe::nats_connection(connected.subscribe());
                nats::run(urls, queued, &rooms.cache, &inboxes, connected.clone()).await;
            }
        };
        tokio::join!(comparing, exchanging, sightings::run(&self.store, &rooms));
    }
}
