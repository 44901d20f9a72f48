//! Accepts connections and serves a handler on them, over HTTP/2 or HTTP/1.1.

use std::time::Duration;

use hyper::body::Incoming;
use hyper_util::{
    rt::{TokioExecutor, TokioTimer},
    server::conn::auto::Builder,
    service::TowerToHyperService,
};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::TaskTracker;
use tonic::body::Body;
use tower::ServiceExt;

use crate::{Handler, Shutdown, socket::Socket};

/// A peer that has vanished is dropped within twice this, which frees its spectator's place.
const PING_INTERVAL: Duration = Duration::from_secs(20);
/// How long calls under way may take after shutdown begins.
const GRACE: Duration = Duration::from_secs(3);
const ACCEPT_BACKOFF: Duration = Duration::from_millis(100);

/// Serves until `shutdown`, then lets the calls under way finish. Streams have to end by
/// themselves: see [`cut_off`](crate::cut_off).
pub async fn serve(listener: TcpListener, handler: Handler, shutdown: Shutdown) {
    let connections = TaskTracker::new();
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((socket, _)) => {
                connections.spawn(serve_connection(
                    socket,
                    handler.clone(),
                    shutdown.child_token(),
                ));
            }
            Err(error) => {
                // Usually the limit on open files, which eases as connections close.
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(ACCEPT_BACKOFF).await;
            }
        }
    }
    drop(listener);
    connections.close();
    if tokio::time::timeout(GRACE, connections.wait()).await.is_err() {
        tracing::debug!("leaving {} connections that did not close", connections.len());
    }
}

async fn serve_connection(socket: TcpStream, handler: Handler, shutdown: Shutdown) {
    let Ok(socket) = Socket::new(socket) else { return };
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new());
    builder
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_INTERVAL)
        // The default of 200 is too few for a gateway or a bot that watches many rooms.
        .max_concurrent_streams(None);
    let service = handler.map_request(|request: http::Request<Incoming>| request.map(Body::new));
    let connection = builder.serve_connection(socket, TowerToHyperService::new(service));
    tokio::pin!(connection);
    let ended = tokio::select! {
        ended = connection.as_mut() => ended,
        () = shutdown.cancelled() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = ended {
        tracing::debug!("a connection ended badly: {error}");
    }
}
