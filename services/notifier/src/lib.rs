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
use noughts_store::{Location, OpenError};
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
///
/// # Errors
/// If the database cannot be opened.
pub async fn start(
    settings: &Settings,
    location: &Location,
    webhook: Option<Webhook>,
    allowed: AllowedOrigins,
    rooms: Link,
) -> Result<Running, OpenError> {
    let store = Arc::new(Store::open(location).await?);
    let push = Arc::new(Push::new(store.clone(), allowed, &settings.public_url));
    let (arrivals, has_webhook) = (Arc::new(Notify::new()), webhook.is_some());
    let courier = Courier::new(store.clone(), Sender::new(rooms.clone(), webhook, push.clone()));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish(|stopping| courier.run(arrivals.clone(), stopping));
    tasks.spawn(Collector { store: store.clone(), rooms, has_webhook, arrivals }.run());
    tasks.spawn(observe::take_censuses(store.clone()));
    tasks.spawn(store.clone().report_to(health.clone()));

    let api = Arc::new(Api { store: store.clone(), push });
    let routes = Routes::default()
        .with(NotificationServiceServer::from_arc(api.clone()))
        .with(SubscriberServiceServer::from_arc(api));
    let handler = behind_the_gateway("notifier", routes, &settings.secrets, health);
    Ok(Running::new(handler, tasks, async move { store.close().await }))
}
