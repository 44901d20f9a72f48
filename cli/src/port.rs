//! The port that a process listens on.

use std::{
    io::{self, ErrorKind, Write},
    net::SocketAddr,
    sync::Arc,
};

use anyhow::{Result, anyhow};
use noughts_base::Shutdown;
use noughts_gateway::ConnectionLimiter;
use noughts_service::{
    Handler, RunningService, end_at_deadline_or_shutdown, not_ready_while, tls::Certificate,
};
use tokio::net::{TcpListener, TcpSocket};

use crate::process::Stopping;

/// Connections that may wait to be accepted, as when every client returns after a restart.
const BACKLOG: u32 = 4096;

pub(crate) struct Port {
    listener: TcpListener,
    pub url: String,
    pub stopping: Stopping,
    certificate: Option<Arc<Certificate>>,
}

impl Port {
    pub(crate) fn bind(flag: &str, address: SocketAddr, stopping: Stopping) -> Result<Self> {
        let listen = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // Lets a restart take the port at once. On Windows it would let two servers share it.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        };
        let listener = listen().map_err(|error| explain(flag, address, &error))?;
        let url = format!("http://{}", listener.local_addr()?);
        Ok(Self { listener, url, stopping, certificate: None })
    }

    pub(crate) fn use_tls(&mut self, certificate: Arc<Certificate>) {
        self.certificate = Some(certificate);
        self.url = self.url.replace("http://", "https://");
    }

    /// A service can wait long for its database. None if the process is asked to stop meanwhile.
    pub(crate) async fn unless_stopped<T>(
        &self,
        starting: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        self.stopping.draining.run_until_cancelled(starting).await.transpose()
    }

    /// Scripts wait for this line. Serving goes on if nobody is reading.
    pub(crate) fn announce(&self) {
        let _ = writeln!(io::stdout(), "listening on {}", self.url);
    }

    pub(crate) async fn serve(self, handler: Handler) {
        noughts_service::serve(self.listener, handler, self.stopping.shutdown).await;
    }

    pub(crate) async fn serve_public(self, limiter: ConnectionLimiter, max_connections: usize) {
        let admit = Box::new(move |peer, close: &Shutdown| limiter.admit(peer, close));
        let Self { listener, certificate, stopping, .. } = self;
        noughts_service::serve_public(
            listener,
            certificate,
            admit,
            max_connections,
            stopping.shutdown,
        )
        .await;
    }

    pub(crate) async fn serve_until_stopped(self, service: RunningService) {
        self.serve_backend(service.handler.clone()).await;
        service.stop().await;
    }

    pub(crate) async fn serve_backend(self, handler: Handler) {
        self.announce();
        let Stopping { draining, shutdown } = self.stopping.clone();
        let handler = not_ready_while(draining, end_at_deadline_or_shutdown(handler, shutdown));
        self.serve(handler).await;
    }
}

pub(crate) fn explain(flag: &str, address: SocketAddr, error: &io::Error) -> anyhow::Error {
    match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "{address} is in use; stop the program that has it, or choose another port with --{flag}"
        ),
        _ => anyhow!("cannot listen on {address}: {error}; choose another address with --{flag}"),
    }
}
