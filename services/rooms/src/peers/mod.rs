//! Keeps this replica's streams up with what the others write.
//!
//! [`comparison`] polls the database, and that alone is correct. [`nats`] only makes
//! it quick, so a message that is lost, late or repeated does no harm.

mod comparison;
mod nats;
mod presence;

use std::sync::Arc;

use noughts_proto::internal::v1::WakeUp;
use noughts_service::Health;
use tokio::sync::{mpsc, watch};

pub(crate) use self::nats::NatsUrls;
use crate::{inboxes::Inboxes, metrics, rooms::Rooms};

/// Runs until dropped. `nats` has the servers, and this replica's commits to publish there.
pub(crate) async fn run(
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    nats: Option<(NatsUrls, mpsc::Receiver<WakeUp>)>,
    health: Health,
) {
    let connected = watch::Sender::new(false);
    let comparing =
        comparison::run(&rooms.store, &rooms.cache, &inboxes, connected.subscribe(), health);
    let exchanging = async {
        if let Some((urls, commits)) = nats {
            metrics::nats_connection(connected.subscribe());
            nats::run(urls, commits, &rooms.cache, &inboxes, connected.clone()).await;
        }
    };
    tokio::join!(comparing, exchanging, presence::run(&rooms));
}
