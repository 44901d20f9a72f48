//! Wires the services together, in one process or one to a process.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use http::Uri;
use noughts_gateway::Backends;
use noughts_rooms::Gateways;
use noughts_service::{Handler, Link, Running, Secrets, Settings, supervised};
use noughts_store::{Backups, Database};
use noughts_telemetry::{Telemetry, start_logging};
use tokio::try_join;

use crate::{admin, args::Service, config::Config, data, port::Port, process};

pub(crate) async fn run(service: Option<Service>, config: Config) -> Result<()> {
    start_logging(config.log_format);
    process::allow_many_connections();
    let shutdown = process::shutdown_on_signal().context("cannot listen for signals")?;
    // Before any file is touched, so that a port in use leaves no data folder behind.
    let bind = |flag, address| Port::bind(flag, address, shutdown.clone());
    let mut port = bind("listen", config.listen)?;
    if let Some(files) = config.tls.clone() {
        port.use_tls(files)?;
    }
    let metrics_port =
        config.metrics_listen.map(|address| bind("metrics-listen", address)).transpose()?;
    let admin_listen = config.admin_listen.filter(|_| service.is_none());
    let admin_port = admin_listen.map(|address| bind("admin-listen", address)).transpose()?;

    let name = service.and_then(|service| service.to_possible_value());
    let name = name.map_or("noughts".into(), |name| format!("noughts-{}", name.get_name()));
    let telemetry = Telemetry::start(&name, metrics_port.is_some())?;
    if let Some(port) = metrics_port {
        tracing::info!("metrics are at {}/metrics", port.url);
        tokio::spawn(supervised("port for metrics", port.serve(telemetry.scrape_handler())));
    }
    let served = match service {
        None => serve_all(port, admin_port, &config).await,
        Some(service) => serve_one(service, port, &config).await,
    };
    telemetry.stop().await;
    served
}

async fn serve_all(port: Port, admin_port: Option<Port>, config: &Config) -> Result<()> {
    let given = match config.database_url {
        None => config.secrets.clone(),
        Some(_) => Some(given_secrets(config, "servers on PostgreSQL")?),
    };
    ensure!(
        config.public_url.is_some() || !config.listen.ip().is_unspecified(),
        "links cannot start with {}; give the address that players open with --public-url, such as \
         https://noughts.example.com or http://192.168.1.20:8080",
        port.url
    );
    let schemas = [&noughts_rooms::SCHEMA, &noughts_notifier::SCHEMA, &noughts_matchmaking::SCHEMA];
    let opened = port.unless_stopped(data::open(config, schemas, given)).await?;
    let Some((secrets, [rooms, notifier, matchmaking])) = opened else { return Ok(()) };
    let settings = settings(config, secrets, &port.url);
    let link = |handler| Link::in_process(handler, &settings.secrets);

    let opponent = link(start_opponent(&settings)?);
    let gateways = Gateways::InProcess(port.shutdown.clone());
    let rooms =
        noughts_rooms::start(&settings, rooms, config.nats.as_ref(), gateways, opponent.clone());
    let notifier = start_notifier(&settings, config, notifier, link(rooms.handler()));
    let (to_rooms, to_notifier) = (link(rooms.handler()), Some(link(notifier.handler())));
    let matchmaking =
        start_matchmaking(&settings, config, matchmaking, to_rooms, opponent.clone(), to_notifier);
    let backends = Backends {
        rooms: link(rooms.handler()),
        matchmaking: link(matchmaking.handler()),
        opponent,
        notifier: Some(link(notifier.handler())),
    };
    let gateway =
        noughts_gateway::start(&settings, config.limits.clone(), backends, port.shutdown.clone())
            .await;

    warn_of_likely_mistakes(config);
    port.announce();
    let url = &settings.public_url;
    tracing::info!("to play, open {url} in a browser, or run `noughts play --url {url}`");
    let administering = async {
        let Some(port) = admin_port else { return };
        tracing::info!("the admin API is at {}", port.url);
        port.serve(admin::api(rooms.handler(), matchmaking.handler())).await;
    };
    tokio::join!(port.serve_the_public(gateway), administering);
    tokio::join!(notifier.stop(), matchmaking.stop(), rooms.stop());
    Ok(())
}

async fn serve_one(service: Service, port: Port, config: &Config) -> Result<()> {
    let secrets = given_secrets(config, "services that run apart")?;
    let settings = settings(config, secrets, &port.url);
    // Only a gateway knows an address of its own that players can open.
    let require_public_url = || {
        let missing = "services that run apart make links to the gateways; give the address that \
                       players open with --public-url, such as https://noughts.example.com";
        config.public_url.as_ref().context(missing).map(drop)
    };
    let open = async |schema| {
        require_public_url()?;
        let opening = data::open(config, [schema], Some(settings.secrets.clone()));
        anyhow::Ok(port.unless_stopped(opening).await?.map(|(_, [database])| database))
    };
    let rooms = || remote("rooms", &config.rooms, &settings);
    let matchmaking = || remote("matchmaking", &config.matchmaking, &settings);
    let opponent = || remote("opponent", &config.opponent, &settings);
    let notifier = async || match config.notifier {
        Some(_) => remote("notifier", &config.notifier, &settings)?.await.map(Some),
        None => Ok(None),
    };

    match service {
        Service::Gateway => {
            let (matchmaking, rooms, opponent) = try_join!(matchmaking()?, rooms()?, opponent()?)?;
            // Matchmaking has checked its own against the database.
            ensure!(
                !matchmaking.has_another_secret(),
                "matchmaking does not accept this --secret, so no player's token would work here; give \
                 every service the same one"
            );
            let backends = Backends { rooms, matchmaking, opponent, notifier: notifier().await? };
            let gateway = noughts_gateway::start(
                &settings,
                config.limits.clone(),
                backends,
                port.shutdown.clone(),
            )
            .await;
            port.announce();
            port.serve_the_public(gateway).await;
        }
        Service::Rooms => {
            let opponent = opponent()?;
            let Some(database) = open(&noughts_rooms::SCHEMA).await? else { return Ok(()) };
            let service = noughts_rooms::start(
                &settings,
                database,
                config.nats.as_ref(),
                Gateways::Remote,
                opponent.await?,
            );
            port.serve_until_stopped(service).await;
        }
        Service::Matchmaking => {
            let (rooms, opponent) = (rooms()?, opponent()?);
            let Some(database) = open(&noughts_matchmaking::SCHEMA).await? else { return Ok(()) };
            let (rooms, opponent) = try_join!(rooms, opponent)?;
            let service =
                start_matchmaking(&settings, config, database, rooms, opponent, notifier().await?);
            warn_of_likely_mistakes(config);
            port.serve_until_stopped(service).await;
        }
        Service::Opponent => {
            require_public_url()?;
            port.serve_backend(start_opponent(&settings)?).await;
        }
        Service::Notifier => {
            let rooms = rooms()?;
            let Some(database) = open(&noughts_notifier::SCHEMA).await? else { return Ok(()) };
            port.serve_until_stopped(start_notifier(&settings, config, database, rooms.await?))
                .await;
        }
    }
    Ok(())
}

fn start_matchmaking(
    settings: &Settings,
    config: &Config,
    database: Database,
    rooms: Link,
    opponent: Link,
    notifier: Option<Link>,
) -> Running {
    let (backups, provider) = (Backups::of(&config.location()), config.provider.clone());
    noughts_matchmaking::start(settings, database, backups, provider, rooms, opponent, notifier)
}

fn start_notifier(
    settings: &Settings,
    config: &Config,
    database: Database,
    rooms: Link,
) -> Running {
    let (webhook, allowed) = (config.webhook.clone(), config.push_allow.clone());
    noughts_notifier::start(settings, database, webhook, allowed, rooms)
}

fn start_opponent(settings: &Settings) -> Result<Handler> {
    noughts_opponent::start(settings).context("cannot set up TLS for an opponent in --roster")
}

fn given_secrets(config: &Config, who: &str) -> Result<Secrets> {
    config.secrets.clone().with_context(|| {
        format!(
            "{who} need a secret; give each the same --secret: the one in the data folder's \
             `secret` file if there is one, or else one from `openssl rand -hex 32`"
        )
    })
}

/// A missing URL is found before anything is awaited, so that it is all that the operator reads.
fn remote(
    name: &'static str,
    urls: &Option<Vec<Uri>>,
    settings: &Settings,
) -> Result<impl Future<Output = Result<Link>>> {
    let urls = (urls.as_ref())
        .with_context(|| format!("this service calls {name}; give its URL with --{name}"))?;
    Ok(async move {
        let link = Link::remote(name, urls, &settings.secrets).await;
        link.with_context(|| format!("cannot set up TLS for --{name}"))
    })
}

fn warn_of_likely_mistakes(config: &Config) {
    if config.nats.is_some() && config.database_url.is_none() {
        tracing::warn!("--nats does nothing without --database-url, since SQLite has no replicas");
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
        public_names: config.public_names,
        claim_after: config.claim_after,
        close_after: config.close_after,
        notify_after: config.notify_after,
        outage_after: config.outage_after,
        delete_after: config.delete_after,
        max_spectators: config.max_spectators,
        roster: config.roster.clone(),
        secrets,
    }
}
