//! The service that decides who plays whom. The rooms themselves belong to the rooms service.
//!
//! `api` routes each call to `players`, `invites`, `queue` or `ratings`. `personal_data` exports
//! and deletes what those hold about a player.

mod api;
mod invites;
mod personal_data;
mod players;
mod queue;
mod ratings;
mod schema;
mod seats;
mod settings;

use std::sync::Arc;

use noughts_base::Tasks;
use noughts_proto::{
    internal::v1::player_admin_service_server::PlayerAdminServiceServer,
    v1::{
        matchmaking_service_server::MatchmakingServiceServer,
        player_service_server::PlayerServiceServer,
    },
};
use noughts_service::{
    Deployment, Health, Link, Routes, RunningService, Tokens, backend_handler, storage,
};
use noughts_store::{BackupLock, Database};

use crate::{
    api::{MatchmakingApi, PlayerApi},
    invites::Invites,
    personal_data::{Eraser, Exporter, Retention},
    players::PlayerStore,
    queue::{QueueStore, QueueWorker, QuickMatch},
    ratings::{RatingStore, ResultConsumer},
};
pub use crate::{
    players::{has_players, has_players_in},
    schema::SCHEMA,
    settings::Settings,
};

/// The services that matchmaking calls.
pub struct Links {
    pub rooms: Link,
    pub opponent: Link,
    pub notifier: Option<Link>,
}

/// `backups` is the lock of the database's location.
pub fn start(
    deployment: &Deployment,
    settings: &Settings,
    database: Database,
    backups: BackupLock,
    links: Links,
) -> RunningService {
    let Links { rooms, opponent, notifier } = links;
    let players = PlayerStore::new(database.clone());
    let (ratings, searches) = (RatingStore(database.clone()), QueueStore(database.clone()));
    let (queue, worker) =
        QueueWorker::new(searches.clone(), deployment.roster.clone(), rooms.clone());
    let eraser = Arc::new(Eraser::new(database.clone(), rooms.clone(), notifier.clone()));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish("queue worker", |stopping| worker.run(stopping));
    let results = ResultConsumer::new(ratings.clone(), rooms.clone(), backups);
    tasks.spawn("counting of ratings", results.run());
    tasks.spawn("expiry of ranks", ratings::expire_ranks(ratings.clone()));
    tasks.spawn("check of the database", storage::report_health(database.clone(), health.clone()));
    tasks.spawn("erasing of players", eraser.clone().run());
    if let Some(delete_after) = deployment.settings.delete_after {
        let retention = Retention::new(database.clone(), eraser.clone(), rooms.clone());
        tasks.spawn("deletion of unused guests", retention.run(delete_after));
    }

    let exporter = Exporter {
        players: players.clone(),
        ratings: ratings.clone(),
        searches: searches.clone(),
        rooms: rooms.clone(),
        notifier,
    };
    let player_api = Arc::new(PlayerApi {
        players: players.clone(),
        tokens: Tokens::new(&deployment.secrets),
        provider: settings.provider(),
        eraser,
        exporter,
        link_base: deployment.link_base.clone(),
    });
    let matchmaking_api = MatchmakingApi {
        quick_match: QuickMatch::new(deployment, ratings.clone(), searches, rooms.clone(), queue),
        invites: Invites { rooms, opponent, deployment: deployment.clone() },
        players,
        ratings,
        public_names: deployment.settings.public_names,
    };
    let routes = Routes::default()
        .with(PlayerServiceServer::from_arc(player_api.clone()))
        .with(PlayerAdminServiceServer::from_arc(player_api))
        .with(MatchmakingServiceServer::new(matchmaking_api));
    let handler = backend_handler("matchmaking", routes, &deployment.secrets, health);
    RunningService::new(handler, tasks, database)
}
