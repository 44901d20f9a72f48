//! The service that decides who sits down: players, their tokens, invites, the queue for strangers, and
//! ratings. The rooms themselves belong to the rooms service, so an invite needs no state here.

mod admin_service;
mod choices;
mod device_link;
mod eraser;
mod export;
mod leaderboard;
mod matchmaking_service;
mod oidc;
mod player_service;
mod queue;
mod quick_match;
mod rating;
mod results;
mod store;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::player_admin_service_server::PlayerAdminServiceServer,
    v1::{
        matchmaking_service_server::MatchmakingServiceServer,
        player_service_server::PlayerServiceServer,
    },
};
use noughts_service::{
    Handler, Health, Link, Routes, Settings, Shutdown, Tokens, behind_the_gateway, clock,
};
use noughts_store::{Backups, Location, OpenError};
use tokio_util::task::TaskTracker;

use crate::{
    eraser::Eraser, matchmaking_service::Matchmaker, player_service::Registrar, queue::Keeper,
    quick_match::QuickMatch, results::Scorer, store::Store,
};
pub use crate::{oidc::Provider, store::SCHEMA};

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
        provider: Option<Provider>,
        rooms: Link,
        opponent: Link,
        notifier: Option<Link>,
    ) -> Result<Self, OpenError> {
        let store = Arc::new(Store::open(location).await?);
        let (stopping, tasks, health) = (Shutdown::new(), TaskTracker::new(), Health::default());
        let (queue, keeper) = Keeper::new(store.clone(), settings.roster.clone(), rooms.clone());
        tasks.spawn(keeper.run(stopping.clone()));
        let scorer = Scorer::new(store.clone(), rooms.clone(), Backups::of(location));
        tasks.spawn(stopping.clone().run_until_cancelled_owned(scorer.run()));
        let (checked, checked_health) = (store.clone(), health.clone());
        let checking = async move { checked.report_to(checked_health).await };
        tasks.spawn(stopping.clone().run_until_cancelled_owned(checking));
        let eraser = Arc::new(Eraser::new(store.clone(), rooms.clone(), notifier.clone()));
        let (running, delete_after) = (eraser.clone(), settings.delete_after);
        let erasing = async move { running.run(delete_after).await };
        tasks.spawn(stopping.clone().run_until_cancelled_owned(erasing));

        let registrar = Arc::new(Registrar {
            store: store.clone(),
            tokens: Tokens::new(&settings.secrets),
            provider,
            eraser,
            rooms: rooms.clone(),
            notifier,
            public_url: settings.public_url.clone(),
        });
        let matchmaker = Matchmaker {
            quick_match: QuickMatch::new(
                store.clone(),
                settings.roster.clone(),
                rooms.clone(),
                queue,
            ),
            store: store.clone(),
            rooms,
            opponent,
            settings: settings.clone(),
        };
        let routes = Routes::default()
            .with(PlayerServiceServer::from_arc(registrar.clone()))
            .with(MatchmakingServiceServer::new(matchmaker))
            .with(PlayerAdminServiceServer::from_arc(registrar));
        let handler = behind_the_gateway("matchmaking", routes, &settings.secrets, health);
        Ok(Self { handler, store, stopping, tasks })
    }

    pub fn handler(&self) -> Handler {
        self.handler.clone()
    }

    pub async fn stop(self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }
}
