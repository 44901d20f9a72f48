//! The one public port. It learns who is calling and forwards the call, as bytes, to the service
//! that owns the method. It stores nothing, and is ready whatever is down behind it.

mod access;
mod backends;
mod cors;
mod forward;
mod grpc;
mod info;
mod limits;
mod pages;
mod play;
mod routing;
mod settings;

use std::{sync::Arc, time::Duration};

use noughts_base::{Shutdown, supervised};
use noughts_proto::v1::info_service_server::InfoServiceServer;
use noughts_service::{
    Deployment, Link, Routes, Tokens, calls_to, end_at_deadline_or_shutdown, not_ready_while,
};
use tokio::time::timeout;

use crate::{
    access::{Guard, Revocations},
    forward::Forwarder,
    info::Info,
    limits::Limits,
    pages::Pages,
    routing::{WEBSOCKET_PATH, either, is_call},
};

pub use crate::{backends::Backends, limits::ConnectionLimiter, settings::Settings};

/// How long a start waits for the list of revocations. Games go on without matchmaking, and so without it.
const MAX_WAIT_FOR_REVOCATIONS: Duration = Duration::from_secs(2);

/// Everything that the public port answers. Once `draining` is cancelled, it says that it is not ready.
pub async fn start(
    deployment: &Deployment,
    settings: &Settings,
    backends: Backends,
    draining: Shutdown,
    shutdown: Shutdown,
) -> ConnectionLimiter {
    let limits = settings
        .addresses()
        .map(|addresses| Arc::new(Limits::new(addresses, Tokens::new(&deployment.secrets))));
    if let Some(limits) = limits.clone() {
        let eviction =
            supervised("eviction from the limits", async move { limits.evict_forever().await });
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(eviction));
    }
    // Rooms counts any time without such probes as an outage.
    backends.rooms.probe_as_a_gateway(shutdown.clone());
    let (revocations, matchmaking) =
        (Arc::new(Revocations::default()), backends.matchmaking.clone());
    let following =
        supervised("following of revocations", revocations.clone().follow(matchmaking.clone()));
    tokio::spawn(shutdown.clone().run_until_cancelled_owned(following));
    let _ = timeout(MAX_WAIT_FOR_REVOCATIONS, revocations.settled.notified()).await;
    let (tokens, keys) = (Tokens::new(&deployment.secrets), settings.keys());
    let has_console = keys.has_moderator();
    let guard = Guard { tokens, keys, revocations, matchmaking, limits: limits.clone() };

    let schema = Arc::new(grpc::schema());
    let pages = Pages::new(deployment, has_console, &backends, schema.clone()).into_handler();
    let pages = not_ready_while(draining.clone(), pages);
    let forwarder = Arc::new(Forwarder::new(deployment, backends, info(deployment), guard));
    // Calls are cut off while they are still gRPC, so that each protocol says so in its own way.
    let calls = end_at_deadline_or_shutdown(grpc::calls(forwarder.clone(), draining), shutdown);
    let calls =
        noughts_connect::translate(calls_to("gateway", calls), schema.clone(), deployment.locales);
    let calls = play::only_over_grpc(calls, schema.clone());
    let inner = either(
        |request| request.uri().path() == WEBSOCKET_PATH,
        play::websockets(forwarder, &schema),
        cors::allow_any_origin(either(is_call, calls, pages)),
    );
    ConnectionLimiter { inner, schema, locales: deployment.locales, limits }
}

/// The one service that the gateway answers itself.
fn info(deployment: &Deployment) -> Link {
    let routes = Routes::default().with(InfoServiceServer::new(Info(deployment.clone())));
    Link::in_process(routes.into_handler(), &deployment.secrets)
}
