//! The service that runs games: everything that happens once players are seated.
//!
//! A call comes in through `api` and goes to `rooms`, which asks the pure `room` module what the
//! call does and hands that `write` to the `committer`. Once it is on disk it reaches the `cache`,
//! and from there each `watch` and `inbox`. The `scheduler` runs timeouts and the computer's moves,
//! `numbering` fills the feed of results, `peers` follows what other replicas write, and `uptime`
//! records outages.

mod announcer;
mod api;
mod api_enums;
mod audience;
mod cache;
mod clock;
mod committer;
mod gauges;
mod inbox;
mod inboxes;
mod job_queue;
mod long_poll;
mod metrics;
mod numbering;
mod peers;
mod record;
mod retention;
mod room;
mod rooms;
mod scheduler;
mod settings;
mod store;
#[cfg(test)]
mod tests;
mod uptime;
mod watch;
mod write;

use std::sync::Arc;

use noughts_base::{Tasks, Time, observe};
use noughts_proto::{
    internal::v1::{
        admin_service_server::AdminServiceServer, feed_service_server::FeedServiceServer,
        notice_service_server::NoticeServiceServer, seating_service_server::SeatingServiceServer,
    },
    v1::{call_room_service, room_service_server::RoomServiceServer},
};
use noughts_service::{
    Deployment, DirectHandler, Health, Link, Routes, RunningService, SharedSettings,
    backend_handler,
};
use noughts_store::Database;
use tokio::sync::Notify;

use crate::{
    announcer::Announcer,
    api::Api,
    clock::Clock,
    committer::Committer,
    inboxes::Inboxes,
    job_queue::JobQueue,
    long_poll::LongPolls,
    room::Timeouts,
    rooms::Rooms,
    scheduler::Scheduler,
    store::Store,
    uptime::{Uptime, UptimeRecorder},
};
pub use crate::{settings::Settings, store::SCHEMA, uptime::Gateways};

/// Starts the service, which resumes the stored jobs. Stopping it finishes the queued writes.
/// `wall_clock` is its only source of time.
pub fn start(
    deployment: &Deployment,
    settings: &Settings,
    database: Database,
    wall_clock: Box<dyn Fn() -> Time + Send + Sync>,
    gateways: Gateways,
    opponent: Link,
) -> RunningService {
    let SharedSettings { claim_after, close_after, delete_after, .. } = deployment.settings;
    let Settings { notify_after, outage_after, .. } = *settings;
    let timeouts = Timeouts { claim_after, close_after, notify_after, outage_after };

    let store = Store::new(database.clone());
    let clock = Arc::new(Clock::new(wall_clock));
    let uptime = Arc::new(Uptime::new(clock.clone(), outage_after));
    let inboxes = Arc::new(Inboxes::default());
    let (jobs, queued_jobs) = JobQueue::new(clock.clone());
    let (announcer, announced) = Announcer::new();
    let game_ends = Arc::new(Notify::new());
    let (commits, committer) =
        Committer::new(store.clone(), inboxes.clone(), jobs.clone(), announcer, game_ends.clone());
    let rooms = Arc::new(Rooms::new(store.clone(), uptime.clone(), commits, timeouts));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish("committer", |stopping| committer.run(stopping));
    let scheduler = Scheduler::new(rooms.clone(), inboxes.clone(), jobs.clone(), opponent);
    tasks.spawn("scheduler", scheduler.run(queued_jobs));
    let recorder =
        UptimeRecorder::new(uptime, store.clone(), gateways, health.clone(), close_after);
    tasks.spawn("recording of uptime", recorder.run());
    tasks.spawn(
        "numbering of results",
        numbering::number_results(store.clone(), clock.clone(), game_ends),
    );
    let cached = rooms.clone();
    tasks.spawn("eviction of idle rooms", async move { cached.cache.evict_forever().await });
    if observe::is_on() {
        let updating = gauges::update_forever(
            rooms.clone(),
            inboxes.clone(),
            jobs,
            deployment.settings.webhook_results,
        );
        tasks.spawn("updating of gauges", updating);
    }
    if store.is_shared() {
        let creds = settings.nats_creds.clone();
        let nats =
            settings.nats.clone().map(|urls| peers::Nats { urls, creds, commits: announced });
        let following = peers::run(rooms.clone(), inboxes.clone(), nats, health.clone());
        tasks.spawn("following of other replicas", following);
    }
    let (sweeps, has_swept) = tokio::sync::watch::channel(false);
    if let Some(delete_after) = delete_after {
        let deleting = retention::delete_old_rooms(store, clock, delete_after, sweeps);
        tasks.spawn("deletion of old rooms", deleting);
    }

    let long_polls = Arc::new(LongPolls::new(rooms.clone(), deployment.settings.max_spectators));
    tasks.spawn("sweeping of long polls", long_polls.clone().sweep_forever());

    let api = Arc::new(Api::new(rooms, inboxes, long_polls, has_swept, deployment));
    let routes = Routes::default()
        .with(RoomServiceServer::from_arc(api.clone()))
        .with(AdminServiceServer::from_arc(api.clone()))
        .with(NoticeServiceServer::from_arc(api.clone()))
        .with(FeedServiceServer::from_arc(api.clone()))
        .with(SeatingServiceServer::from_arc(api.clone()));
    let handler = backend_handler("rooms", routes, &deployment.secrets, health);
    let direct = DirectHandler::new("rooms", move |path, request| {
        let api = api.clone();
        async move { call_room_service(&*api, path, request).await }
    });
    RunningService::new(handler, tasks, database).with_direct(direct)
}
