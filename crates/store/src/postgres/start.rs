//! Waits for the server, checks it, and migrates a schema while other replicas do the same.

use std::{io, time::Duration};

use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, migrate::MigrateError};
use tokio::time::{sleep, timeout};

use super::PostgresUrl;
use crate::{OpenError, Schema, schema::migrator};

pub(super) const STANDBY: &str = "it is a standby, not the primary";

const RETRY_INTERVAL: Duration = Duration::from_millis(250);
const LONGEST_CONNECT: Duration = Duration::from_secs(10);

pub(super) async fn migrate_when_up(url: &PostgresUrl, schema: &Schema) -> Result<(), OpenError> {
    let mut logged = None;
    loop {
        let attempt = async {
            let mut connection = connect(url).await?;
            migrate(&mut connection, url, schema).await?;
            let _ = connection.close().await;
            Ok(())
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

/// A connection to a primary that is fit to hold the data.
pub(crate) async fn connect(url: &PostgresUrl) -> Result<PgConnection, OpenError> {
    let connecting = async {
        let mut connection = PgConnection::connect_with(&url.0).await?;
        let facts = "SELECT pg_is_in_recovery(), current_setting('server_encoding'),
                     current_setting('fsync')::boolean";
        let facts: (bool, String, bool) = sqlx::query_as(facts).fetch_one(&mut connection).await?;
        Ok((connection, facts))
    };
    let connected = timeout(LONGEST_CONNECT, connecting).await;
    let (connection, (is_standby, encoding, flushes)) = connected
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
    Ok(connection)
}

/// Makes the schema if it is missing, and applies the migrations that it lacks: all or none.
pub(crate) async fn migrate(
    connection: &mut PgConnection,
    url: &PostgresUrl,
    schema: &Schema,
) -> Result<(), OpenError> {
    let name = schema.postgres_name();
    let migrating = async {
        let mut transaction = connection.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await?;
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
        migrator.set_locking(false).run_direct(None, &mut *transaction, false).await?;
        Ok(transaction.commit().await?)
    };
    migrating.await.map_err(|error| match error {
        MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
            explain(url, &error)
        }
        other => {
            let cause = format!("the schema {name} is not this service's ({other})");
            unusable(url, &cause, "give --database-url another database")
        }
    })
}

/// Tells what may pass by itself from what the operator has to mend.
fn explain(url: &PostgresUrl, error: &sqlx::Error) -> OpenError {
    let unreachable = |cause: &str| OpenError::Unreachable {
        server: url.to_string(),
        cause: cause.replace('\n', " "),
    };
    let check_tls = "check sslmode and sslrootcert in --database-url";
    match error {
        sqlx::Error::Database(error) => {
            // The classes are in "PostgreSQL Error Codes", an appendix of its manual.
            let mend = match error.code().unwrap_or_default().get(..2) {
                Some("08" | "25" | "53" | "57") if error.code().as_deref() != Some("25006") => {
                    return unreachable(error.message());
                }
                Some("28") => "check the user and password in --database-url, and pg_hba.conf",
                Some("3D") => "create it, or name another in --database-url",
                _ => "give --database-url a database where this user can create schemas and write",
            };
            unusable(url, error.message(), mend)
        }
        sqlx::Error::Tls(cause) => unusable(url, &cause.to_string(), check_tls),
        sqlx::Error::Io(cause) if is_about_a_certificate(url, cause) => {
            unusable(url, &cause.to_string(), check_tls)
        }
        sqlx::Error::Io(cause) => unreachable(&cause.to_string()),
        other => unusable(url, &other.to_string(), "check --database-url"),
    }
}

/// One that is refused, or whose file cannot be read.
fn is_about_a_certificate(url: &PostgresUrl, error: &io::Error) -> bool {
    match error.kind() {
        io::ErrorKind::InvalidData => true,
        // A Unix socket, which is a file too, is missing until the server starts.
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => url.0.get_socket().is_none(),
        _ => false,
    }
}

fn unusable(url: &PostgresUrl, cause: &str, mend: &'static str) -> OpenError {
    OpenError::Unusable { server: url.to_string(), cause: cause.into(), mend }
}
