//! The service that decides who sits down: players, their tokens, invites, the queue for strangers, and
//! ratings. The rooms themselves belong to the rooms service, so an invite needs no state here.

mod admin_service;
mod choices;
mod leaderboard;
mod matchmaking_service;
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
    Handler, Health, Link, Settings, Shutdown, Tokens, behind_the_gateway, clock,
};
use noughts_store::{Backups, Location, OpenError};
use tokio_util::task::TaskTracker;
use tonic::service::Routes;

pub use crate::store::SCHEMA;
use crate::{
    matchmaking_service::Matchmaker, player_service::Registrar, queue::Keeper,
    quick_match::QuickMatch, results::Scorer, store::Store,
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
        rooms: Link,
        opponent: Link,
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

        let registrar = Registrar { store: store.clone(), tokens: Tokens::new(&settings.secrets) };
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
        let routes = Routes::new(PlayerServiceServer::new(registrar))
            .add_service(MatchmakingServiceServer::new(matchmaker))
            .add_service(PlayerAdminServiceServer::from_arc(store.clone()));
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
