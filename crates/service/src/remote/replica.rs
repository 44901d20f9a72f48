//! HTTP/2 connections to one process, and whether it is up.

use std::{
    error::Error,
    iter, mem,
    net::SocketAddr,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use http::{HeaderValue, StatusCode, Uri, header::CONTENT_TYPE};
use http_body_util::BodyExt;
use hyper_util::rt::TokioIo;
use noughts_base::Shutdown;
use parking_lot::Mutex;
use tokio::{
    net::TcpStream,
    sync::watch,
    time::{sleep, timeout},
};
use tonic::transport::{self, Channel, ClientTlsConfig, Endpoint};
use tower::{ServiceExt, service_fn};

use super::rendezvous::Key;
use crate::{
    Request, Response, frame,
    identity::{GATEWAY, KEY, KEY_REFUSED, SERVICE},
    socket::Socket,
};

/// Together these are how long a frozen replica goes unnoticed. A dead one is noticed at once.
const PROBE_INTERVAL: Duration = Duration::from_millis(250);
const PROBE_TIMEOUT: Duration = Duration::from_millis(1200);
/// gRPC health's `status: SERVING`.
const SERVING: &[u8] = &[0x08, 0x01];

/// The replicas as last discovered. The channel also signals when one goes up or down.
pub(super) type Members = watch::Sender<Vec<Arc<Replica>>>;

/// What a probe says of its sender.
#[derive(Clone)]
pub(super) struct Prober {
    pub key: HeaderValue,
    /// Set if the sender is a gateway, which serves players until this is cancelled.
    pub gateway: Arc<OnceLock<Shutdown>>,
}

/// Which connection to use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lane {
    Calls,
    Streams,
}

pub(super) struct Replica {
    service: &'static str,
    /// For the log.
    label: String,
    /// A hash of the address, so that callers agree on it whatever name they use for the replica.
    key: Key,
    calls: Channel,
    streams: Channel,
    is_up: AtomicBool,
    /// Only changes are logged, so that an outage is two lines and not one for each call.
    logged: Mutex<Logged>,
    members: Members,
}

#[derive(Default)]
struct Logged {
    failure: Option<mem::Discriminant<Failure>>,
    unknown_method: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("it cannot be reached ({0})")]
    NeverSent(String),
    #[error("the connection broke ({0})")]
    Broken(String),
    #[error("it did not answer in time")]
    TimedOut,
    #[error("it says that it is not ready")]
    NotReady,
    #[error("it refused the service key; give every service the same --secret")]
    KeyRefused,
    #[error("something else answers there; check the URL")]
    OtherService,
    #[error("it does not know the method; check the URL")]
    UnknownMethod,
    /// As from a proxy, which may have passed the call on.
    #[error("the answer was HTTP's {0}; check the URL, and any proxy on the way")]
    Http(StatusCode),
}

impl Replica {
    pub(super) fn new(
        service: &'static str,
        url: &Uri,
        address: SocketAddr,
        members: Members,
    ) -> Result<Self, transport::Error> {
        let endpoint = endpoint(url, address)?;
        let connector = service_fn(move |_| async move {
            Socket::new(TcpStream::connect(address).await?).map(TokioIo::new)
        });
        Ok(Self {
            service,
            label: format!("{service} at {address}"),
            key: Key::of(address.to_string().as_bytes()),
            calls: endpoint.connect_with_connector_lazy(connector),
            streams: endpoint.connect_with_connector_lazy(connector),
            is_up: AtomicBool::new(false),
            logged: Mutex::default(),
            members,
        })
    }

    pub(super) fn is_up(&self) -> bool {
        self.is_up.load(Relaxed)
    }

    pub(super) fn refuses_the_key(&self) -> bool {
        self.logged.lock().failure == Some(mem::discriminant(&Failure::KeyRefused))
    }

    /// The replica with the highest rank is the one to use.
    pub(super) fn rank(&self, key: Key) -> (bool, u64) {
        (self.is_up(), key.weight_with(self.key))
    }

    /// Called once no URL resolves to this replica.
    pub(super) fn retire(&self) {
        self.is_up.store(false, Relaxed);
        tracing::info!("{} is no longer listed", self.label);
    }

    pub(super) async fn send(
        &self,
        request: Request,
        lane: Lane,
        time_limit: Duration,
    ) -> Result<Response, Failure> {
        let outcome = timeout(time_limit, self.exchange(request, lane)).await;
        let outcome = outcome.unwrap_or(Err(Failure::TimedOut));
        match &outcome {
            Err(failure @ Failure::NeverSent(_)) => self.record_health(Some(failure)),
            Err(failure @ Failure::UnknownMethod)
                if !mem::replace(&mut self.logged.lock().unknown_method, true) =>
            {
                tracing::warn!("{} failed a call: {failure}", self.label);
            }
            // One call can be slow or reset on a healthy replica, so only the probe marks it down.
            _ => {}
        }
        outcome
    }

    pub(super) async fn probe_forever(self: Arc<Self>, prober: Prober) {
        loop {
            sleep(PROBE_INTERVAL).await;
            self.probe(&prober).await;
        }
    }

    pub(super) async fn probe(&self, prober: &Prober) {
        let outcome = timeout(PROBE_TIMEOUT, self.check_health(prober)).await;
        self.record_health(outcome.unwrap_or(Err(Failure::TimedOut)).err().as_ref());
    }

    async fn check_health(&self, prober: &Prober) -> Result<(), Failure> {
        let mut request = http::Request::post("/grpc.health.v1.Health/Check")
            .header(CONTENT_TYPE, "application/grpc")
            .header(KEY, &prober.key)
            .body(frame::body_of(&[]))
            .expect("its parts are constants");
        if prober.gateway.get().is_some_and(|shutdown| !shutdown.is_cancelled()) {
            request.headers_mut().insert(GATEWAY, HeaderValue::from_static("true"));
        }
        let response = self.exchange(request, Lane::Calls).await?;
        if response.headers().get(SERVICE).is_none_or(|name| name != self.service) {
            return Err(Failure::OtherService);
        }
        let reply = response.into_body().collect().await;
        let reply = reply.map_err(|status| Failure::Broken(status.message().into()))?.to_bytes();
        if reply == frame::envelope(0, SERVING) { Ok(()) } else { Err(Failure::NotReady) }
    }

    async fn exchange(&self, request: Request, lane: Lane) -> Result<Response, Failure> {
        let channel = if lane == Lane::Streams { &self.streams } else { &self.calls };
        let response = channel.clone().oneshot(request).await?;
        // `UNIMPLEMENTED` with a message is a known method's own answer.
        let unimplemented = response.headers().get("grpc-status").is_some_and(|code| code == "12")
            && !response.headers().contains_key("grpc-message");
        if response.headers().contains_key(KEY_REFUSED) {
            Err(Failure::KeyRefused)
        } else if !response.status().is_success() {
            Err(Failure::Http(response.status()))
        } else if unimplemented {
            Err(Failure::UnknownMethod)
        } else {
            Ok(response)
        }
    }

    fn record_health(&self, failure: Option<&Failure>) {
        let kind = failure.map(mem::discriminant);
        let is_new = mem::replace(&mut self.logged.lock().failure, kind) != kind;
        let changed = self.is_up.swap(failure.is_none(), Relaxed) != failure.is_none();
        match failure {
            Some(failure) if is_new => tracing::warn!("waiting for {}: {failure}", self.label),
            None if changed => tracing::info!("{} is up", self.label),
            _ => {}
        }
        if changed {
            self.members.send_modify(|_| {});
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

fn endpoint(url: &Uri, address: SocketAddr) -> Result<Endpoint, transport::Error> {
    let scheme = url.scheme_str().unwrap_or("http");
    let endpoint = Endpoint::from_shared(format!("{scheme}://{address}"))?
        .origin(url.clone())
        .connect_timeout(Duration::from_secs(2))
        .http2_keep_alive_interval(Duration::from_secs(5))
        .keep_alive_timeout(Duration::from_secs(10))
        // A stalled stream holds its window. These leave room for 32,000 of them on a connection.
        .initial_stream_window_size(64 * 1024)
        .initial_connection_window_size(i32::MAX.unsigned_abs())
        // A reply to a call that was cancelled counts as an error, and enough of them would end the
        // connection that every player shares.
        .http2_max_local_error_reset_streams(None);
    if scheme != "https" {
        return Ok(endpoint);
    }
    let name = url.host().unwrap_or_default().trim_matches(['[', ']']);
    endpoint.tls_config(ClientTlsConfig::new().with_native_roots().domain_name(name))
}
