//! The port that a process listens on.

use std::{
    io::{self, ErrorKind, Write},
    net::SocketAddr,
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Result, anyhow};
use noughts_base::Shutdown;
use noughts_gateway::ConnectionLimiter;
use noughts_service::{Handler, RunningService, end_at_deadline_or_shutdown, tls::Certificate};
use tokio::net::{TcpListener, TcpSocket};

/// Connections that may wait to be accepted, as when every client returns after a restart.
const BACKLOG: u32 = 4096;

pub(crate) struct Port {
    listener: TcpListener,
    pub url: String,
    pub shutdown: Shutdown,
    certificate: Option<Arc<Certificate>>,
}

impl Port {
    pub(crate) fn bind(flag: &str, address: SocketAddr, shutdown: Shutdown) -> Result<Self> {
        let listen = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // Lets a restart take the port at once. On Windows it would let two servers share it.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        };
        let listener = listen().map_err(|error: io::Error| match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("{address} is in use; stop the program that has it, or choose another port with --{flag}")
            }
            _ => anyhow!("cannot listen on {address}: {error}; choose another address with --{flag}"),
        })?;
        let url = format!("http://{}", listener.local_addr()?);
        Ok(Self { listener, url, shutdown, certificate: None })
    }

    pub(crate) fn use_tls(&mut self, chain: PathBuf, key: PathBuf) -> Result<()> {
        let loaded = Certificate::load(chain, key);
        self.certificate =
            Some(loaded.map_err(|why| anyhow!("{why}; check --tls-cert and --tls-key"))?);
        self.url = self.url.replace("http://", "https://");
        Ok(())
    }

    /// A service can wait long for its database. None if the process is asked to stop meanwhile.
    pub(crate) async fn unless_stopped<T>(
        &self,
        starting: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        self.shutdown.run_until_cancelled(starting).await.transpose()
    }

    /// Scripts wait for this line. Serving goes on if nobody is reading.
    pub(crate) fn announce(&self) {
        let _ = writeln!(io::stdout(), "listening on {}", self.url);
    }

    pub(crate) async fn serve(self, handler: Handler) {
        noughts_service::serve(self.listener, handler, self.shutdown).await;
    }

    pub(crate) async fn serve_public(self, limiter: ConnectionLimiter) {
        let admit = Box::new(move |peer, close: &Shutdown| limiter.admit(peer, close));
        noughts_service::serve_public(self.listener, self.certificate, admit, self.shutdown).await;
    }

    pub(crate) async fn serve_until_stopped(self, service: RunningService) {
        self.serve_backend(service.handler.clone()).await;
        service.stop().await;
    }

    pub(crate) async fn serve_backend(self, handler: Handler) {
        self.announce();
        let handler = end_at_deadline_or_shutdown(handler, self.shutdown.clone());
        self.serve(handler).await;
    }
}
