//! The service that decides who sits down: players, their tokens, invites, the queue for strangers, and
//! ratings. The rooms themselves belong to the rooms service, so an invite needs no state here.

mod admin_service;
mod alias;
mod call_offs;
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
mod retention;
mod store;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::{
        player_admin_service_server::PlayerAdminServiceServer,
        seating_service_client::SeatingServiceClient,
    },
    v1::{
        matchmaking_service_server::MatchmakingServiceServer,
        player_service_server::PlayerServiceServer,
    },
};
use noughts_service::{
    Health, Link, Routes, Running, Settings, Tasks, Tokens, behind_the_gateway, clock,
};
use noughts_store::{Backups, Database};

use crate::{
    eraser::Eraser, matchmaking_service::Matchmaker, player_service::Registrar, queue::Keeper,
    quick_match::QuickMatch, results::Scorer, retention::Retention, store::Store,
};
pub use crate::{
    oidc::Provider,
    store::{SCHEMA, has_players, has_players_in},
};

/// `backups` are those of the database's location.
pub fn start(
    settings: &Settings,
    database: Database,
    backups: Backups,
    provider: Option<Provider>,
    rooms: Link,
    opponent: Link,
    notifier: Option<Link>,
) -> Running {
    let store = Arc::new(Store::new(database));
    let (queue, keeper) = Keeper::new(store.clone(), settings.roster.clone(), rooms.clone());
    let eraser = Arc::new(Eraser::new(store.clone(), rooms.clone(), notifier.clone()));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish("keeper of the queue", |stopping| keeper.run(stopping));
    tasks.spawn("counting of ratings", Scorer::new(store.clone(), rooms.clone(), backups).run());
    tasks.spawn("expiry of ranks", leaderboard::expire_ranks(store.clone()));
    tasks.spawn("upkeep of the database", store.clone().keep_up(health.clone()));
    tasks.spawn("erasing of players", eraser.clone().run());
    if let Some(delete_after) = settings.delete_after {
        let rooms = SeatingServiceClient::new(rooms.clone());
        let retention = Retention { store: store.clone(), eraser: eraser.clone(), rooms };
        tasks.spawn("deletion of unused guests", retention.run(delete_after));
    }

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
        quick_match: QuickMatch::new(store.clone(), settings, rooms.clone(), queue),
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
    Running::new(handler, tasks, async move { store.close().await })
}
