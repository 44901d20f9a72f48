//! The service that decides who sits down: players, their tokens, characters and invites. The rooms
//! themselves belong to the rooms service, so an invite needs no state here.

mod characters;
mod matchmaking_service;
mod name;
mod player_service;
mod players;

use std::sync::Arc;

use noughts_proto::v1::{
    matchmaking_service_server::MatchmakingServiceServer,
    player_service_server::PlayerServiceServer,
};
use noughts_service::{Handler, Health, Link, Settings, Tokens, behind_the_gateway};
use noughts_store::{Location, OpenError};
use tonic::service::Routes;

pub use crate::players::SCHEMA;
use crate::{matchmaking_service::Matchmaker, player_service::Registrar, players::Players};

/// The running service.
pub struct Service {
    handler: Handler,
    players: Arc<Players>,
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
            .add_service(MatchmakingServiceServer::new(matchmaker));
        Ok(Self {
            handler: behind_the_gateway(routes, &settings.secrets, Health::default()),
            players,
        })
    }

    pub fn handler(&self) -> Handler {
        self.handler.clone()
    }

    pub async fn stop(self) {
        self.players.close().await;
    }
}
