//! HTTP/2 connections to a service in other processes.

use std::{
    error::Error,
    iter,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use http::Uri;
use http_body_util::{BodyExt, Full};
use tonic::{
    body::Body,
    transport::{self, Channel, ClientTlsConfig, Endpoint},
};
use tower::ServiceExt;

use crate::{Request, Response, identity::KEY_REFUSED, relay::Relay};

/// Calls go to one replica until it fails, and then to the next.
pub(crate) struct Replicas {
    service: &'static str,
    replicas: Vec<Replica>,
    preferred: AtomicUsize,
}

struct Replica {
    endpoint: Endpoint,
    channel: Channel,
    /// Only changes are logged, so that an outage is two lines and not one for each call.
    down: AtomicBool,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("it cannot be reached ({0})")]
    NeverSent(String),
    #[error("the connection broke ({0})")]
    Broken(String),
    #[error("it did not answer in time")]
    Silent,
    #[error("it refused the service key; give every service the same --secret")]
    KeyRefused,
    #[error("it does not know the method; check the URL, or finish the upgrade")]
    UnknownMethod,
}

impl Replicas {
    pub(crate) fn new(service: &'static str, urls: &[Uri]) -> Result<Self, transport::Error> {
        let endpoints = urls.iter().map(endpoint).collect::<Result<Vec<_>, _>>()?;
        Ok(Self::connect(service, endpoints))
    }

    pub(crate) fn reconnected(&self) -> Self {
        Self::connect(self.service, self.replicas.iter().map(|replica| replica.endpoint.clone()))
    }

    fn connect(service: &'static str, endpoints: impl IntoIterator<Item = Endpoint>) -> Self {
        let replica = |endpoint: Endpoint| Replica {
            channel: endpoint.connect_lazy(),
            endpoint,
            down: AtomicBool::new(false),
        };
        let replicas = endpoints.into_iter().map(replica).collect();
        Self { service, replicas, preferred: AtomicUsize::new(0) }
    }

    /// None if no replica answered. A request that may have arrived is not sent a second time.
    pub(crate) async fn send(&self, request: Request, patience: Duration) -> Option<Response> {
        let (head, body) = request.into_parts();
        let body = body.collect().await.ok()?.to_bytes();
        let (first, count) = (self.preferred.load(Relaxed), self.replicas.len());
        for index in (first..first + count).map(|index| index % count) {
            let replica = &self.replicas[index];
            let request = Request::from_parts(head.clone(), Body::new(Full::new(body.clone())));
            let outcome = replica.send(request, patience).await;
            replica.log_change(self.service, outcome.as_ref().err());
            let Err(failure) = outcome else { return outcome.ok() };
            self.preferred.store((index + 1) % count, Relaxed);
            if matches!(failure, Failure::Broken(_) | Failure::Silent) {
                break;
            }
        }
        None
    }
}

impl Replica {
    async fn send(&self, request: Request, patience: Duration) -> Result<Response, Failure> {
        let response = tokio::time::timeout(patience, self.channel.clone().oneshot(request))
            .await
            .map_err(|_| Failure::Silent)??;
        let unimplemented = response.headers().get("grpc-status").is_some_and(|code| code == "12");
        if response.headers().contains_key(KEY_REFUSED) {
            Err(Failure::KeyRefused)
        } else if unimplemented || !response.status().is_success() {
            Err(Failure::UnknownMethod)
        } else {
            Ok(response.map(|body| Body::new(Relay::new(body))))
        }
    }

    fn log_change(&self, service: &str, failure: Option<&Failure>) {
        let url = self.endpoint.uri();
        match (self.down.swap(failure.is_some(), Relaxed), failure) {
            (false, Some(failure)) => {
                tracing::warn!("{service} at {url} is unavailable: {failure}")
            }
            (true, None) => tracing::info!("{service} at {url} answers again"),
            _ => {}
        }
    }
}

impl From<transport::Error> for Failure {
    fn from(error: transport::Error) -> Self {
        let causes = || iter::successors(Some(&error as &dyn Error), |&error| error.source());
        let root = causes().last().map(ToString::to_string).unwrap_or_default();
        if causes().any(|cause| cause.is::<tonic::ConnectError>()) {
            Self::NeverSent(root)
        } else {
            Self::Broken(root)
        }
    }
}

fn endpoint(url: &Uri) -> Result<Endpoint, transport::Error> {
    let endpoint = Endpoint::from(url.clone())
        .connect_timeout(Duration::from_secs(2))
        .http2_keep_alive_interval(Duration::from_secs(5))
        .keep_alive_timeout(Duration::from_secs(10))
        // A stalled stream holds its window. These leave room for 32,000 of them on a connection.
        .initial_stream_window_size(64 * 1024)
        .initial_connection_window_size(i32::MAX.unsigned_abs());
    match url.scheme_str() {
        Some("https") => endpoint.tls_config(ClientTlsConfig::new().with_native_roots()),
        _ => Ok(endpoint),
    }
}
