//! Accepts connections and serves a handler on them, over HTTP/2 or HTTP/1.1.

use std::{
    error::Error,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use hyper::body::Incoming;
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto::Builder,
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};
use tokio_util::{either::Either, task::TaskTracker};
use tonic::body::Body;
use tower::ServiceExt;

use crate::{Handler, Shutdown, socket::Socket, supervised, tls::Certificate};

/// A peer that has vanished is dropped within twice this, which frees its spectator's place.
const PING_INTERVAL: Duration = Duration::from_secs(20);
/// For a stranger's handshake, and then again for their first request.
const TIME_TO_BEGIN: Duration = Duration::from_secs(10);
/// Over HTTP/1.1, from the end of one reply until the next request's headers have all come.
const TIME_BETWEEN_REQUESTS: Duration = Duration::from_secs(30);
const LARGEST_HEAD: usize = 128 * 1024;
/// How long calls under way may take once their connection is to close.
const GRACE: Duration = Duration::from_secs(3);
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// How one connection is served.
pub struct Reception {
    pub handler: Handler,
    /// HTTP/2's limit on calls at once. Beyond it a client waits, and is told nothing.
    pub most_calls: Option<u32>,
    /// Drops the connection at once, with whatever it has yet to send.
    pub abort: Shutdown,
}

/// Serves until `shutdown`, then lets the calls under way finish. Streams have to end by
/// themselves: see [`cut_off`](crate::cut_off).
pub async fn serve(listener: TcpListener, handler: Handler, shutdown: Shutdown) {
    accept(listener, shutdown, |stream, _, hang_up| {
        let reception =
            Reception { handler: handler.clone(), most_calls: None, abort: Shutdown::new() };
        Some(serve_connection(stream, None, reception, Duration::MAX, hang_up))
    })
    .await;
}

/// Likewise, with TLS if there is a certificate, and little patience for silence. `receive` is given each
/// connection's peer and a way to hang up on it, and can refuse it.
pub async fn serve_the_public(
    listener: TcpListener,
    certificate: Option<Arc<Certificate>>,
    receive: impl Fn(IpAddr, &Shutdown) -> Option<Reception>,
    shutdown: Shutdown,
) {
    let reloading = shutdown.run_until_cancelled(async {
        if let Some(certificate) = &certificate {
            supervised("reloading of the certificate", certificate.follow()).await;
        }
    });
    let accepting = accept(listener, shutdown.clone(), |stream, peer, hang_up| {
        let reception = receive(peer, &hang_up)?;
        Some(serve_connection(stream, certificate.clone(), reception, TIME_TO_BEGIN, hang_up))
    });
    tokio::join!(accepting, reloading);
}

async fn accept<F>(
    listener: TcpListener,
    shutdown: Shutdown,
    serve: impl Fn(TcpStream, IpAddr, Shutdown) -> Option<F>,
) where
    F: Future<Output = Result<(), Box<dyn Error + Send + Sync>>> + Send + 'static,
{
    let connections = TaskTracker::new();
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        match accepted.map(|(stream, peer)| serve(stream, peer.ip(), shutdown.child_token())) {
            Ok(Some(serving)) => {
                let log = |error| tracing::debug!("a connection ended badly: {error}");
                connections.spawn(futures_util::TryFutureExt::unwrap_or_else(serving, log));
            }
            Ok(None) => {}
            Err(error) => {
                // Usually the limit on open files, which eases as connections close.
                tracing::warn!("cannot accept a connection: {error}");
                sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
    drop(listener);
    connections.close();
    if timeout(GRACE, connections.wait()).await.is_err() {
        tracing::debug!("leaving {} connections that did not close", connections.len());
    }
}

async fn serve_connection(
    stream: TcpStream,
    certificate: Option<Arc<Certificate>>,
    Reception { handler, most_calls, abort }: Reception,
    time_to_begin: Duration,
    hang_up: Shutdown,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let socket = match certificate {
        // Boxed, so that plain connections are no larger for it.
        Some(it) => {
            Either::Left(Box::new(Box::pin(timeout(time_to_begin, it.accept(stream))).await??))
        }
        None => Either::Right(Socket::new(stream)?),
    };
    let mut builder = Builder::new(TokioExecutor::new());
    builder
        .http1()
        .timer(TokioTimer::new())
        .header_read_timeout(TIME_BETWEEN_REQUESTS)
        .max_buf_size(LARGEST_HEAD)
        // Otherwise hyper copies a reply into its own buffer, where the gateway cannot count it.
        .writev(true);
    builder
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_INTERVAL)
        // The default of 200 is too few for a gateway or a bot that watches many rooms.
        .max_concurrent_streams(most_calls);
    let has_begun = Arc::new(AtomicBool::new(false));
    let begins = has_begun.clone();
    let service = handler.map_request(move |request: http::Request<Incoming>| {
        begins.store(true, Relaxed);
        request.map(Body::new)
    });
    let connection =
        builder.serve_connection(TokioIo::new(socket), TowerToHyperService::new(service));
    tokio::pin!(connection);
    let is_to_close = async {
        if timeout(time_to_begin, hang_up.cancelled()).await.is_err() && has_begun.load(Relaxed) {
            hang_up.cancelled().await;
        }
    };
    tokio::select! {
        ended = connection.as_mut() => ended,
        () = abort.cancelled() => Err("its replies were not being read".into()),
        () = is_to_close => {
            connection.as_mut().graceful_shutdown();
            timeout(GRACE, connection).await?
        }
    }
}
