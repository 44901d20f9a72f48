//! Wires the services together, in one process or one to a process.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use http::Uri;
use noughts_base::{supervised, wall_time};
use noughts_gateway::{Backends, ConnectionLimiter};
use noughts_matchmaking::Links;
use noughts_rooms::Gateways;
use noughts_service::{Deployment, Handler, Link, RunningService, Secrets};
use noughts_settings::Resolved;
use noughts_store::{BackupLock, Database};
use noughts_telemetry::{Telemetry, start_logging};
use tokio::try_join;

use crate::{
    admin,
    config::{Config, Service},
    content::Content,
    data,
    port::Port,
    process::{self, Stopping},
};

pub(crate) async fn run(service: Option<Service>, resolved: Resolved<Config>) -> Result<()> {
    let Resolved { value: config, unknown_variables, .. } = resolved;
    config.check(service)?;
    let mut content = Content::read(&config, service)?;
    start_logging(config.log_format);
    let stopping = Stopping::on_signal(config.drain).context("cannot listen for signals")?;
    // Bound before any file is touched, so that a port in use leaves no data folder behind.
    let bind = |flag, address| Port::bind(flag, address, stopping.clone());
    let mut port = bind("listen", config.listen)?;
    if let Some(certificate) = content.certificate.take() {
        port.use_tls(certificate);
    }
    let metrics_port =
        config.metrics_listen.map(|address| bind("metrics-listen", address)).transpose()?;
    let admin_listen = config.admin_listen.filter(|_| service.is_none());
    let admin_port = admin_listen.map(|address| bind("admin-listen", address)).transpose()?;

    for warning in config.warnings(service, &unknown_variables) {
        tracing::warn!("{warning}");
    }

    let name = service.and_then(|service| service.to_possible_value());
    let name = name.map_or("noughts".into(), |name| format!("noughts-{}", name.get_name()));
    let telemetry = Telemetry::start(&name, metrics_port.is_some())?;
    if let Some(port) = metrics_port {
        tracing::info!("metrics are at {}/metrics", port.url);
        tokio::spawn(supervised("port for metrics", port.serve(telemetry.scrape_handler())));
    }
    let served = match service {
        None => serve_all(port, admin_port, &config, content).await,
        Some(service) => serve_one(service, port, &config, content).await,
    };
    telemetry.stop().await;
    served
}

async fn serve_all(
    port: Port,
    admin_port: Option<Port>,
    config: &Config,
    content: Content,
) -> Result<()> {
    let schemas = [&noughts_rooms::SCHEMA, &noughts_notifier::SCHEMA, &noughts_matchmaking::SCHEMA];
    let opened = port.unless_stopped(data::open(config, schemas)).await?;
    let Some((secrets, [rooms, notifier, matchmaking])) = opened else { return Ok(()) };
    let deployment = deployment(config, content, secrets, &port);
    let link = |handler: &Handler| Link::in_process(handler.clone(), &deployment.secrets);
    let opponent = link(&start_opponent(&deployment)?);
    let gateways = Gateways::InProcess(port.stopping.shutdown.clone());
    let rooms = start_rooms(&deployment, config, rooms, gateways, opponent.clone());
    let notifier =
        noughts_notifier::start(&deployment, &config.for_notifier, notifier, link(&rooms.handler));
    let (to_rooms, to_notifier) = (rooms.link(&deployment.secrets), Some(link(&notifier.handler)));
    let links = Links {
        rooms: to_rooms.clone(),
        opponent: opponent.clone(),
        notifier: to_notifier.clone(),
    };
    let matchmaking = start_matchmaking(&deployment, config, matchmaking, links);
    let backends = Backends {
        rooms: to_rooms,
        matchmaking: link(&matchmaking.handler),
        opponent,
        notifier: to_notifier,
    };
    let gateway = start_gateway(&deployment, config, backends, &port).await;
    let max_connections = process::allow_many_connections();

    port.announce();
    let url = &deployment.link_base;
    tracing::info!("to play, open {url} in a browser, or run `noughts play --url {url}`");
    let administering = async {
        let Some(port) = admin_port else { return };
        tracing::info!("the admin API is at {}", port.url);
        port.serve(admin::api(rooms.handler.clone(), matchmaking.handler.clone())).await;
    };
    tokio::join!(port.serve_public(gateway, max_connections), administering);
    tokio::join!(notifier.stop(), matchmaking.stop(), rooms.stop());
    Ok(())
}

async fn serve_one(service: Service, port: Port, config: &Config, content: Content) -> Result<()> {
    let secrets = config.secret.clone().expect("the settings have been checked");
    let deployment = deployment(config, content, secrets, &port);
    let max_connections = process::allow_many_connections();
    let open = async |schema| {
        let opened = port.unless_stopped(data::open(config, [schema])).await?;
        anyhow::Ok(opened.map(|(_, [database])| database))
    };
    let rooms = remote("rooms", &config.rooms, &deployment);
    let opponent = remote("opponent", &config.opponent, &deployment);
    let notifier = async || match config.notifier {
        Some(_) => remote("notifier", &config.notifier, &deployment).await.map(Some),
        None => Ok(None),
    };

    match service {
        Service::Gateway => {
            let matchmaking = remote("matchmaking", &config.matchmaking, &deployment);
            let (matchmaking, rooms, opponent) = try_join!(matchmaking, rooms, opponent)?;
            // Matchmaking has checked its own secret against the database.
            ensure!(
                !matchmaking.rejects_our_service_key(),
                "matchmaking does not accept this --secret, so no player's token would work here; give \
                 every service the same one"
            );
            let backends = Backends { rooms, matchmaking, opponent, notifier: notifier().await? };
            let gateway = start_gateway(&deployment, config, backends, &port).await;
            port.announce();
            port.serve_public(gateway, max_connections).await;
        }
        Service::Rooms => {
            let Some(database) = open(&noughts_rooms::SCHEMA).await? else { return Ok(()) };
            let service =
                start_rooms(&deployment, config, database, Gateways::Remote, opponent.await?);
            port.serve_until_stopped(service).await;
        }
        Service::Matchmaking => {
            let Some(database) = open(&noughts_matchmaking::SCHEMA).await? else { return Ok(()) };
            let (rooms, opponent) = try_join!(rooms, opponent)?;
            let links = Links { rooms, opponent, notifier: notifier().await? };
            let service = start_matchmaking(&deployment, config, database, links);
            port.serve_until_stopped(service).await;
        }
        Service::Opponent => port.serve_backend(start_opponent(&deployment)?).await,
        Service::Notifier => {
            let Some(database) = open(&noughts_notifier::SCHEMA).await? else { return Ok(()) };
            let service =
                noughts_notifier::start(&deployment, &config.for_notifier, database, rooms.await?);
            port.serve_until_stopped(service).await;
        }
    }
    Ok(())
}

async fn start_gateway(
    deployment: &Deployment,
    config: &Config,
    backends: Backends,
    port: &Port,
) -> ConnectionLimiter {
    let Stopping { draining, shutdown } = port.stopping.clone();
    noughts_gateway::start(deployment, &config.for_gateway, backends, draining, shutdown).await
}

fn start_rooms(
    deployment: &Deployment,
    config: &Config,
    database: Database,
    gateways: Gateways,
    opponent: Link,
) -> RunningService {
    let clock = Box::new(wall_time);
    noughts_rooms::start(deployment, &config.for_rooms, database, clock, gateways, opponent)
}

fn start_matchmaking(
    deployment: &Deployment,
    config: &Config,
    database: Database,
    links: Links,
) -> RunningService {
    let backups = BackupLock::of(&config.location());
    noughts_matchmaking::start(deployment, &config.for_matchmaking, database, backups, links)
}

fn start_opponent(deployment: &Deployment) -> Result<Handler> {
    noughts_opponent::start(deployment).context("cannot set up TLS for an opponent in --roster")
}

async fn remote(
    name: &'static str,
    urls: &Option<Vec<Uri>>,
    deployment: &Deployment,
) -> Result<Link> {
    let urls = urls.as_ref().expect("the settings have been checked");
    let link = Link::remote(name, urls, &deployment.secrets).await;
    link.with_context(|| format!("cannot set up TLS for --{name}"))
}

fn deployment(config: &Config, content: Content, secrets: Secrets, port: &Port) -> Deployment {
    let link_base = config.shared.public_url.as_ref().unwrap_or(&port.url).clone();
    Deployment {
        settings: config.shared.clone(),
        link_base,
        roster: Arc::new(content.roster),
        locales: Box::leak(content.locales.into()),
        secrets,
    }
}
