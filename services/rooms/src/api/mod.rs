//! The gRPC face of the service. Protobuf is turned into the room's own types here, and back.

mod admin_service;
mod messages;
mod notice_service;
mod outbox_service;
mod refusals;
mod room_service;
mod seating_service;

use std::{sync::Arc, time::Duration};

use noughts_proto::v1;
use noughts_service::{Reply, Settings};
use tokio::sync::watch;

use crate::{inbox::Inboxes, record::Record, rooms::Rooms};

pub(crate) struct Api {
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    /// True once old rooms have been deleted for the first time. Closed if they never are.
    has_swept: watch::Receiver<bool>,
    /// A room's link, but for its id.
    link_prefix: Arc<str>,
    max_spectators: u16,
    notify_after: Duration,
}

impl Api {
    pub(crate) fn new(
        rooms: Arc<Rooms>,
        inboxes: Arc<Inboxes>,
        has_swept: watch::Receiver<bool>,
        settings: &Settings,
    ) -> Self {
        let link_prefix = format!("{}/r/", settings.public_url).into();
        let Settings { max_spectators, notify_after, .. } = *settings;
        Self { rooms, inboxes, has_swept, link_prefix, max_spectators, notify_after }
    }

    /// Matchmaking sweeps at its start too, and would otherwise find the old rooms still here and wait an hour.
    async fn after_the_first_sweep(&self) {
        let _ = self.has_swept.clone().wait_for(|&has_swept| has_swept).await;
    }

    fn show(&self, record: &Record) -> Option<v1::Room> {
        Some(messages::room(record, &self.link_prefix))
    }
}
