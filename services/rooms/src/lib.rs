//! The service that runs games: everything that happens once players are seated.
//!
//! A call comes in through `api` and goes to `rooms`, which asks the pure `room` module what it
//! does and hands the change to the `committer`. Once that is on disk, it reaches the `cache`, and
//! from there each `watch` and `inbox`. `chores` does what rooms owe without being asked, `peers`
//! follows what other replicas write, and `uptime` records outages.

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
mod uptime;
mod watch;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::{
        admin_service_server::AdminServiceServer, notice_service_server::NoticeServiceServer,
        outbox_service_server::OutboxServiceServer, seating_service_server::SeatingServiceServer,
    },
    v1::room_service_server::RoomServiceServer,
};
use noughts_service::{Health, Link, Routes, Running, Settings, Tasks, behind_the_gateway};
use noughts_store::Database;

use crate::{
    api::Api,
    chores::Chores,
    committer::Committer,
    inbox::Inboxes,
    peers::Peers,
    room::Limits,
    rooms::Rooms,
    store::Store,
    uptime::{Uptime, UptimeRecorder},
};

pub use crate::{peers::NatsUrls, store::SCHEMA, uptime::Gateways};

/// Takes up the work that is owed. Stopping finishes the writes that are
/// queued, and leaves that work stored for the next start.
pub fn start(
    settings: &Settings,
    database: Database,
    nats: Option<&NatsUrls>,
    gateways: Gateways,
    opponent: Link,
) -> Running {
    let store = Arc::new(Store::new(database));
    let inboxes = Arc::new(Inboxes::default());
    let Settings { claim_after, close_after, notify_after, outage_after, .. } = *settings;
    let uptime = Arc::new(Uptime::new(outage_after));
    let (chore_queue, chores) = Chores::new(opponent, uptime.clock.clone());
    let (announcer, peers) = store.shared().map(|store| Peers::new(store, nats)).unzip();
    let (commit_queue, committer) = Committer::new(
        store.clone(),
        inboxes.clone(),
        chore_queue.clone(),
        announcer.unwrap_or_default(),
    );
    let limits = Limits { claim_after, close_after, notify_after, outage_after };
    let rooms = Arc::new(Rooms::new(store.clone(), uptime.clone(), commit_queue, limits));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish("committer", |stopping| committer.run(stopping));
    tasks.spawn("scheduler", chores.run(rooms.clone(), inboxes.clone()));
    let recorder =
        UptimeRecorder::new(uptime, store.clone(), gateways, health.clone(), close_after);
    tasks.spawn("recording of uptime", recorder.run());
    let scrubbed = store.clone();
    tasks.spawn("scrubbing of the database", async move { scrubbed.scrub_forever().await });
    if noughts_service::observe::is_on() {
        let (rooms, inboxes) = (rooms.clone(), inboxes.clone());
        tasks.spawn("census of rooms", async move {
            observe::take_censuses(&rooms, &inboxes, &chore_queue).await
        });
    }
    let (sweeps, has_swept) = tokio::sync::watch::channel(false);
    if let Some(delete_after) = settings.delete_after {
        let store = store.clone();
        tasks.spawn("deletion of old rooms", async move {
            retention::delete_old_rooms(&store, delete_after, sweeps).await
        });
    }
    if let Some(peers) = peers {
        tasks.spawn(
            "following of other replicas",
            peers.run(rooms.clone(), inboxes.clone(), health.clone()),
        );
    }

    let api = Arc::new(Api::new(rooms, inboxes, has_swept, settings));
    let routes = Routes::default()
        .with(RoomServiceServer::from_arc(api.clone()))
        .with(AdminServiceServer::from_arc(api.clone()))
        .with(NoticeServiceServer::from_arc(api.clone()))
        .with(OutboxServiceServer::from_arc(api.clone()))
        .with(SeatingServiceServer::from_arc(api));
    let handler = behind_the_gateway("rooms", routes, &settings.secrets, health);
    Running::new(handler, tasks, async move { store.close().await })
}
