//! The service that runs games: everything that happens once players are seated.
//!
//! A call comes in through `api` and goes to `rooms`, which asks the pure `room` module what it
//! does and hands the change to the `committer`. Once that is on disk, it reaches the `cache`, and
//! from there each `watch` and `inbox`. `chores` does what rooms owe without being asked, and
//! `peers` follows what other replicas write.

mod api;
mod audience;
mod cache;
mod chores;
mod clock;
mod committer;
mod inbox;
mod observe;
mod peers;
mod record;
mod retention;
mod room;
mod rooms;
mod store;
mod watch;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::{
        admin_service_server::AdminServiceServer, notice_service_server::NoticeServiceServer,
        outbox_service_server::OutboxServiceServer, seating_service_server::SeatingServiceServer,
    },
    v1::room_service_server::RoomServiceServer,
};
use noughts_service::{Handler, Health, Link, Routes, Settings, Shutdown, behind_the_gateway};
use noughts_store::{Location, OpenError};
use tokio_util::task::TaskTracker;

use crate::{
    api::Api, chores::Chores, committer::Committer, inbox::Inboxes, peers::Peers, room::Limits,
    rooms::Rooms, store::Store,
};

pub use crate::{peers::NatsUrls, store::SCHEMA};

/// The running service, with its background tasks.
pub struct Service {
    handler: Handler,
    store: Arc<Store>,
    stopping: Shutdown,
    tasks: TaskTracker,
}

impl Service {
    /// Opens the database and takes up the work that is owed.
    ///
    /// # Errors
    /// If the database cannot be opened.
    pub async fn start(
        settings: &Settings,
        location: &Location,
        nats: Option<&NatsUrls>,
        opponent: Link,
    ) -> Result<Self, OpenError> {
        let store = Arc::new(Store::open(location).await?);
        let inboxes = Arc::new(Inboxes::default());
        let (chore_queue, chores) = Chores::new(opponent);
        let (announcer, peers) = store.shared().map(|store| Peers::new(store, nats)).unzip();
        let (commit_queue, committer) = Committer::new(
            store.clone(),
            inboxes.clone(),
            chore_queue.clone(),
            announcer.unwrap_or_default(),
        );
        let limits = Limits {
            claim_after: settings.claim_after,
            close_after: settings.close_after,
            notify_after: settings.notify_after,
        };
        let rooms = Arc::new(Rooms::new(store.clone(), commit_queue, limits));

        let (stopping, tasks) = (Shutdown::new(), TaskTracker::new());
        tasks.spawn(committer.run(stopping.clone()));
        tasks.spawn(stopping.clone().run_until_cancelled_owned(chores.run(rooms.clone())));
        if noughts_service::observe::is_on() {
            let (rooms, inboxes) = (rooms.clone(), inboxes.clone());
            let counting =
                async move { observe::take_censuses(&rooms, &inboxes, &chore_queue).await };
            tasks.spawn(stopping.clone().run_until_cancelled_owned(counting));
        }
        if let Some(delete_after) = settings.delete_after {
            let store = store.clone();
            let sweeping = async move { retention::delete_old_rooms(&store, delete_after).await };
            tasks.spawn(stopping.clone().run_until_cancelled_owned(sweeping));
        }
        let health = Health::default();
        if let Some(peers) = peers {
            let following = peers.run(rooms.clone(), inboxes.clone(), health.clone());
            tasks.spawn(stopping.clone().run_until_cancelled_owned(following));
        }

        let api = Arc::new(Api::new(rooms, inboxes, settings));
        let routes = Routes::default()
            .with(RoomServiceServer::from_arc(api.clone()))
            .with(AdminServiceServer::from_arc(api.clone()))
            .with(NoticeServiceServer::from_arc(api.clone()))
            .with(OutboxServiceServer::from_arc(api.clone()))
            .with(SeatingServiceServer::from_arc(api));
        let handler = behind_the_gateway("rooms", routes, &settings.secrets, health);
        Ok(Self { handler, store, stopping, tasks })
    }

    pub fn handler(&self) -> Handler {
        self.handler.clone()
    }

    /// Finishes the writes that are queued. Work owed stays stored for the next start.
    pub async fn stop(self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }
}
