//! The service that reaches players who are away. It alone calls addresses that users supply, and
//! no other service waits for it.
//!
//! The `collector` takes notices from rooms, and stores a delivery for the `webhook` and for each
//! `push` subscription. Matchmaking adds a `post` for each result. The `worker` leases the deliveries
//! that are due, and the `sender` tries each once.

mod api;
mod collector;
mod http;
mod limiter;
mod metrics;
mod notice;
mod post;
mod push;
mod sender;
mod settings;
mod store;
mod webhook;
mod worker;

use std::sync::Arc;

use noughts_base::Tasks;
use noughts_proto::{
    internal::v1::subscriber_service_server::SubscriberServiceServer,
    v1::notification_service_server::NotificationServiceServer,
};
use noughts_service::{Deployment, Health, Link, Routes, RunningService, backend_handler, storage};
use noughts_store::Database;
use tokio::sync::Notify;

use crate::{
    api::Api, collector::Collector, push::Push, sender::Sender, store::Store,
    worker::DeliveryWorker,
};
pub use crate::{settings::Settings, store::SCHEMA};

/// Stopping cuts short the tries that are under way, and they are made again at the next start.
pub fn start(
    deployment: &Deployment,
    settings: &Settings,
    database: Database,
    rooms: Link,
) -> RunningService {
    let (store, webhook) = (Store(database.clone()), settings.webhook());
    let push = Arc::new(Push::new(store.clone(), settings, deployment));
    let (arrivals, has_webhook) = (Arc::new(Notify::new()), webhook.is_some());
    let worker =
        DeliveryWorker::new(store.clone(), Sender::new(rooms.clone(), webhook, push.clone()));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish("delivery worker", |stopping| worker.run(arrivals.clone(), stopping));
    let collector =
        Collector { store: store.clone(), rooms, has_webhook, arrivals: arrivals.clone() };
    tasks.spawn("collector of notices", collector.run());
    tasks.spawn("updating of gauges", metrics::update_gauges(store.clone()));
    tasks.spawn("check of the database", storage::report_health(database.clone(), health.clone()));

    let api = Arc::new(Api { store, push, arrivals });
    let routes = Routes::default()
        .with(NotificationServiceServer::from_arc(api.clone()))
        .with(SubscriberServiceServer::from_arc(api));
    let handler = backend_handler("notifier", routes, &deployment.secrets, health);
    RunningService::new(handler, tasks, database)
}
