//! Accepts connections and serves a handler on them, over HTTP/2 or HTTP/1.1.
//!
//! hyper serves the port, and not tonic's `Server`, which reports a missed deadline as `CANCELLED` and
//! stops enforcing it once a stream has begun. The futures are boxed, so that hyper is compiled here
//! and not again by each caller.

use std::{
    error::Error,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::{TryFutureExt, future::BoxFuture};
use hyper::{body::Incoming, upgrade::OnUpgrade};
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto::Builder,
    service::TowerToHyperService,
};
use noughts_base::{LogThrottle, Shutdown, observe::meter, supervised};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};
use tokio_util::{either::Either, task::TaskTracker};
use tonic::body::Body;
use tower::ServiceExt;

use crate::{Handler, Upgrade, socket::Socket, tls::Certificate};

/// A vanished peer is dropped within twice this, and stops counting as a spectator.
const PING_INTERVAL: Duration = Duration::from_secs(20);
/// For a public connection's TLS handshake, and then again for its first request.
const START_TIMEOUT: Duration = Duration::from_secs(10);
/// Over HTTP/1.1, from the end of one reply until the next request's headers have all come.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
/// The start and header timeouts for a proxy's connection. A load balancer must be the one to close
/// an idle connection, or it answers 502 now and then. Google's waits 600 seconds.
const SHARED_IDLE_TIMEOUT: Duration = Duration::from_secs(650);
const MAX_HEAD_BYTES: usize = 128 * 1024;
/// How long calls under way may take once their connection is to close.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);
/// h2 ends a connection once its unread small frames, counted as 256 bytes each, pass half of the
/// connection's window. This far apart, a `Play` stream's own window stops its sender first.
const STREAM_WINDOW_BYTES: u32 = 32 << 10;
const CONNECTION_WINDOW_BYTES: u32 = 32 << 20;
/// h2 also ends a connection with this many calls that were cancelled before they were accepted.
/// One that many people share must survive a stall during which they all give up.
const MAX_EARLY_RESETS: usize = 500;
const MAX_SHARED_EARLY_RESETS: usize = 100_000;
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// Is given each public peer and a token that closes its connection. It refuses the peer with `None`.
type Admit = dyn Fn(IpAddr, &Shutdown) -> Option<ConnectionConfig> + Send + Sync;

/// How one connection is served.
pub struct ConnectionConfig {
    pub handler: Handler,
    /// HTTP/2's limit on calls at once. Beyond it a client waits, and is told nothing. `None` is for
    /// a peer that carries many people's calls.
    pub max_calls: Option<u32>,
    /// Drops the connection at once, with whatever it has yet to send.
    pub abort: Shutdown,
}

/// Serves until `shutdown`, then lets the calls under way finish. Streams have to end by
/// themselves: see [`end_at_deadline_or_shutdown`](crate::end_at_deadline_or_shutdown).
pub fn serve(
    listener: TcpListener,
    handler: Handler,
    shutdown: Shutdown,
) -> BoxFuture<'static, ()> {
    Box::pin(async move {
        accept(listener, usize::MAX, shutdown, |stream, _, close, connections| {
            let config = ConnectionConfig {
                handler: handler.clone(),
                max_calls: None,
                abort: Shutdown::new(),
            };
            Some(serve_connection(stream, None, config, Duration::MAX, close, connections))
        })
        .await;
    })
}

/// Like [`serve`], with TLS if there is a certificate, a timeout for silent peers, and a limit on
/// connections.
pub fn serve_public(
    listener: TcpListener,
    certificate: Option<Arc<Certificate>>,
    admit: Box<Admit>,
    max_connections: usize,
    shutdown: Shutdown,
) -> BoxFuture<'static, ()> {
    Box::pin(async move {
        let reloading = shutdown.run_until_cancelled(async {
            if let Some(certificate) = &certificate {
                supervised("reloading of the certificate", certificate.reload_forever()).await;
            }
        });
        let accepting = accept(
            listener,
            max_connections,
            shutdown.clone(),
            |stream, peer, close, connections| {
                let config = admit(peer, &close)?;
                let certificate = certificate.clone();
                let start_timeout = config.max_calls.map_or(SHARED_IDLE_TIMEOUT, |_| START_TIMEOUT);
                Some(serve_connection(
                    stream,
                    certificate,
                    config,
                    start_timeout,
                    close,
                    connections,
                ))
            },
        );
        tokio::join!(accepting, reloading);
    })
}

async fn accept<F>(
    listener: TcpListener,
    max_connections: usize,
    shutdown: Shutdown,
    serve: impl Fn(TcpStream, IpAddr, Shutdown, TaskTracker) -> Option<F>,
) where
    F: Future<Output = Result<(), Box<dyn Error + Send + Sync>>> + Send + 'static,
{
    let connections = TaskTracker::new();
    let shed = (meter().u64_counter("noughts.connections.shed"))
        .with_description("Connections closed at once, since the limit on open files was near")
        .build();
    shed.add(0, &[]);
    let warnings = LogThrottle::every(WARNING_INTERVAL);
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        if connections.len() >= max_connections && accepted.is_ok() {
            shed.add(1, &[]);
            if warnings.allows() {
                tracing::warn!(
                    "new connections are shed, since {max_connections} are open; raise `ulimit -n`"
                );
            }
            continue;
        }
        let close = shutdown.child_token();
        match accepted.map(|(stream, peer)| serve(stream, peer.ip(), close, connections.clone())) {
            Ok(Some(serving)) => {
                let log = |error| tracing::debug!("a connection ended badly: {error}");
                connections.spawn(serving.unwrap_or_else(log));
            }
            Ok(None) => {}
            Err(error) => {
                // Usually the limit on open files, which eases as connections close.
                if warnings.allows() {
                    tracing::warn!("cannot accept a connection: {error}");
                }
                sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
    drop(listener);
    connections.close();
    if timeout(CLOSE_TIMEOUT, connections.wait()).await.is_err() {
        tracing::debug!("leaving {} connections that did not close", connections.len());
    }
}

async fn serve_connection(
    stream: TcpStream,
    certificate: Option<Arc<Certificate>>,
    ConnectionConfig { handler, max_calls, abort }: ConnectionConfig,
    start_timeout: Duration,
    close: Shutdown,
    connections: TaskTracker,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let socket = match certificate {
        // Boxed, so that plain connections are no larger for it.
        Some(it) => {
            Either::Left(Box::new(Box::pin(timeout(start_timeout, it.accept(stream))).await??))
        }
        None => Either::Right(Socket::new(stream)?),
    };
    let mut builder = Builder::new(TokioExecutor::new());
    builder
        .http1()
        .timer(TokioTimer::new())
        .header_read_timeout(max_calls.map_or(SHARED_IDLE_TIMEOUT, |_| HEADER_TIMEOUT))
        .max_buf_size(MAX_HEAD_BYTES)
        // Otherwise hyper copies a reply into its own buffer, where the gateway cannot count it.
        .writev(true);
    builder
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_INTERVAL)
        .max_header_list_size(MAX_HEAD_BYTES as u32)
        .initial_stream_window_size(STREAM_WINDOW_BYTES)
        .initial_connection_window_size(CONNECTION_WINDOW_BYTES)
        .max_pending_accept_reset_streams(
            max_calls.map_or(MAX_SHARED_EARLY_RESETS, |_| MAX_EARLY_RESETS),
        )
        // Lets a WebSocket run on a stream, as HAProxy and browsers prefer.
        .enable_connect_protocol()
        // The default of 200 is too few for a gateway or a bot that watches many rooms.
        .max_concurrent_streams(max_calls);
    if max_calls.is_none() {
        builder.http2().max_local_error_reset_streams(None);
    }
    let has_begun = Arc::new(AtomicBool::new(false));
    let begins = has_begun.clone();
    let for_upgrades = Arc::new((connections, handler.clone(), close.clone(), abort.clone()));
    let service = handler.map_request(move |mut request: http::Request<Incoming>| {
        begins.store(true, Relaxed);
        if let Some(switched) = request.extensions_mut().remove::<OnUpgrade>() {
            let (mut connections, handler, close, abort) = (*for_upgrades).clone();
            // A stream of HTTP/2 takes no file, and its connection is tracked already.
            if request.version() == http::Version::HTTP_2 {
                connections = TaskTracker::new();
            }
            request.extensions_mut().insert(Upgrade {
                switched,
                connections,
                handler,
                close,
                abort,
            });
        }
        request.map(Body::new)
    });
    let connection = builder
        .serve_connection_with_upgrades(TokioIo::new(socket), TowerToHyperService::new(service));
    tokio::pin!(connection);
    let is_to_close = async {
        if timeout(start_timeout, close.cancelled()).await.is_err() && has_begun.load(Relaxed) {
            close.cancelled().await;
        }
    };
    tokio::select! {
        ended = connection.as_mut() => ended,
        () = abort.cancelled() => Err("its replies were not being read".into()),
        () = is_to_close => {
            connection.as_mut().graceful_shutdown();
            timeout(CLOSE_TIMEOUT, connection).await?
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt},
        time::{advance, pause, resume},
    };

    use super::*;
    use crate::{Response, handler};

    async fn is_answered(socket: &mut TcpStream) -> bool {
        let _ = socket.write_all(b"GET / HTTP/1.1\r\nhost: a\r\n\r\n").await;
        socket.read(&mut [0; 1024]).await.is_ok_and(|length| length > 0)
    }

    #[tokio::test]
    async fn only_a_proxys_connection_may_idle_for_over_ten_minutes() {
        for (max_calls, is_kept) in [(None, true), (Some(10), false)] {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let mut socket = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
            let admit = Box::new(move |_, _: &Shutdown| {
                let handler = handler(|_| async { Ok(Response::default()) });
                Some(ConnectionConfig { handler, max_calls, abort: Shutdown::new() })
            });
            tokio::spawn(serve_public(listener, None, admit, 10, Shutdown::new()));
            assert!(is_answered(&mut socket).await);
            pause();
            advance(Duration::from_secs(620)).await;
            sleep(Duration::from_secs(1)).await;
            resume();
            assert_eq!(is_answered(&mut socket).await, is_kept);
        }
    }
}
