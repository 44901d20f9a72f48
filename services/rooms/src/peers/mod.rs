//! Keeps this replica's streams up with what the others write.
//!
//! [`comparison`] polls the database, and that alone is correct. [`nats`] only makes
//! it quick, so a message that is lost, late or repeated does no harm.

mod comparison;
mod nats;
mod nats_settings;
mod presence;

use std::sync::Arc;

use noughts_service::Health;
use tokio::sync::watch;

pub(crate) use self::{
    nats::Nats,
    nats_settings::{NatsCreds, NatsUrls},
};
use crate::{inboxes::Inboxes, metrics, rooms::Rooms};

/// Runs until dropped.
pub(crate) async fn run(
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    nats: Option<Nats>,
    health: Health,
) {
    let connected = watch::Sender::new(false);
    let comparing =
        comparison::run(&rooms.store, &rooms.cache, &inboxes, connected.subscribe(), health);
    let exchanging = async {
        if let Some(nats) = nats {
            metrics::nats_connection(connected.subscribe());
            nats.run(&rooms.cache, &inboxes, &connected).await;
        }
    };
    tokio::join!(comparing, exchanging, presence::run(&rooms));
}
