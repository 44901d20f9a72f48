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
use noughts_service::{Handler, Health, Link, Routes, Settings, Shutdown, behind_the_gateway};
use noughts_store::{Location, OpenError};
use tokio::sync::Notify;
use tokio_util::task::TaskTracker;

use crate::{
    api::Api, collector::Collector, courier::Courier, push::Push, sender::Sender, store::Store,
};
pub use crate::{
    push::AllowedOrigins,
    store::SCHEMA,
    webhook::{Webhook, WebhookKeys},
};

/// The running service.
pub struct Service {
    handler: Handler,
    store: Arc<Store>,
    stopping: Shutdown,
    tasks: TaskTracker,
}

impl Service {
    /// # Errors
    /// If the database cannot be opened.
    pub async fn start(
        settings: &Settings,
        location: &Location,
        webhook: Option<Webhook>,
        allowed: AllowedOrigins,
        rooms: Link,
    ) -> Result<Self, OpenError> {
        let store = Arc::new(Store::open(location).await?);
        let push = Arc::new(Push::new(store.clone(), allowed, &settings.public_url));
        let (stopping, tasks, health) = (Shutdown::new(), TaskTracker::new(), Health::default());

        let (arrivals, has_webhook) = (Arc::new(Notify::new()), webhook.is_some());
        let sender = Sender::new(rooms.clone(), webhook, push.clone());
        tasks.spawn(Courier::new(store.clone(), sender).run(arrivals.clone(), stopping.clone()));
        let collector = Collector { store: store.clone(), rooms, has_webhook, arrivals };
        let (checked, checked_health) = (store.clone(), health.clone());
        tasks.spawn(stopping.clone().run_until_cancelled_owned(async move {
            tokio::join!(
                collector.run(),
                observe::take_censuses(&checked),
                checked.report_to(checked_health)
            )
        }));

        let api = Arc::new(Api { store: store.clone(), push });
        let routes = Routes::default()
            .with(NotificationServiceServer::from_arc(api.clone()))
            .with(SubscriberServiceServer::from_arc(api));
        let handler = behind_the_gateway("notifier", routes, &settings.secrets, health);
        Ok(Self { handler, store, stopping, tasks })
    }

    pub fn handler(&self) -> Handler {
        self.handler.clone()
    }

    /// Tries that are under way are cut short, and made again at the next start.
    pub async fn stop(self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }
}
