use std::{env, fmt, str::FromStr};

use noughts_base::is_local_host;
use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use url::Url;

/// The parameters that sqlx reads. It would ignore any other, and a mistyped `sslmode` with it.
const PARAMETERS: [&str; 17] = [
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

/// A `postgres://` URL. Neither its `Display` nor an error in it shows the password.
#[derive(Clone)]
pub struct PostgresUrl {
    pub(super) options: Box<PgConnectOptions>,
    /// The host to dial, which `PGHOSTADDR` may make differ from the one in the certificate.
    pub(super) address: String,
    /// No `sslmode` was given for a server on another host, so its certificate is verified.
    pub(super) verifies_by_default: bool,
    /// Set if the server's certificate must come from one authority.
    pub(super) tls_files: Option<TlsFiles>,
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
        let url = Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "postgres" | "postgresql"))
            // A fragment, or an `@` in the path, is the rest of a password with `#` or `/` in it.
            .filter(|url| url.fragment().is_none() && !url.path().contains('@'))
            .ok_or(
                "that is not a PostgreSQL URL; write one like postgres://user:password@host/database, \
                 with any / # ? or % in the password percent-encoded",
            )?;
        if let Some((name, _)) = url.query_pairs().find(|(name, _)| !PARAMETERS.contains(&&**name))
        {
            // The name could be the rest of a password with a `?` in it.
            let name = if url.query().unwrap_or_default().contains('@') { "…" } else { &name };
            return Err(format!(
                "the parameter {name:?} is not supported; use only sslmode, sslrootcert, sslcert, \
                 sslkey, host, port, dbname, user, password, application_name and options"
            ));
        }
        let options = PgConnectOptions::from_url(&url).map_err(|error| match error {
            sqlx::Error::Configuration(cause) => format!("{cause}; correct the URL"),
            other => format!("{other}; correct the URL"),
        })?;
        Self::with_safe_tls(options.disable_statement_logging(), &url)
    }
}

impl PostgresUrl {
    fn with_safe_tls(mut options: PgConnectOptions, url: &Url) -> Result<Self, String> {
        let setting = |names: &[&str], variable| {
            let given = url.query_pairs().filter(|(name, _)| names.contains(&&**name)).last();
            let from_env = env::var(variable).ok().filter(|it| !it.is_empty());
            given.map(|(_, value)| value.into()).or(from_env)
        };
        let mode: Option<String> = setting(&["sslmode", "ssl-mode"], "PGSSLMODE");
        // sqlx would take a misspelt variable for `prefer`.
        if let Some(mode) = mode.as_ref().filter(|mode| mode.parse::<PgSslMode>().is_err()) {
            return Err(format!(
                "PGSSLMODE cannot be {mode:?}; write verify-full, or disable for a private network"
            ));
        }
        let address = setting(&[], "PGHOSTADDR").unwrap_or_else(|| options.get_host().into());
        let is_a_socket = options.get_socket().is_some() || address.starts_with('/');
        let verifies_by_default = mode.is_none() && !is_a_socket && !is_local_host(&address);
        if verifies_by_default {
            options = options.ssl_mode(PgSslMode::VerifyFull);
        }
        let needs_tls = matches!(
            options.get_ssl_mode(),
            PgSslMode::Require | PgSslMode::VerifyCa | PgSslMode::VerifyFull
        );
        let authority = setting(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");
        if authority.is_none() && matches!(options.get_ssl_mode(), PgSslMode::VerifyCa) {
            return Err(
                "sslmode=verify-ca with no sslrootcert would believe anyone who has a public \
                        certificate; add sslrootcert=FILE, or write sslmode=verify-full"
                    .into(),
            );
        }
        let tls_files = authority.filter(|_| needs_tls && !is_a_socket).map(|authority| TlsFiles {
            authority,
            client_certificate: setting(&["sslcert", "ssl-cert"], "PGSSLCERT"),
            client_key: setting(&["sslkey", "ssl-key"], "PGSSLKEY"),
        });
        Ok(Self { options: options.into(), address, verifies_by_default, tls_files })
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = &self.options;
        match options.get_socket() {
            Some(folder) => write!(f, "PostgreSQL at {}", folder.display()),
            None => write!(f, "PostgreSQL at {}:{}", options.get_host(), options.get_port()),
        }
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
            ("localhost/games", false),
            ("127.1.2.3/games", false),
            ("[::1]/games", false),
            ("%2Frun%2Fpostgresql/games", false),
        ] {
            let url: PostgresUrl = format!("postgres://me@{rest}").parse().unwrap();
            let mode = url.options.get_ssl_mode();
            assert_eq!(matches!(mode, PgSslMode::VerifyFull), is_verified, "{rest}");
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
