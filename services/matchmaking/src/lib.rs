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
    Health, Link, Routes, Running, Settings, Tasks, Tokens, behind_the_gateway, clock,
};
use noughts_store::{Backups, Location, OpenError};

use crate::{
    eraser::Eraser, matchmaking_service::Matchmaker, player_service::Registrar, queue::Keeper,
    quick_match::QuickMatch, results::Scorer, store::Store,
};
pub use crate::{oidc::Provider, store::SCHEMA};

/// # Errors
/// If the database cannot be opened.
pub async fn start(
    settings: &Settings,
    location: &Location,
    provider: Option<Provider>,
    rooms: Link,
    opponent: Link,
    notifier: Option<Link>,
) -> Result<Running, OpenError> {
    let store = Arc::new(Store::open(location).await?);
    let (queue, keeper) = Keeper::new(store.clone(), settings.roster.clone(), rooms.clone());
    let eraser = Arc::new(Eraser::new(store.clone(), rooms.clone(), notifier.clone()));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish(|stopping| keeper.run(stopping));
    tasks.spawn(Scorer::new(store.clone(), rooms.clone(), Backups::of(location)).run());
    tasks.spawn(store.clone().report_to(health.clone()));
    let (erasing, delete_after) = (eraser.clone(), settings.delete_after);
    tasks.spawn(async move { erasing.run(delete_after).await });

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
        quick_match: QuickMatch::new(store.clone(), settings.roster.clone(), rooms.clone(), queue),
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
    Ok(Running::new(handler, tasks, async move { store.close().await }))
}
