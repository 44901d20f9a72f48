//! Reads the URLs that libpq reads, as hosted databases hand them out.

use std::{env, fmt, str::FromStr};

use noughts_base::is_local_host;
use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use url::Url;

/// The parameters that sqlx reads. It would ignore any other, and a mistyped `sslmode` with it.
const SQLX_PARAMETERS: [&str; 17] = [
    "sslmode",
    "ssl-mode",
    "sslrootcert",
    "ssl-root-cert",
    "ssl-ca",
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "statement-cache-capacity",
    "host",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
];
/// The `sslrootcert` that stands for the machine's own authorities.
const SYSTEM: &str = "system";
const MAX_HOSTS: usize = 8;
const NOT_A_URL: &str = "that is not a PostgreSQL URL; write one like \
    postgres://user:password@host/database, with any / # ? or % in the password percent-encoded";
pub(super) const USE_THE_DIRECT_URL: &str =
    "give --database-url the provider's direct URL, or a pooler in session mode";

/// A `postgres://` URL. Neither its `Display` nor an error in it shows the password.
#[derive(Clone)]
pub struct PostgresUrl(pub(super) Vec<Host>);

/// One of a URL's hosts, any of which may be the primary.
#[derive(Clone)]
pub(super) struct Host {
    pub options: PgConnectOptions,
    /// The host to dial, which `PGHOSTADDR` may make differ from the one in the certificate.
    pub address: String,
    /// No `sslmode` was given for a server on another host, so its certificate is verified.
    pub verifies_by_default: bool,
    /// Set if the server's certificate must come from one authority.
    pub tls_files: Option<TlsFiles>,
}

/// Each field is a path, or the PEM text itself if it comes from an environment variable.
#[derive(Clone)]
pub(super) struct TlsFiles {
    pub authority: String,
    pub client_certificate: Option<String>,
    pub client_key: Option<String>,
}

impl FromStr for PostgresUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // `Url` takes neither a list of hosts nor an empty one, so each host gets a URL of its own.
        let start = text.find("://").ok_or(NOT_A_URL)? + "://".len();
        let end = text[start..].find(['/', '?', '#']).map_or(text.len(), |length| start + length);
        let start = text[..end].rfind('@').map_or(start, |at| at + 1);
        let hosts = Vec::from_iter(text[start..end].split(',').map(str::trim));
        if hosts.len() > MAX_HOSTS {
            return Err(format!("it has more than {MAX_HOSTS} hosts; leave some out"));
        }
        // sqlx would prefer its default, if that is a socket, to a `host` parameter.
        let default = if ["?host=", "&host="].iter().any(|it| text[end..].contains(it)) {
            "localhost".into()
        } else {
            PgConnectOptions::new_without_pgpass().get_host().replace('/', "%2F")
        };
        let read = |host: &str| {
            let default = if host.is_empty() || host.starts_with(':') { &default } else { "" };
            Host::read(&[&text[..start], default, host, &text[end..]].concat())
        };
        hosts.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

impl Host {
    fn read(text: &str) -> Result<Self, String> {
        let mut url = Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "postgres" | "postgresql"))
            // A fragment, or an `@` in the path, is the rest of a password with `#` or `/` in it.
            .filter(|url| url.fragment().is_none() && !url.path().contains('@'))
            .ok_or(NOT_A_URL)?;
        let mut parameters = Vec::from_iter(url.query_pairs().into_owned());
        // A parameter could be the rest of a password with a `?` in it.
        let may_be_quoted = !url.query().unwrap_or_default().contains('@');
        for (name, value) in &parameters {
            check_parameter(name, value, may_be_quoted)?;
        }
        let setting = |names: &[&str], variable| {
            let given = parameters.iter().rfind(|(name, _)| names.contains(&&**name));
            let from_env = env::var(variable).ok().filter(|it| !it.is_empty());
            given.map(|(_, value)| value.clone()).or(from_env)
        };
        check_channel_binding(setting(&["channel_binding"], "PGCHANNELBINDING").as_deref())?;
        check_other_demands(|variable| setting(&[], variable))?;
        let mode = setting(&["sslmode", "ssl-mode"], "PGSSLMODE");
        let authority = setting(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");
        let client_certificate = setting(&["sslcert", "ssl-cert"], "PGSSLCERT");
        let client_key = setting(&["sslkey", "ssl-key"], "PGSSLKEY");
        let address = setting(&[], "PGHOSTADDR");

        parameters.retain(|(name, _)| SQLX_PARAMETERS.contains(&&**name));
        url.query_pairs_mut().clear().extend_pairs(parameters);
        let options = PgConnectOptions::from_url(&url).map_err(|error| match error {
            sqlx::Error::Configuration(cause) => format!("{cause}; correct the URL"),
            other => format!("{other}; correct the URL"),
        })?;
        // PgBouncer refuses `extra_float_digits`, which only numbers sent as text would need.
        let options = options.disable_statement_logging().extra_float_digits(None);
        let address = address.unwrap_or_else(|| options.get_host().into());
        let tls_files =
            authority.map(|authority| TlsFiles { authority, client_certificate, client_key });
        Self { options, address, verifies_by_default: false, tls_files }.with_safe_tls(mode)
    }

    fn with_safe_tls(mut self, mode: Option<String>) -> Result<Self, String> {
        use PgSslMode::{Require, VerifyCa, VerifyFull};
        // sqlx would take a misspelt variable for `prefer`.
        if let Some(mode) = mode.as_ref().filter(|mode| mode.parse::<PgSslMode>().is_err()) {
            return Err(format!(
                "PGSSLMODE cannot be {mode:?}; write verify-full, or disable for a private network"
            ));
        }
        let is_a_socket = self.options.get_socket().is_some() || self.address.starts_with('/');
        self.verifies_by_default = mode.is_none() && !is_a_socket && !is_local_host(&self.address);
        let trusts_the_system = self.tls_files.take_if(|it| it.authority == SYSTEM).is_some();
        if self.verifies_by_default || (trusts_the_system && mode.is_none()) {
            self.options = self.options.ssl_mode(VerifyFull);
        }
        match self.options.get_ssl_mode() {
            VerifyFull if trusts_the_system => {
                self.options = self.options.ssl_root_cert_from_pem(Vec::new());
            }
            _ if trusts_the_system => {
                return Err("sslrootcert=system needs the host's name to be checked; write \
                            sslmode=verify-full"
                    .into());
            }
            VerifyCa if self.tls_files.is_none() => {
                return Err(
                    "sslmode=verify-ca with no sslrootcert would believe anyone who has a public \
                            certificate; add sslrootcert=FILE, or write sslmode=verify-full"
                        .into(),
                );
            }
            Require | VerifyCa | VerifyFull if !is_a_socket => {}
            _ => self.tls_files = None,
        }
        Ok(self)
    }

    fn host_and_port(&self) -> String {
        match self.options.get_socket() {
            Some(folder) => folder.display().to_string(),
            None => format!("{}:{}", self.options.get_host(), self.options.get_port()),
        }
    }
}

fn check_parameter(name: &str, value: &str, may_be_quoted: bool) -> Result<(), String> {
    Err(match (name, value) {
        ("host", _) if value.contains(',') => {
            "put several hosts after the @, like postgres://user:password@one:5432,two:5432/database"
                .into()
        }
        _ if SQLX_PARAMETERS.contains(&name) => return Ok(()),
        // Noughts always looks for the primary, and has its own limits on waiting.
        ("target_session_attrs", "any" | "read-write" | "primary")
        | ("channel_binding" | "connect_timeout", _) => return Ok(()),
        ("target_session_attrs", _) => {
            "Noughts needs the primary; write target_session_attrs=read-write".into()
        }
        ("pgbouncer", "true") => {
            format!("pgbouncer=true marks a pooler in transaction mode; {USE_THE_DIRECT_URL}")
        }
        _ => format!(
            "the parameter {:?} is not supported; remove it, or use only sslmode, sslrootcert, sslcert, \
             sslkey, host, port, dbname, user, password, application_name and options",
            if may_be_quoted { name } else { "…" }
        ),
    })
}

/// sqlx cannot bind a login to its TLS connection, and a demand for that must not be dropped.
fn check_channel_binding(demand: Option<&str>) -> Result<(), &'static str> {
    match demand {
        None | Some("prefer" | "disable") => Ok(()),
        Some("require") => {
            Err("channel_binding=require (or PGCHANNELBINDING) is not supported; remove it \
             and write sslmode=verify-full, which also keeps impostors out")
        }
        Some(_) => Err("channel_binding and PGCHANNELBINDING can only be prefer or disable"),
    }
}

/// libpq's other variables that demand security. sqlx would ignore them.
fn check_other_demands(read: impl Fn(&'static str) -> Option<String>) -> Result<(), String> {
    let demands = [
        ("PGGSSENCMODE", &["disable", "prefer"][..]),
        ("PGREQUIRESSL", &["0"]),
        ("PGREQUIREAUTH", &[]),
        ("PGREQUIREPEER", &[]),
        ("PGSSLCRL", &[]),
        ("PGSSLCRLDIR", &[]),
    ];
    for (variable, harmless) in demands {
        if read(variable).is_some_and(|value| !harmless.contains(&&*value)) {
            return Err(format!(
                "{variable} is not supported; unset it, and write sslmode=verify-full to keep impostors out"
            ));
        }
    }
    Ok(())
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "PostgreSQL at {}",
            Vec::from_iter(self.0.iter().map(Host::host_and_port)).join(" or ")
        )
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PostgreSQL at {}", self.host_and_port())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_server_on_another_host_with_no_sslmode_is_verified_unasked() {
        for (rest, is_verified) in [
            ("db.example.com/games", true),
            ("10.0.0.7/games", true),
            ("localhost/games?host=db.example.com", true),
            ("db.example.com/games?sslmode=disable", false),
            ("localhost/games?sslrootcert=system", true),
            ("localhost/games", false),
            ("127.1.2.3/games", false),
            ("[::1]/games", false),
            ("%2Frun%2Fpostgresql/games", false),
        ] {
            let url: PostgresUrl = format!("postgres://me@{rest}").parse().unwrap();
            let mode = url.0[0].options.get_ssl_mode();
            assert_eq!(matches!(mode, PgSslMode::VerifyFull), is_verified, "{rest}");
        }
    }

    #[test]
    fn what_providers_hand_out_is_read_or_says_what_to_write() {
        for (rest, expected) in [
            ("/games?host=db.example.com", "PostgreSQL at db.example.com:5432"),
            ("/games?host=/cloudsql/p:r:i", "PostgreSQL at /cloudsql/p:r:i"),
            ("a:1,[::1]:2/games?target_session_attrs=read-write", "PostgreSQL at a:1 or [::1]:2"),
            ("a/games?sslmode=require&channel_binding=prefer&connect_timeout=9", "at a:5432"),
            ("a/games?sslmode=require&channel_binding=require", "write sslmode=verify-full"),
            ("a/games?channel_binding=requir", "prefer or disable"),
            ("a/games?sslmode=require&sslrootcert=system", "write sslmode=verify-full"),
            ("a,b/games?target_session_attrs=standby", "write target_session_attrs=read-write"),
            ("/games?host=a,b", "after the @"),
            ("a:6543/games?pgbouncer=true", "direct URL"),
            ("a/games?schema=public", "\"schema\" is not supported; remove it"),
        ] {
            let url = format!("postgresql://me:a,b@{rest}").parse::<PostgresUrl>();
            let said = url.map_or_else(|why| why, |url| url.to_string());
            assert!(said.contains(expected), "{rest}: {said}");
        }
    }

    #[test]
    fn the_password_is_never_shown() {
        for text in
            ["postgres://me:hunter2@db/games", "POSTGRESQL://me:hun@ter2@db?sslmode=require"]
        {
            assert_eq!(text.parse::<PostgresUrl>().unwrap().to_string(), "PostgreSQL at db:5432");
        }
        for text in [
            "mysql://me:hunter2@db/games",
            "me:hunter2@db/games",
            "postgres://me:hunter2#x@db/games",
            "postgres://me:12/hunter2@db/games",
            "postgres://me:12?hunter2@db/games",
            "postgres://me:hunter2@db/games?sslmod=require",
            "postgres://me:hunter2@db/games?sslmode=yes",
            "postgres://me:hunter2@db/games?sslmode=verify-ca",
        ] {
            let complaint = text.parse::<PostgresUrl>().err().unwrap();
            assert!(!complaint.contains("hunter2"), "{complaint}");
        }
    }
}
