//! Waits for the server, checks it, and migrates a schema while other replicas do the same.

use std::{io, time::Duration};

use sqlx::{
    AssertSqlSafe, Connection, Executor, PgConnection, PgTransaction, migrate::MigrateError,
};
use tokio::time::{sleep, timeout};

use super::{
    tunnel::{CONNECT_TIMEOUT, Endpoint},
    url::PostgresUrl,
};
use crate::{OpenError, Schema, schema::migrator};

pub(super) const STANDBY: &str = "it is a standby, not the primary";
/// A table that is in each schema from the start of a copy until its commit.
pub(crate) const UNFINISHED_COPY: &str = "unfinished_copy";

const RETRY_INTERVAL: Duration = Duration::from_millis(250);

pub(super) async fn migrate_when_up(
    url: &PostgresUrl,
    schema: &Schema,
) -> Result<Endpoint, OpenError> {
    let mut logged = None;
    loop {
        let attempt = async {
            let (endpoint, mut connection) = connect(url, schema.service).await?;
            let mut transaction = begin(&mut connection).await.map_err(|it| explain(url, &it))?;
            migrate(&mut transaction, url, schema).await?;
            if has_an_unfinished_copy(&mut transaction).await.map_err(|it| explain(url, &it))? {
                let fix = "run `noughts copy` again, or give --database-url another database";
                let cause = "a copy into it has not finished, so it has no games";
                return Err(unusable(url, cause, fix));
            }
            transaction.commit().await.map_err(|error| explain(url, &error))?;
            let _ = connection.close().await;
            Ok(endpoint)
        };
        match attempt.await {
            Err(OpenError::Unreachable { cause, .. }) if logged.as_ref() != Some(&cause) => {
                tracing::warn!("waiting for {url}: {cause}");
                logged = Some(cause);
            }
            Err(OpenError::Unreachable { .. }) => {}
            outcome => return outcome,
        }
        sleep(RETRY_INTERVAL).await;
    }
}

/// A connection to a primary that is fit to hold the data, and the endpoint for more.
pub(crate) async fn connect(
    url: &PostgresUrl,
    purpose: &str,
) -> Result<(Endpoint, PgConnection), OpenError> {
    let connecting = async {
        let endpoint = Endpoint::open(url, &format!("noughts {purpose}")).await?;
        let mut connection = PgConnection::connect_with(&endpoint.options).await?;
        let facts = "SELECT pg_is_in_recovery(), current_setting('server_encoding'),
                     current_setting('fsync')::boolean";
        let facts: (bool, String, bool) = sqlx::query_as(facts).fetch_one(&mut connection).await?;
        Ok((endpoint, connection, facts))
    };
    let connected = timeout(CONNECT_TIMEOUT, connecting).await;
    let (endpoint, connection, (is_standby, encoding, flushes)) = connected
        .unwrap_or_else(|_| Err(sqlx::Error::Io(io::ErrorKind::TimedOut.into())))
        .map_err(|error| explain(url, &error))?;
    if is_standby {
        return Err(OpenError::Unreachable { server: url.to_string(), cause: STANDBY.into() });
    }
    if !matches!(&*encoding, "UTF8" | "SQL_ASCII") {
        let cause = format!("its encoding, {encoding}, cannot hold every name");
        return Err(unusable(url, &cause, "create the database with ENCODING 'UTF8'"));
    }
    if !flushes {
        tracing::warn!("{url} runs with fsync off, so a power cut can lose moves");
    }
    Ok((endpoint, connection))
}

pub(crate) async fn begin(connection: &mut PgConnection) -> sqlx::Result<PgTransaction<'_>> {
    connection.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await
}

/// Call this after [`migrate`], which sets the schema to look in.
pub(crate) async fn has_an_unfinished_copy(transaction: &mut PgConnection) -> sqlx::Result<bool> {
    let is_marked = sqlx::query_scalar("SELECT to_regclass($1) IS NOT NULL").bind(UNFINISHED_COPY);
    is_marked.fetch_one(transaction).await
}

/// Makes the schema if it is missing, and applies the migrations that it lacks.
pub(crate) async fn migrate(
    transaction: &mut PgConnection,
    url: &PostgresUrl,
    schema: &Schema,
) -> Result<(), OpenError> {
    let name = schema.postgres_name();
    let migrating = async {
        // sqlx's own lock would not cover making the schema, nor end if its holder froze. Asking
        // first lets a role without the right to create schemas use those made for it.
        let prepare = format!(
            "SET LOCAL idle_in_transaction_session_timeout = '10s';
             SET LOCAL client_min_messages = warning;
             SELECT pg_advisory_xact_lock(hashtextextended('{name}', 0));
             DO $$ BEGIN
                 IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '{name}') THEN
                     CREATE SCHEMA {name};
                 END IF;
             END $$;
             SET LOCAL search_path = {name};"
        );
        transaction.execute(AssertSqlSafe(prepare)).await?;
        let mut migrator = migrator(schema.postgres);
        migrator.set_locking(false).run_direct(None, transaction, false).await
    };
    migrating.await.map_err(|error| match error {
        MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
            explain(url, &error)
        }
        MigrateError::VersionMissing(_) => OpenError::LaterRelease(url.to_string()),
        other => {
            let cause = format!("the schema {name} is not this service's ({other})");
            unusable(url, &cause, "give --database-url another database")
        }
    })
}

/// Tells a transient failure, which is `Unreachable`, from one that the operator has to fix.
fn explain(url: &PostgresUrl, error: &sqlx::Error) -> OpenError {
    let unreachable = |cause: &str| OpenError::Unreachable {
        server: url.to_string(),
        cause: cause.replace('\n', " "),
    };
    let check_tls = if url.verifies_by_default {
        "a server on another host must show a certificate that verifies: add sslrootcert=FILE to \
         --database-url for a private authority, or sslmode=disable for a private network"
    } else {
        "check sslmode and sslrootcert in --database-url"
    };
    match error {
        sqlx::Error::Database(error) => {
            // The classes are in "PostgreSQL Error Codes", an appendix of its manual.
            let fix = match error.code().unwrap_or_default().get(..2) {
                Some("08" | "25" | "53" | "57") if error.code().as_deref() != Some("25006") => {
                    return unreachable(error.message());
                }
                Some("28") => "check the user and password in --database-url, and pg_hba.conf",
                Some("3D") => "create it, or name another in --database-url",
                _ => "give --database-url a database where this user can create schemas and write",
            };
            unusable(url, error.message(), fix)
        }
        sqlx::Error::Tls(cause) => unusable(url, &cause.to_string(), check_tls),
        sqlx::Error::Io(cause) if is_about_a_certificate(url, cause) => {
            unusable(url, &cause.to_string(), check_tls)
        }
        sqlx::Error::Io(cause) => unreachable(&cause.to_string()),
        other => unusable(url, &other.to_string(), "check --database-url"),
    }
}

/// Whether a certificate was refused, or its file cannot be read.
fn is_about_a_certificate(url: &PostgresUrl, error: &io::Error) -> bool {
    match error.kind() {
        io::ErrorKind::InvalidData => true,
        // A Unix socket, which is a file too, is missing until the server starts.
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
            url.options.get_socket().is_none()
        }
        _ => false,
    }
}

fn unusable(url: &PostgresUrl, cause: &str, fix: &'static str) -> OpenError {
    OpenError::Unusable { server: url.to_string(), cause: cause.into(), fix }
}
