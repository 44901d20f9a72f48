//! The gRPC handlers, which convert between protobuf and the room's own types.

mod admin_service;
mod messages;
mod news;
mod notice_service;
mod outbox_service;
mod refusals;
mod room_service;
mod seating_service;

use std::sync::Arc;

use noughts_proto::v1;
use noughts_service::{Deployment, Reply};
use tokio::sync::watch;

use crate::{inboxes::Inboxes, long_poll::LongPolls, record::Record, rooms::Rooms};

pub(crate) struct Api {
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    long_polls: Arc<LongPolls>,
    /// True after the first sweep of old rooms. The channel is closed if rooms are kept for ever.
    has_swept: watch::Receiver<bool>,
    /// A room's link without its id.
    link_prefix: Arc<str>,
    max_spectators: u16,
}

impl Api {
    pub(crate) fn new(
        rooms: Arc<Rooms>,
        inboxes: Arc<Inboxes>,
        long_polls: Arc<LongPolls>,
        has_swept: watch::Receiver<bool>,
        deployment: &Deployment,
    ) -> Self {
        let link_prefix = format!("{}/r/", deployment.link_base).into();
        let max_spectators = deployment.settings.max_spectators;
        Self { rooms, inboxes, long_polls, has_swept, link_prefix, max_spectators }
    }

    /// Matchmaking sweeps at startup too. If it still found the old rooms, it would wait an hour.
    async fn wait_for_first_sweep(&self) {
        let _ = self.has_swept.clone().wait_for(|&has_swept| has_swept).await;
    }

    fn show(&self, record: &Record) -> Option<v1::Room> {
        Some(messages::room(record, &self.link_prefix))
    }
}
