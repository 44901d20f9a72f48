//! The gRPC handlers, which convert between protobuf and the room's own types.

mod admin_service;
mod feed_service;
mod messages;
mod news;
mod notice_service;
mod refusals;
mod room_service;
mod seating_service;

use std::sync::Arc;

use noughts_proto::v1;
use noughts_service::{CallerExt, Deployment, Reply, SharedSettings};
use tokio::sync::watch;
use tonic::{Request, Status};

use crate::{inboxes::Inboxes, long_poll::LongPolls, record::Record, room::Onlooker, rooms::Rooms};

pub(crate) struct Api {
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    long_polls: Arc<LongPolls>,
    /// True after the first sweep of old rooms. The channel is closed if rooms are kept for ever.
    has_swept: watch::Receiver<bool>,
    /// A room's link, with `{id}` for its id.
    link_form: Arc<str>,
    max_spectators: u16,
    makes_all_private: bool,
}

impl Api {
    pub(crate) fn new(
        rooms: Arc<Rooms>,
        inboxes: Arc<Inboxes>,
        long_polls: Arc<LongPolls>,
        has_swept: watch::Receiver<bool>,
        deployment: &Deployment,
    ) -> Self {
        let link_form = deployment.room_link().into();
        let SharedSettings { max_spectators, private_rooms: makes_all_private, .. } =
            deployment.settings;
        Self { rooms, inboxes, long_polls, has_swept, link_form, max_spectators, makes_all_private }
    }

    /// Waits for the first deletion of old rooms. Otherwise matchmaking's sweep at startup would find
    /// them, and keep their rows for another hour.
    async fn wait_for_first_sweep(&self) {
        let _ = self.has_swept.clone().wait_for(|&has_swept| has_swept).await;
    }

    fn show(&self, record: &Record) -> Option<v1::Room> {
        Some(messages::room(record, &self.link_form))
    }

    /// With the metadata, if the call came with a key.
    fn show_to<T>(&self, call: &Request<T>, record: &Record) -> Option<v1::Room> {
        let metadata = call.key_holder().map(|_| record.room.options.metadata.clone());
        Some(v1::Room { metadata: metadata.unwrap_or_default(), ..self.show(record)? })
    }

    /// The room, unless it is hidden from the caller.
    async fn read_for<T: Sync>(
        &self,
        call: &Request<T>,
        room_id: &str,
    ) -> Result<Arc<Record>, Status> {
        let record = self.rooms.read(room_id.parse()?).await?;
        record.room.check_visible(onlooker(call))?;
        Ok(record)
    }
}

fn onlooker<T>(call: &Request<T>) -> Onlooker {
    Onlooker { player: call.optional_caller(), has_key: call.key_holder().is_some() }
}
