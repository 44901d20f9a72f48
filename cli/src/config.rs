//! Every setting of the server. The ones here are about the process; the rest are declared beside
//! the code that reads them, in `SharedSettings` and each service's `Settings`.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::{Result, anyhow, bail, ensure};
use clap::{ArgAction, Args, ValueEnum};
use http::Uri;
use noughts_service::{SecretTooShort, Secrets, SharedSettings};
use noughts_settings::{
    HasSecrets, LITERAL,
    values::{self, List},
};
use noughts_store::{Location, PostgresUrl, Schema};
use noughts_telemetry::LogFormat;

#[derive(Args)]
pub(crate) struct Config {
    /// Where to take calls; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8080", value_parser = values::address)]
    pub listen: SocketAddr,
    /// A certificate chain in PEM form, to serve https with. It is read again when it changes
    #[arg(long, value_name = "FILE", value_parser = values::path)]
    pub tls_cert: Option<PathBuf>,
    /// The certificate's private key [default: the same file]
    #[arg(long, value_name = "FILE", value_parser = values::path)]
    pub tls_key: Option<PathBuf>,
    /// Serve Prometheus's /metrics there
    #[arg(long, value_name = "HOST:PORT", value_parser = values::address)]
    pub metrics_listen: Option<SocketAddr>,
    /// Where the admin API is served, when all services share one process
    #[arg(long, value_name = "HOST:PORT", value_parser = values::address)]
    pub admin_listen: Option<SocketAddr>,
    /// After SIGTERM, fail /readyz but go on serving for this long, so that a load balancer can turn away
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = values::duration)]
    pub drain: Duration,
    /// How to write the log
    #[arg(long, value_name = "text|json", default_value = "text")]
    pub log_format: LogFormat,

    /// Where games are kept
    #[arg(long, help_heading = "Storage", value_name = "FOLDER", default_value = "noughts-data", value_parser = values::path)]
    pub data_dir: PathBuf,
    /// Keep games in PostgreSQL instead, so that every service can have replicas
    #[arg(long, help_heading = "Storage", value_name = "postgres://…")]
    pub database_url: Option<PostgresUrl>,
    /// One or more, comma-separated, of at least 32 characters each: the first signs tokens, and all
    /// are accepted. Required when services run apart or on PostgreSQL [default: made and kept in the data folder]
    #[arg(long, help_heading = "Storage", value_name = "SECRETS", allow_hyphen_values = true, value_parser = secrets)]
    pub secret: Option<Secrets>,
    /// Start without the secret that signs the data's tokens. That locks every guest out, so pass it once
    #[arg(long, help_heading = "Storage", value_name = "on|off", value_parser = values::switch, action = ArgAction::Set)]
    #[arg(default_value = "off", default_missing_value = "on", num_args = 0..=1, require_equals = true)]
    pub replace_secret: bool,

    /// Where the rooms service is
    #[arg(long, help_heading = APART, value_name = "URLS", value_parser = values::service_urls)]
    pub rooms: Option<List<Uri>>,
    /// Where the matchmaking service is
    #[arg(long, help_heading = APART, value_name = "URLS", value_parser = values::service_urls)]
    pub matchmaking: Option<List<Uri>>,
    /// Where the opponent service is
    #[arg(long, help_heading = APART, value_name = "URLS", value_parser = values::service_urls)]
    pub opponent: Option<List<Uri>>,
    /// Where the notifier is, if there is one
    #[arg(long, help_heading = APART, value_name = "URLS", value_parser = values::service_urls)]
    pub notifier: Option<List<Uri>>,

    /// A TOML file that adds opponents, or changes the built-in names, characters and art, or the site's name, logo and color
    #[arg(long, help_heading = "Games", value_name = "FILE", value_parser = values::path)]
    pub roster: Option<PathBuf>,
    /// A folder of Fluent files, such as fr.ftl, that add a language or reword one
    #[arg(long, help_heading = "Games", value_name = "DIR", value_parser = values::path)]
    pub locales: Option<PathBuf>,
    /// A file of words, one to a line, that no new name may have
    #[arg(long, help_heading = "Your own backend", value_name = "FILE", value_parser = values::path)]
    pub blocked_names: Option<PathBuf>,
    #[command(flatten)]
    pub shared: SharedSettings,
    #[command(flatten)]
    pub for_rooms: noughts_rooms::Settings,
    #[command(flatten)]
    pub for_notifier: noughts_notifier::Settings,
    #[command(flatten)]
    pub for_matchmaking: noughts_matchmaking::Settings,
    #[command(flatten)]
    pub for_gateway: noughts_gateway::Settings,
}

const APART: &str = "When services run apart";

impl HasSecrets for Config {
    const SECRETS: &[&str] =
        &["secret", "database-url", "nats", "webhook-secret", "api-key", "moderator-key"];
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Service {
    Gateway,
    Rooms,
    Matchmaking,
    Opponent,
    Notifier,
}

impl Service {
    /// Whether this service runs in a process that serves `only` one, or else all of them.
    pub(crate) fn runs_in(self, only: Option<Self>) -> bool {
        only.is_none_or(|only| only == self)
    }
}

impl Config {
    /// Checks the settings that go together. Only the service that uses them demands them together,
    /// so that a file which all services share need not have the webhook's secret.
    pub(crate) fn check(&self, service: Option<Service>) -> Result<()> {
        let runs = |one: Service| one.runs_in(service);
        if runs(Service::Notifier) {
            self.for_notifier.check(&self.shared).map_err(|why| anyhow!(why))?;
        }
        if runs(Service::Matchmaking) {
            self.for_matchmaking.check().map_err(|why| anyhow!(why))?;
            ensure!(
                !self.shared.webhook_results || runs(Service::Notifier) || self.notifier.is_some(),
                "--webhook-results needs the notifier; give its URL with --notifier"
            );
        }
        if runs(Service::Rooms) {
            self.for_rooms.check().map_err(|why| anyhow!(why))?;
        }
        if runs(Service::Gateway) {
            self.for_gateway.check().map_err(|why| anyhow!(why))?;
        }
        ensure!(
            !runs(Service::Gateway) || self.tls_cert.is_some() || self.tls_key.is_none(),
            "--tls-key needs its certificate; give that with --tls-cert"
        );
        self.check_addresses(service)
    }

    /// Checks that a process can reach the others, and make links that players can open.
    fn check_addresses(&self, service: Option<Service>) -> Result<()> {
        let who =
            if service.is_some() { "services that run apart" } else { "servers on PostgreSQL" };
        ensure!(
            self.secret.is_some() || (service.is_none() && self.database_url.is_none()),
            "{who} need a secret; give each the same --secret: the one in the data folder's \
             `secret` file if there is one, or else one from `openssl rand -hex 32`"
        );
        let (rooms, opponent) = (("rooms", &self.rooms), ("opponent", &self.opponent));
        let called = match service {
            Some(Service::Gateway) => vec![("matchmaking", &self.matchmaking), rooms, opponent],
            Some(Service::Matchmaking) => vec![rooms, opponent],
            Some(Service::Rooms) => vec![opponent],
            Some(Service::Notifier) => vec![rooms],
            Some(Service::Opponent) | None => vec![],
        };
        for (name, urls) in called {
            ensure!(urls.is_some(), "this service calls {name}; give its URL with --{name}");
        }
        match service {
            _ if self.shared.public_url.is_some() => {}
            // Only a gateway knows an address of its own that players can open.
            None | Some(Service::Gateway) => ensure!(
                service.is_some() || !self.listen.ip().is_unspecified(),
                "links cannot start with http://{}; give the address that players open with --public-url, such as \
                 https://noughts.example.com or http://192.168.1.20:8080",
                self.listen
            ),
            Some(_) => bail!(
                "services that run apart make links to the gateways; give the address that players open \
                 with --public-url, such as https://noughts.example.com"
            ),
        }
        Ok(())
    }

    /// What would not stop a start, but is probably not meant.
    pub(crate) fn warnings(
        &self,
        service: Option<Service>,
        unknown_variables: &[String],
    ) -> Vec<String> {
        let runs = |one: Service| one.runs_in(service);
        let mistakes = [
            (
                !runs(Service::Gateway) && self.tls_cert.is_some(),
                "this service speaks plain text: --tls-cert and --tls-key are only for the gateway",
            ),
            (
                service.is_some() && self.admin_listen.is_some(),
                "--admin-listen is only for one process; `noughts admin` calls --rooms and --matchmaking",
            ),
            (
                runs(Service::Rooms) && self.for_rooms.has_nats() && self.database_url.is_none(),
                "--nats does nothing without --database-url, since SQLite has no replicas",
            ),
            (
                runs(Service::Matchmaking) && self.shared.claim_after >= self.shared.close_after,
                "no win can be claimed, since --claim-after is no shorter than --close-after",
            ),
        ];
        let made =
            mistakes.into_iter().filter(|&(is_made, _)| is_made).map(|(_, text)| text.into());
        let unknown = |name: &String| {
            format!("{} is not a setting, and is ignored; see --help", name.escape_debug())
        };
        made.chain(unknown_variables.iter().map(unknown)).collect()
    }

    /// The data folder's schemas, in the order of a backup. A player is stored before their seat, and
    /// the notifier stores a notice before rooms drops it, so copying rooms first loses neither.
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

fn secrets(text: &str) -> Result<Secrets, String> {
    let mut secrets = Vec::new();
    for secret in text.split(',').map(str::trim) {
        let parts = secret.split(|it: char| it.is_whitespace() || it == ';');
        match secret.strip_prefix(LITERAL) {
            None if parts.filter(|part| part.parse::<Secrets>().is_ok()).count() > 1 => {
                return Err(
                    "that is several secrets with no comma between them; write NEW,OLD".into()
                );
            }
            literal => secrets.push(literal.unwrap_or(secret)),
        }
    }
    secrets.join(",").parse().map_err(|error: SecretTooShort| error.to_string())
}
