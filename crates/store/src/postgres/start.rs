//! Waits for the server, and migrates a schema while other replicas do the same.

use std::time::Duration;

use sqlx::{
    AssertSqlSafe, Connection, Executor, PgConnection, PgTransaction, migrate::MigrateError,
};
use tokio::time::sleep;

use super::{
    explain::{GRANT_MORE, LOCKED, explain, unusable},
    primary::connect,
    tunnel::Endpoint,
    url::PostgresUrl,
};
use crate::{
    Inspection, OpenError, Schema,
    inspect::SECRETS_IN_USE,
    schema::{logging_progress, migrator},
};

/// A table that is in each schema from the start of a copy until its commit.
pub(crate) const UNFINISHED_COPY: &str = "unfinished_copy";

const RETRY_INTERVAL: Duration = Duration::from_millis(250);
/// Other sessions queue behind a migration that waits for a lock, and get through in this pause.
const PAUSE_AFTER_LOCK_TIMEOUT: Duration = Duration::from_secs(1);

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
            refuse_an_unfinished_copy(&mut transaction, url).await?;
            transaction.commit().await.map_err(|error| explain(url, &error))?;
            let _ = connection.close().await;
            Ok(endpoint)
        };
        let cause = match attempt.await {
            Err(OpenError::Unreachable { cause, .. }) => cause,
            outcome => return outcome,
        };
        if logged.as_ref() != Some(&cause) {
            tracing::warn!("waiting for {url}: {cause}");
        }
        sleep(if cause == LOCKED { PAUSE_AFTER_LOCK_TIMEOUT } else { RETRY_INTERVAL }).await;
        logged = Some(cause);
    }
}

pub(crate) async fn inspect(url: &PostgresUrl, schema: &Schema) -> Result<Inspection, OpenError> {
    let (_endpoint, mut connection) = connect_to_look(url, schema).await?;
    let (name, failed) = (schema.postgres_name(), |error| explain(url, &error));
    refuse_an_unfinished_copy(&mut connection, url).await?;
    let facts = "SELECT to_regclass('_sqlx_migrations') IS NOT NULL, to_regclass('secrets') IS NOT NULL,
        coalesce(has_schema_privilege(to_regnamespace($1), 'CREATE'), has_database_privilege(current_database(), 'CREATE'))";
    let (is_migrated, has_secrets, may_create): (bool, bool, bool) =
        sqlx::query_as(facts).bind(&name).fetch_one(&mut connection).await.map_err(failed)?;
    if !may_create {
        return Err(unusable(url, &format!("permission denied for the schema {name}"), GRANT_MORE));
    }
    let mut found = Inspection::default();
    if is_migrated {
        let count = sqlx::query_scalar("SELECT count(*) FROM _sqlx_migrations");
        let count = count.fetch_one(&mut connection).await.map_err(failed)?;
        found.needs_migration = Inspection::is_behind(count, schema.postgres, url)?;
    }
    if has_secrets {
        let in_use = sqlx::query_scalar(SECRETS_IN_USE).fetch_all(&mut connection);
        found.fingerprints = in_use.await.map_err(failed)?;
    }
    let _ = connection.close().await;
    Ok(found)
}

/// See [`crate::peek`].
pub(crate) async fn peek(
    url: &PostgresUrl,
    schema: &Schema,
    sql: &'static str,
) -> Option<Vec<String>> {
    let (_endpoint, mut connection) = connect_to_look(url, schema).await.ok()?;
    let texts = sqlx::query_scalar(sql).fetch_all(&mut connection).await.ok();
    let _ = connection.close().await;
    texts
}

async fn connect_to_look(
    url: &PostgresUrl,
    schema: &Schema,
) -> Result<(Endpoint, PgConnection), OpenError> {
    let (endpoint, mut connection) = connect(url, "check").await?;
    let choose = AssertSqlSafe(format!("SET search_path = {}", schema.postgres_name()));
    connection.execute(choose).await.map_err(|error| explain(url, &error))?;
    Ok((endpoint, connection))
}

async fn refuse_an_unfinished_copy(
    connection: &mut PgConnection,
    url: &PostgresUrl,
) -> Result<(), OpenError> {
    if has_an_unfinished_copy(connection).await.map_err(|error| explain(url, &error))? {
        let fix = "run `noughts copy` again, or give --database-url another database";
        return Err(unusable(url, "a copy into it has not finished, so it has no games", fix));
    }
    Ok(())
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
             SET LOCAL statement_timeout = 0;
             SET LOCAL client_min_messages = warning;
             SELECT pg_advisory_xact_lock(hashtextextended('{name}', 0));
             SET LOCAL lock_timeout = '500ms';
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
    logging_progress(&format!("the schema {name}"), migrating).await.map_err(|error| match error {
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
