//! Wires the services together, in one process or one to a process.

use std::{
    io::{self, ErrorKind, Write},
    net::SocketAddr,
};

use anyhow::{Context, Result, anyhow};
use http::Uri;
use noughts_gateway::Backends;
use noughts_service::{Handler, Link, Secrets, Settings, Shutdown, cut_off};
use tokio::net::{TcpListener, TcpSocket};

use crate::{args::Service, config::Config, kept_secret, process};

/// Connections that may wait to be accepted, as when every client returns after a restart.
const BACKLOG: u32 = 4096;

pub(crate) async fn run(service: Option<Service>, config: Config) -> Result<()> {
    process::start_logging();
    process::allow_many_connections();
    let shutdown = process::shutdown_on_signal().context("cannot listen for signals")?;
    // Before any file is touched, so that a port in use leaves no data folder behind.
    let port = Port::bind(config.listen, shutdown)?;
    match service {
        None => serve_all(port, &config).await,
        Some(service) => serve_one(service, port, &config).await,
    }
}

async fn serve_all(port: Port, config: &Config) -> Result<()> {
    let secrets = config.secrets.clone().map_or_else(|| kept_secret::load(&config.data_dir), Ok)?;
    let settings = settings(config, secrets, &port.url);
    let link = |handler| Link::in_process(handler, &settings.secrets);

    let opponent = link(noughts_opponent::start(&settings).await);
    let rooms =
        noughts_rooms::Service::start(&settings, &config.data_dir, opponent.clone()).await?;
    let matchmaking = noughts_matchmaking::Service::start(
        &settings,
        &config.data_dir,
        link(rooms.handler()),
        opponent.clone(),
    )
    .await?;
    let backends = Backends {
        rooms: link(rooms.handler()),
        matchmaking: link(matchmaking.handler()),
        opponent,
    };
    let gateway = noughts_gateway::start(&settings, backends, port.shutdown.clone()).await;

    warn_of_likely_mistakes(config);
    port.announce();
    tracing::info!("to play, open {0} in a browser, or run `noughts play --url {0}`", port.url);
    port.serve(gateway).await;
    tokio::join!(matchmaking.stop(), rooms.stop());
    Ok(())
}

async fn serve_one(service: Service, port: Port, config: &Config) -> Result<()> {
    let secrets = config.secrets.clone().context(
        "services that run apart need a secret; give each the same --secret: the one in the data \
         folder's `secret` file if there is one, or else one from `openssl rand -hex 32`",
    )?;
    let settings = settings(config, secrets, "http://127.0.0.1:8080");
    let link = |name, urls: &Option<Vec<Uri>>| {
        let urls = urls
            .as_ref()
            .with_context(|| format!("this service calls {name}; give its URL with --{name}"))?;
        Link::remote(name, urls, &settings.secrets)
            .with_context(|| format!("cannot set up TLS for --{name}"))
    };
    let rooms = || link("rooms", &config.rooms);
    let opponent = || link("opponent", &config.opponent);

    match service {
        Service::Gateway => {
            let matchmaking = link("matchmaking", &config.matchmaking)?;
            let backends = Backends { rooms: rooms()?, matchmaking, opponent: opponent()? };
            let gateway = noughts_gateway::start(&settings, backends, port.shutdown.clone()).await;
            port.announce();
            port.serve(gateway).await;
        }
        Service::Rooms => {
            let service =
                noughts_rooms::Service::start(&settings, &config.data_dir, opponent()?).await?;
            port.serve_backend(service.handler()).await;
            service.stop().await;
        }
        Service::Matchmaking => {
            let service = noughts_matchmaking::Service::start(
                &settings,
                &config.data_dir,
                rooms()?,
                opponent()?,
            )
            .await?;
            warn_of_likely_mistakes(config);
            port.serve_backend(service.handler()).await;
            service.stop().await;
        }
        Service::Opponent => port.serve_backend(noughts_opponent::start(&settings).await).await,
    }
    Ok(())
}

fn warn_of_likely_mistakes(config: &Config) {
    if let Some(given) = &config.secrets {
        kept_secret::warn_if_left_out(&config.data_dir, given);
    }
    if config.claim_after >= config.close_after {
        tracing::warn!(
            "no win can be claimed, since --claim-after is no shorter than --close-after"
        );
    }
}

fn settings(config: &Config, secrets: Secrets, default_url: &str) -> Settings {
    Settings {
        public_url: config.public_url.as_deref().unwrap_or(default_url).into(),
        public_url_is_set: config.public_url.is_some(),
        claim_after: config.claim_after,
        close_after: config.close_after,
        max_spectators: config.max_spectators,
        secrets,
    }
}

struct Port {
    listener: TcpListener,
    url: String,
    shutdown: Shutdown,
}

impl Port {
    fn bind(address: SocketAddr, shutdown: Shutdown) -> Result<Self> {
        let listen = || {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            // Lets a restart take the port at once. On Windows it would let two servers share it.
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        };
        let listener = listen().map_err(|error: io::Error| match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("{address} is in use; stop the program that has it, or choose another port with --listen")
            }
            _ => anyhow!("cannot listen on {address}: {error}; choose another address with --listen"),
        })?;
        Ok(Self { url: format!("http://{}", listener.local_addr()?), listener, shutdown })
    }

    /// Scripts wait for this line. Serving goes on if nobody is reading.
    fn announce(&self) {
        let _ = writeln!(io::stdout(), "listening on {}", self.url);
    }

    async fn serve(self, handler: Handler) {
        noughts_service::serve(self.listener, handler, self.shutdown).await;
    }

    async fn serve_backend(self, handler: Handler) {
        self.announce();
        let handler = cut_off(handler, self.shutdown.clone());
        self.serve(handler).await;
    }
}
