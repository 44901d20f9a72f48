//! The service that decides who sits down: players, their tokens, characters and invites. The rooms
//! themselves belong to the rooms service, so an invite needs no state here.

mod admin_service;
mod choices;
mod matchmaking_service;
mod player_service;
mod players;

use std::{sync::Arc, time::Duration};

use noughts_proto::{
    internal::v1::player_admin_service_server::PlayerAdminServiceServer,
    v1::{
        matchmaking_service_server::MatchmakingServiceServer,
        player_service_server::PlayerServiceServer,
    },
};
use noughts_service::{Handler, Health, Link, Settings, Tokens, behind_the_gateway};
use noughts_store::{Location, OpenError};
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;
use tonic::service::Routes;

pub use crate::players::SCHEMA;
use crate::{matchmaking_service::Matchmaker, player_service::Registrar, players::Players};

/// The running service.
pub struct Service {
    handler: Handler,
    players: Arc<Players>,
    health_checks: Option<AbortOnDropHandle<()>>,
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
        let players = Arc::new(Players::open(location).await?);
        let registrar =
            Registrar { players: players.clone(), tokens: Tokens::new(&settings.secrets) };
        let matchmaker =
            Matchmaker { players: players.clone(), rooms, opponent, settings: settings.clone() };
        let routes = Routes::new(PlayerServiceServer::new(registrar))
            .add_service(MatchmakingServiceServer::new(matchmaker))
            .add_service(PlayerAdminServiceServer::from_arc(players.clone()));
        let health = Health::default();
        let health_checks = matches!(location, Location::Postgres(_)).then(|| {
            AbortOnDropHandle::new(tokio::spawn(check_health(players.clone(), health.clone())))
        });
        let handler = behind_the_gateway("matchmaking", routes, &settings.secrets, health);
        Ok(Self { handler, players, health_checks })
    }

    pub fn handler(&self) -> Handler {
        self.handler.clone()
    }

    pub async fn stop(self) {
        drop(self.health_checks);
        self.players.close().await;
    }
}

/// So that callers leave a replica that is cut off from PostgreSQL.
async fn check_health(players: Arc<Players>, health: Health) {
    loop {
        sleep(Duration::from_secs(1)).await;
        health.depend_on("PostgreSQL", &players.ping().await).await;
    }
}
