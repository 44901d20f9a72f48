//! What every service behind the gateway answers besides its own methods.

use std::{collections::HashSet, fmt::Display, future::ready, sync::Arc};

use futures_util::FutureExt;
use http::StatusCode;
use noughts_base::Shutdown;
use tokio::sync::{Mutex, Notify, watch};
use tonic::Status;

use crate::{
    GrpcHealth, Handler, Response, ResponseExt, Routes, Secrets, ServiceKeys, calls_to,
    identity::{GATEWAY, KEY, KEY_REFUSED, SERVICE},
};

/// Whether a replica can do its work. While it cannot, callers prefer the others.
#[derive(Clone, Default)]
pub struct Health {
    /// The names of the dependencies that are failing.
    failing: Arc<Mutex<HashSet<&'static str>>>,
    is_failing: watch::Sender<bool>,
    gateway_probes: Arc<Notify>,
}

impl Health {
    /// Records the latest outcome of using a dependency, and logs any change.
    pub async fn record_dependency(
        &self,
        name: &'static str,
        outcome: &Result<(), impl Display + Sync>,
    ) {
        let mut failing = self.failing.lock().await;
        match outcome {
            Err(error) if failing.insert(name) => tracing::error!("waiting for {name}: {error}"),
            Ok(()) if failing.remove(name) => tracing::info!("{name} answers again"),
            _ => return,
        }
        self.is_failing.send_replace(!failing.is_empty());
    }

    /// Waits until a gateway that is serving players probes this replica.
    pub async fn next_gateway_probe(&self) {
        self.gateway_probes.notified().await;
    }
}

/// Serves `routes` to callers who have the service key; gRPC health, `/healthz` and `/readyz` need
/// none.
pub fn backend_handler(
    name: &'static str,
    routes: Routes,
    secrets: &Secrets,
    health: Health,
) -> Handler {
    let grpc_health = GrpcHealth::server(Vec::new(), health.is_failing.subscribe());
    let inner = calls_to(name, routes.with(grpc_health).into_handler());
    let keys = ServiceKeys::new(secrets);
    Handler::new(move |request| {
        let is_anonymous = !request.headers().contains_key(KEY);
        let is_probe = request.uri().path().starts_with("/grpc.health.v1.Health/");
        let answer = match request.uri().path() {
            _ if keys.are_present_in(request.headers()) => {
                if is_probe && request.headers().contains_key(GATEWAY) {
                    health.gateway_probes.notify_waiters();
                }
                None
            }
            "/readyz" if *health.is_failing.borrow() => {
                let why = "the database is out of reach\n";
                Some(Response::of(StatusCode::SERVICE_UNAVAILABLE, why))
            }
            "/healthz" | "/readyz" => Some(Response::of(StatusCode::OK, "ok\n")),
            // A wrong key is refused here too, so that a link's first probe finds the mistake.
            _ if is_anonymous && is_probe => None,
            _ => Some(key_refused()),
        };
        let answer = answer.map_or_else(|| inner.answer(request), |it| ready(it).boxed());
        if !is_probe {
            return answer;
        }
        Box::pin(answer.map(move |response| response.with_header(SERVICE, name)))
    })
}

/// Fails `/readyz` once `draining` is cancelled, and answers everything else as before.
pub fn not_ready_while(draining: Shutdown, inner: Handler) -> Handler {
    Handler::new(move |request| {
        if request.uri().path() == "/readyz" && draining.is_cancelled() {
            return ready(Response::of(StatusCode::SERVICE_UNAVAILABLE, "stopping\n")).boxed();
        }
        inner.answer(request)
    })
}

fn key_refused() -> Response {
    let status = Status::unauthenticated("This service takes calls only through the gateway.");
    status.into_http().with_header(KEY_REFUSED, "true")
}
