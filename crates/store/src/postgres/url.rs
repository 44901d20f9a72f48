use std::{fmt, str::FromStr};

use sqlx::{ConnectOptions, postgres::PgConnectOptions};
use url::Url;

/// The parameters that sqlx reads. It would pass over any other, and a mistyped `sslmode` with it.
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
pub struct PostgresUrl(pub(super) Box<PgConnectOptions>);

impl FromStr for PostgresUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "postgres" | "postgresql"))
            // These are what is left of a password with a `#` or a `/` in it.
            .filter(|url| url.fragment().is_none() && !url.path().contains('@'))
            .ok_or(
                "that is not a PostgreSQL URL; write one like postgres://user:password@host/database, \
                 with any / # ? or % in the password percent-encoded",
            )?;
        if let Some((name, _)) = url.query_pairs().find(|(name, _)| !PARAMETERS.contains(&&**name))
        {
            // It could be the rest of a password with a `?` in it.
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
        Ok(Self(Box::new(options.disable_statement_logging())))
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.get_socket() {
            Some(folder) => write!(f, "PostgreSQL at {}", folder.display()),
            None => write!(f, "PostgreSQL at {}:{}", self.0.get_host(), self.0.get_port()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
        ] {
            let complaint = text.parse::<PostgresUrl>().err().unwrap();
            assert!(!complaint.contains("hunter2"), "{complaint}");
        }
    }
}
