//! The service that reaches players who are away. It alone calls addresses that users supply, and no
//! other service waits for it.
//!
//! The `collector` takes notices from rooms, and stores a delivery for the `webhook` and for each `push`
//! subscription. The `courier` leases those that are due, and the `sender` makes one try at each.

mod api;
mod collector;
mod courier;
mod http;
mod notice;
mod observe;
mod push;
mod sender;
mod shares;
mod store;
mod webhook;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::subscriber_service_server::SubscriberServiceServer,
    v1::notification_service_server::NotificationServiceServer,
};
use noughts_service::{Health, Link, Routes, Running, Settings, Tasks, behind_the_gateway};
use noughts_store::Database;
use tokio::sync::Notify;

use crate::{
    api::Api, collector::Collector, courier::Courier, push::Push, sender::Sender, store::Store,
};
pub use crate::{
    push::AllowedOrigins,
    store::SCHEMA,
    webhook::{Webhook, WebhookKeys},
};

/// Stopping cuts short the tries that are under way, and they are made again at the next start.
pub fn start(
    settings: &Settings,
    database: Database,
    webhook: Option<Webhook>,
    allowed: AllowedOrigins,
    rooms: Link,
) -> Running {
    let store = Arc::new(Store::new(database));
    let push = Arc::new(Push::new(store.clone(), allowed, settings));
    let (arrivals, has_webhook) = (Arc::new(Notify::new()), webhook.is_some());
    let courier = Courier::new(store.clone(), Sender::new(rooms.clone(), webhook, push.clone()));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish("courier of notices", |stopping| courier.run(arrivals.clone(), stopping));
    tasks.spawn(
        "collector of notices",
        Collector { store: store.clone(), rooms, has_webhook, arrivals }.run(),
    );
    tasks.spawn("census of notices", observe::take_censuses(store.clone()));
    tasks.spawn("upkeep of the database", store.clone().keep_up(health.clone()));

    let api = Arc::new(Api { store: store.clone(), push });
    let routes = Routes::default()
        .with(NotificationServiceServer::from_arc(api.clone()))
        .with(SubscriberServiceServer::from_arc(api));
    let handler = behind_the_gateway("notifier", routes, &settings.secrets, health);
    Running::new(handler, tasks, async move { store.close().await })
}
