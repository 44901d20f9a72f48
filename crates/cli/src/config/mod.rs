//! The server's settings. Each is a flag, a variable and a key of the config file: a flag beats a
//! variable, which beats the file.

mod file;
mod literal;
mod roster;
mod sources;
mod values;

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::Args;
use http::Uri;
use noughts_gateway::Addresses;
use noughts_matchmaking::Provider;
use noughts_notifier::{AllowedOrigins, Webhook, WebhookKeys};
use noughts_proto::v1::PublicNames;
use noughts_rooms::NatsUrls;
use noughts_roster::Roster;
use noughts_service::Secrets;
use noughts_store::{Location, PostgresUrl, Schema};
use noughts_telemetry::LogFormat;
use url::Url;

use self::sources::Sources;
use crate::args::Service;

/// Values stay text here, so that a bad one gets the same words from whichever source it came.
#[derive(Args)]
#[command(
    after_help = "Every flag is also a variable (--claim-after is NOUGHTS_CLAIM_AFTER) and a key in the \
    config file (claim-after = \"2d\"). A flag beats a variable, which beats the file."
)]
pub(crate) struct SettingFlags {
    /// A TOML file of settings
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
    /// Where to take calls; port 0 picks a free one [default: 127.0.0.1:8080]
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// Where games are kept [default: noughts-data]
    #[arg(long, value_name = "FOLDER")]
    data_dir: Option<String>,
    /// Keep games in PostgreSQL instead, so that every service can have replicas
    #[arg(long, value_name = "postgres://…")]
    database_url: Option<String>,
    /// NATS servers that carry wake-ups between replicas; without them, replicas look once a second
    #[arg(long, value_name = "URLS")]
    nats: Option<String>,
    /// The base of links [default: the listening address]. Required if that is 0.0.0.0, or services run apart
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// What strangers see of a player: an alias such as "Brave Otter 27", or the name that they typed [default: generated]
    #[arg(long, value_name = "generated|typed")]
    public_names: Option<String>,
    /// Silence after which a win can be claimed, such as 36h or 90s [default: 2d]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    claim_after: Option<String>,
    /// Idle time after which a room closes [default: 7d]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    close_after: Option<String>,
    /// A longer time in which nobody can move is an outage, and is given back to every game [default: 2s]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    outage_after: Option<String>,
    /// Spectators allowed in each room [default: 50]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    max_spectators: Option<String>,
    /// A TOML file that adds opponents, or changes the built-in names, characters and art
    #[arg(long, value_name = "FILE")]
    roster: Option<String>,
    /// One or more, comma-separated, of at least 32 characters each: the first signs tokens, and all
    /// are accepted. Required when services run apart or on PostgreSQL [default: made and kept in the data folder]
    #[arg(long, value_name = "SECRETS", allow_hyphen_values = true)]
    secret: Option<String>,
    /// Start without the secret that signs the data's tokens. That locks every guest out, so pass it once
    #[arg(long, value_name = "on|off", num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    replace_secret: Option<String>,
    /// Where the rooms service is, when services run apart
    #[arg(long, value_name = "URLS")]
    rooms: Option<String>,
    /// Where the matchmaking service is, when services run apart
    #[arg(long, value_name = "URLS")]
    matchmaking: Option<String>,
    /// Where the opponent service is, when services run apart
    #[arg(long, value_name = "URLS")]
    opponent: Option<String>,
    /// Where the notifier is, if there is one, when services run apart
    #[arg(long, value_name = "URLS")]
    notifier: Option<String>,
    /// How long a turn stays unanswered before a notice goes out [default: 10s]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    notify_after: Option<String>,
    /// Post every notice there
    #[arg(long, value_name = "URL")]
    webhook_url: Option<String>,
    /// The key that signs webhooks. With several, comma-separated, each signs
    #[arg(long, value_name = "whsec_…")]
    webhook_secret: Option<String>,
    /// Origins that pushes may go to although they are not public https addresses
    #[arg(long, value_name = "URLS")]
    push_allow: Option<String>,
    /// Serve Prometheus's /metrics there
    #[arg(long, value_name = "HOST:PORT")]
    metrics_listen: Option<String>,
    /// Where the admin API is served, when all services share one process
    #[arg(long, value_name = "HOST:PORT")]
    admin_listen: Option<String>,
    /// How to write the log [default: text]
    #[arg(long, value_name = "text|json")]
    log_format: Option<String>,
    /// Off lifts the limits on callers, for benchmarks [default: on]
    #[arg(long, value_name = "on|off")]
    rate_limit: Option<String>,
    /// Networks whose X-Forwarded-For is believed, such as 10.0.0.0/8
    #[arg(long, value_name = "NETWORKS")]
    trusted_proxies: Option<String>,
    /// Your own bots and backends, which are limited for each player only
    #[arg(long, value_name = "NETWORKS")]
    unlimited_addresses: Option<String>,
    /// A certificate chain in PEM form, to serve https with. It is read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: Option<String>,
    /// Its private key [default: the same file]
    #[arg(long, value_name = "FILE")]
    tls_key: Option<String>,
    /// The OpenID Connect provider that SignIn believes
    #[arg(long, value_name = "URL")]
    oidc_issuer: Option<String>,
    /// Your client id there; with several, comma-separated, any will do
    #[arg(long, value_name = "IDS")]
    oidc_audience: Option<String>,
    /// Delete rooms that have been closed, and guests who have been unused, for this long [default: never]
    #[arg(long, value_name = "DURATION", allow_hyphen_values = true)]
    delete_after: Option<String>,
}

pub(crate) struct Config {
    pub listen: SocketAddr,
    pub data_dir: PathBuf,
    pub database_url: Option<PostgresUrl>,
    pub nats: Option<NatsUrls>,
    pub public_url: Option<String>,
    pub public_names: PublicNames,
    pub claim_after: Duration,
    pub close_after: Duration,
    pub outage_after: Duration,
    pub max_spectators: u16,
    pub roster: Arc<Roster>,
    pub secrets: Option<Secrets>,
    pub replace_secret: bool,
    pub rooms: Option<Vec<Uri>>,
    pub matchmaking: Option<Vec<Uri>>,
    pub opponent: Option<Vec<Uri>>,
    pub notifier: Option<Vec<Uri>>,
    pub notify_after: Duration,
    pub webhook: Option<Webhook>,
    pub push_allow: AllowedOrigins,
    pub metrics_listen: Option<SocketAddr>,
    pub admin_listen: Option<SocketAddr>,
    pub log_format: LogFormat,
    /// None if callers are not limited.
    pub limits: Option<Addresses>,
    /// A certificate chain's file, and its key's.
    pub tls: Option<(PathBuf, PathBuf)>,
    pub provider: Option<Provider>,
    pub delete_after: Option<Duration>,
}

impl Config {
    /// Those of the data folder. A player is stored before their seat, and a notice is taken from its
    /// room before the room forgets it, so copies made in this order lack neither.
    pub(crate) fn schemas(&self) -> Vec<&'static Schema> {
        let has_notifier = self.data_dir.join(noughts_notifier::SCHEMA.file_name()).exists();
        let notifier = has_notifier.then_some(&noughts_notifier::SCHEMA);
        [&noughts_rooms::SCHEMA, &noughts_matchmaking::SCHEMA].into_iter().chain(notifier).collect()
    }

    pub(crate) fn location(&self) -> Location {
        match &self.database_url {
            Some(url) => Location::Postgres(url.clone()),
            None => Location::Folder(self.data_dir.clone()),
        }
    }
}

impl SettingFlags {
    /// For a command that serves nothing, and so needs no more than the opponent does.
    pub(crate) fn resolve(self) -> Result<Config> {
        self.resolve_for(Some(Service::Opponent))
    }

    /// Settings that go together are demanded together only by the service that uses them, so that a shared
    /// file need not have the webhook's secret.
    pub(crate) fn resolve_for(self, service: Option<Service>) -> Result<Config> {
        const DAY: Duration = Duration::from_hours(24);
        let runs = |one| service.is_none_or(|only| only == one);
        let mut from = Sources::open(self.config)?;
        let addresses = Addresses {
            trusted_proxies: from
                .read("trusted-proxies", self.trusted_proxies, str::parse)?
                .unwrap_or_default(),
            unlimited: from
                .read("unlimited-addresses", self.unlimited_addresses, str::parse)?
                .unwrap_or_default(),
        };
        let config = Config {
            listen: from
                .read("listen", self.listen, values::address)?
                .unwrap_or(([127, 0, 0, 1], 8080).into()),
            data_dir: from
                .read("data-dir", self.data_dir, values::path)?
                .unwrap_or("noughts-data".into()),
            database_url: from.read("database-url", self.database_url, str::parse)?,
            nats: from.read("nats", self.nats, values::nats_urls)?,
            public_url: from.read("public-url", self.public_url, values::public_url)?,
            public_names: from
                .read("public-names", self.public_names, values::public_names)?
                .unwrap_or(PublicNames::Generated),
            claim_after: from
                .read("claim-after", self.claim_after, values::duration)?
                .unwrap_or(2 * DAY),
            close_after: from
                .read("close-after", self.close_after, values::lifetime)?
                .unwrap_or(7 * DAY),
            outage_after: from
                .read("outage-after", self.outage_after, values::outage)?
                .unwrap_or(values::SHORTEST_OUTAGE),
            max_spectators: from
                .read("max-spectators", self.max_spectators, values::count)?
                .unwrap_or(50),
            roster: match from.read("roster", self.roster, values::path)? {
                Some(path) => roster::read(&path)?.into(),
                None => Roster::built_in().into(),
            },
            secrets: from.read("secret", self.secret, values::secrets)?,
            replace_secret: from
                .read("replace-secret", self.replace_secret, values::switch)?
                .unwrap_or(false),
            rooms: from.read("rooms", self.rooms, values::service_urls)?,
            matchmaking: from.read("matchmaking", self.matchmaking, values::service_urls)?,
            opponent: from.read("opponent", self.opponent, values::service_urls)?,
            notifier: from.read("notifier", self.notifier, values::service_urls)?,
            notify_after: from
                .read("notify-after", self.notify_after, values::duration)?
                .unwrap_or(Duration::from_secs(10)),
            webhook: webhook(
                from.read("webhook-url", self.webhook_url, values::webhook_url)?
                    .filter(|_| runs(Service::Notifier)),
                from.read("webhook-secret", self.webhook_secret, str::parse)?,
            )?,
            push_allow: from.read("push-allow", self.push_allow, str::parse)?.unwrap_or_default(),
            metrics_listen: from.read("metrics-listen", self.metrics_listen, values::address)?,
            admin_listen: from.read("admin-listen", self.admin_listen, values::address)?,
            log_format: from.read("log-format", self.log_format, str::parse)?.unwrap_or_default(),
            limits: from
                .read("rate-limit", self.rate_limit, values::switch)?
                .unwrap_or(true)
                .then_some(addresses),
            tls: tls(
                from.read("tls-cert", self.tls_cert, values::path)?
                    .filter(|_| runs(Service::Gateway)),
                from.read("tls-key", self.tls_key, values::path)?
                    .filter(|_| runs(Service::Gateway)),
            )?,
            provider: provider(
                from.read("oidc-issuer", self.oidc_issuer, Provider::parse_issuer)?
                    .filter(|_| runs(Service::Matchmaking)),
                from.read("oidc-audience", self.oidc_audience, values::names)?
                    .filter(|_| runs(Service::Matchmaking)),
            )?,
            delete_after: from
                .read("delete-after", self.delete_after, values::retention)?
                .flatten(),
        };
        from.refuse_the_unknown()?;
        Ok(config)
    }
}

fn webhook(url: Option<Url>, keys: Option<WebhookKeys>) -> Result<Option<Webhook>> {
    let Some(url) = url else { return Ok(None) };
    let keys = keys.context(
        "--webhook-url needs a --webhook-secret; make one with `echo whsec_$(openssl rand -base64 32)`",
    )?;
    Ok(Some(Webhook::new(url, keys)))
}

fn tls(chain: Option<PathBuf>, key: Option<PathBuf>) -> Result<Option<(PathBuf, PathBuf)>> {
    ensure!(
        chain.is_some() || key.is_none(),
        "--tls-key needs its certificate; give that with --tls-cert"
    );
    Ok(chain.map(|chain| (chain.clone(), key.unwrap_or(chain))))
}

fn provider(issuer: Option<String>, audiences: Option<Vec<String>>) -> Result<Option<Provider>> {
    ensure!(
        issuer.is_some() == audiences.is_some(),
        "--oidc-issuer and --oidc-audience go together; give the provider's URL and your client id there"
    );
    Ok(issuer.zip(audiences).map(|(issuer, audiences)| Provider::new(issuer, audiences)))
}
