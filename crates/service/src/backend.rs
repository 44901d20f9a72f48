//! What every service behind the gateway answers besides its own methods.

use std::{
    collections::HashSet,
    fmt::Display,
    future::ready,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use futures_util::FutureExt;
use http::{HeaderValue, StatusCode};
use tokio::sync::{Mutex, Notify};
use tonic::{Status, body::Body};
use tonic_health::{
    ServingStatus,
    pb::health_server::HealthServer,
    server::{HealthReporter, HealthService},
};

use crate::{
    Handler, Response, Routes, Secrets, ServiceKeys,
    identity::{GATEWAY, KEY, KEY_REFUSED, SERVICE},
    observe,
};

/// Whether a replica can do its work. While it cannot, callers prefer the others.
#[derive(Clone, Default)]
pub struct Health {
    /// What it needs and cannot use, by name.
    failing: Arc<Mutex<HashSet<&'static str>>>,
    is_failing: Arc<AtomicBool>,
    reporter: HealthReporter,
    gateway_probes: Arc<Notify>,
}

impl Health {
    /// Takes the latest outcome of using something that the service needs, and logs a change.
    pub async fn depend_on(&self, name: &'static str, outcome: &Result<(), impl Display + Sync>) {
        let mut failing = self.failing.lock().await;
        match outcome {
            Err(error) if failing.insert(name) => tracing::error!("waiting for {name}: {error}"),
            Ok(()) if failing.remove(name) => tracing::info!("{name} answers again"),
            _ => return,
        }
        let status =
            if failing.is_empty() { ServingStatus::Serving } else { ServingStatus::NotServing };
        self.reporter.set_service_status("", status).await;
        self.is_failing.store(!failing.is_empty(), Relaxed);
    }

    /// Waits until a gateway that is serving players probes this replica.
    pub async fn next_gateway_probe(&self) {
        self.gateway_probes.notified().await;
    }
}

/// Serves `routes` to callers who have the service key; gRPC health, `/healthz` and `/readyz` need
/// none.
pub fn behind_the_gateway(
    name: &'static str,
    routes: Routes,
    secrets: &Secrets,
    health: Health,
) -> Handler {
    let grpc_health = HealthServer::new(HealthService::from_health_reporter(health.reporter));
    let inner = observe::calls_to(name, routes.with(grpc_health).into_handler());
    let keys = ServiceKeys::new(secrets);
    Handler::new(move |request| {
        let is_anonymous = !request.headers().contains_key(KEY);
        let is_probe = request.uri().path().starts_with("/grpc.health.v1.Health/");
        let answer = match request.uri().path() {
            _ if keys.are_shown_in(request.headers()) => {
                if is_probe && request.headers().contains_key(GATEWAY) {
                    health.gateway_probes.notify_waiters();
                }
                None
            }
            "/readyz" if health.is_failing.load(Relaxed) => {
                Some(text(StatusCode::SERVICE_UNAVAILABLE, "the database is out of reach\n"))
            }
            "/healthz" | "/readyz" => Some(text(StatusCode::OK, "ok\n")),
            // A wrong key is refused here too, so that a link's first probe finds the mistake.
            _ if is_anonymous && is_probe => None,
            _ => Some(key_refused()),
        };
        let answer = answer.map_or_else(|| inner.answer(request), |it| ready(it).boxed());
        if !is_probe {
            return answer;
        }
        Box::pin(answer.map(move |mut response| {
            response.headers_mut().insert(SERVICE, HeaderValue::from_static(name));
            response
        }))
    })
}

fn text(status: StatusCode, text: &str) -> Response {
    let mut response = Response::new(Body::new(text.to_owned()));
    *response.status_mut() = status;
    response
}

fn key_refused() -> Response {
    let mut response =
        Status::unauthenticated("This service takes calls only through the gateway.").into_http();
    response.headers_mut().insert(KEY_REFUSED, HeaderValue::from_static("true"));
    response
}
