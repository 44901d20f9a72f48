//! The service that decides who plays whom. The rooms themselves belong to the rooms service.
//!
//! `api` routes each call to `players`, `invites`, `matches`, `queue`, `ratings` or `moderation`.
//! `personal_data` exports and deletes what those hold about a player, and `feed` follows the results.

mod api;
mod feed;
mod invites;
mod jobs;
mod matches;
mod moderation;
mod personal_data;
mod players;
mod queue;
mod ratings;
mod schema;
mod seats;
mod settings;
mod validation;

use std::sync::Arc;

use noughts_base::Tasks;
use noughts_proto::{
    internal::v1::{
        player_admin_service_server::PlayerAdminServiceServer,
        revocation_service_server::RevocationServiceServer,
    },
    v1::{
        backend_service_server::BackendServiceServer,
        matchmaking_service_server::MatchmakingServiceServer,
        moderation_service_server::ModerationServiceServer,
        player_service_server::PlayerServiceServer, result_service_server::ResultServiceServer,
    },
};
use noughts_service::{
    Deployment, Health, Link, Routes, RunningService, Tokens, backend_handler, storage,
};
use noughts_store::{BackupLock, Database};

use crate::{
    api::Api,
    invites::Invites,
    moderation::ModerationWorker,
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
    let eraser = Arc::new(Eraser::new(
        deployment,
        players.clone(),
        rooms.clone(),
        notifier.clone(),
        backups.clone(),
    ));

    let (tasks, health) = (Tasks::default(), Health::default());
    tasks.spawn_to_finish("queue worker", |stopping| worker.run(stopping));
    let results = ResultConsumer::new(ratings.clone(), rooms.clone(), backups.clone());
    tasks.spawn("counting of ratings", results.run());
    tasks.spawn("expiry of ranks", ratings::expire_ranks(ratings.clone()));
    tasks.spawn("check of the database", storage::report_health(database.clone(), health.clone()));
    tasks.spawn("erasing of players", eraser.clone().run());
    let moderation = ModerationWorker {
        players: players.clone(),
        searches: searches.clone(),
        rooms: rooms.clone(),
        notifier: notifier.clone(),
        backups,
    };
    tasks.spawn("moderation worker", moderation.run());
    if let Some(notifier) = notifier.clone().filter(|_| deployment.settings.webhook_results) {
        tasks.spawn(
            "posting of results",
            feed::post_results(players.clone(), rooms.clone(), notifier),
        );
    }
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
    let api = Arc::new(Api {
        deployment: deployment.clone(),
        players,
        tokens: Tokens::new(&deployment.secrets),
        provider: settings.provider(),
        eraser,
        exporter,
        invites: Invites { rooms: rooms.clone(), opponent, deployment: deployment.clone() },
        quick_match: QuickMatch::new(deployment, ratings.clone(), searches, rooms.clone(), queue),
        ratings,
        rooms,
    });
    let routes = Routes::default()
        .with(BackendServiceServer::from_arc(api.clone()))
        .with(MatchmakingServiceServer::from_arc(api.clone()))
        .with(ModerationServiceServer::from_arc(api.clone()))
        .with(PlayerAdminServiceServer::from_arc(api.clone()))
        .with(PlayerServiceServer::from_arc(api.clone()))
        .with(ResultServiceServer::from_arc(api.clone()))
        .with(RevocationServiceServer::from_arc(api));
    let handler = backend_handler("matchmaking", routes, &deployment.secrets, health);
    RunningService::new(handler, tasks, database)
}
