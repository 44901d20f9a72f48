//! Either kind of database, and the ways to run SQL on it.

use std::{borrow::Cow, fmt, path::PathBuf, sync::Arc};

use futures_util::future::BoxFuture;
use noughts_base::observe::{Span, TraceParent};
use opentelemetry::{KeyValue, trace::SpanKind};
use tokio::sync::{Mutex, MutexGuard};

use crate::{
    Inspection, OpenError, PostgresUrl, Rows, Schema, Statement, StoreError, Transaction,
    error::Result,
    postgres::{self, Postgres},
    sqlite::{self, Sqlite, check_folder},
};

/// Where a deployment keeps its data.
pub enum Location {
    /// A SQLite file for each service.
    Folder(PathBuf),
    /// A schema for each service.
    Postgres(PostgresUrl),
}

/// Finds what would stop a service from opening its database, and changes nothing.
/// Unlike [`Database::open`], this does not wait for PostgreSQL, and works
/// while a server has the data.
pub async fn inspect(location: &Location, schema: &Schema) -> Result<Inspection, OpenError> {
    match location {
        Location::Folder(folder) => Box::pin(sqlite::inspect(folder, schema)).await,
        Location::Postgres(url) => Box::pin(postgres::inspect(url, schema)).await,
    }
}

/// Reads one column of text from a service's database without migrating it, even while its server
/// runs. Empty if the database or the table cannot be read.
pub async fn peek(location: &Location, schema: &Schema, sql: &'static str) -> Vec<String> {
    match location {
        Location::Folder(folder) => Box::pin(sqlite::peek(folder, schema, sql)).await,
        Location::Postgres(url) => {
            Box::pin(postgres::peek(url, schema, sql)).await.unwrap_or_default()
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

/// One service's database. Its methods log failures, so callers need not.
///
/// The futures are boxed. sqlx's are kilobytes long, and each crate that awaited one would compile it again.
#[derive(Clone)]
pub struct Database {
    backend: Arc<Backend>,
    low_priority: Arc<Mutex<()>>,
}

enum Backend {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

impl Database {
    /// Opens a service's database and migrates it. Waits for a PostgreSQL that is not up yet.
    /// Fails only if the operator has to fix something first.
    pub async fn open(location: &Location, schema: &Schema) -> Result<Self, OpenError> {
        let backend = match location {
            Location::Folder(folder) => {
                check_folder(folder)?;
                Backend::Sqlite(Sqlite::open(folder, schema.service, schema.sqlite).await?)
            }
            Location::Postgres(url) => Backend::Postgres(Postgres::open(url, schema).await?),
        };
        Ok(Self { backend: backend.into(), low_priority: Arc::default() })
    }

    /// Whether other replicas can write too, which is so on PostgreSQL.
    pub fn is_shared(&self) -> bool {
        matches!(*self.backend, Backend::Postgres(_))
    }

    /// Chooses the spelling of a statement that the two databases do not share.
    pub fn dialect(&self, [sqlite, postgres]: [&'static str; 2]) -> &'static str {
        if self.is_shared() { postgres } else { sqlite }
    }

    /// Runs a query on one of the read connections, in a span of its own.
    pub fn read(&self, statement: Statement) -> BoxFuture<'_, Result<Rows>> {
        Box::pin(async move {
            let span = self.span(TraceParent::current(), || statement.summary().into());
            let rows = match &*self.backend {
                Backend::Sqlite(sqlite) => sqlite.read(statement).await,
                Backend::Postgres(postgres) => postgres.read(statement).await,
            };
            rows.inspect_err(|error| {
                error.log();
                span.iter().for_each(|span| error.fail_span(span));
            })
        })
    }

    /// Runs one statement as its own transaction, so a replica that freezes holds no lock. A query
    /// may use this too, when a flood of reads must not hold it up.
    pub fn write(&self, statement: Statement) -> BoxFuture<'_, Result<Rows>> {
        Box::pin(async move {
            let rows = match &*self.backend {
                Backend::Sqlite(sqlite) => sqlite.write(statement).await,
                Backend::Postgres(postgres) => postgres.write(statement).await,
            };
            rows.inspect_err(StoreError::log)
        })
    }

    /// Begins a transaction once no other, on any replica, holds one of the named locks. Its
    /// statements see all that earlier holders committed.
    pub fn transaction<'a>(&'a self, locks: &'a [&str]) -> BoxFuture<'a, Result<Transaction>> {
        Box::pin(async move {
            match &*self.backend {
                Backend::Sqlite(sqlite) => Transaction::on_sqlite(sqlite).await,
                Backend::Postgres(postgres) => Transaction::on_postgres(postgres, locks).await,
            }
        })
    }

    /// Hold this during a write that callers can repeat at will. Such writes then queue here, and
    /// only one at a time is ahead of any other write.
    pub async fn low_priority(&self) -> MutexGuard<'_, ()> {
        self.low_priority.lock().await
    }

    /// A span for a query, by OpenTelemetry's conventions. `None` unless the parent is sampled.
    pub fn span(
        &self,
        parent: Option<TraceParent>,
        summary: impl FnOnce() -> Cow<'static, str>,
    ) -> Option<Span> {
        let summary = parent.is_some_and(TraceParent::is_sampled).then(summary)?;
        let span = Span::after(parent, summary.clone(), SpanKind::Client)?;
        let system = self.dialect(["sqlite", "postgresql"]);
        span.describe([
            KeyValue::new("db.system.name", system),
            KeyValue::new("db.query.summary", summary),
        ]);
        Some(span)
    }

    /// Awaits a write in a span of its own. `summary` is such as `INSERT players`.
    pub async fn traced<T>(
        &self,
        summary: &'static str,
        write: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let span = self.span(TraceParent::current(), || summary.into());
        write.await.inspect_err(|error| span.iter().for_each(|span| error.fail_span(span)))
    }

    /// SQLite's files keep copies of deleted rows until a scrub, seconds after this call. Call it just
    /// before a personal deletion's commit, or after it if the deletion is retried until it has finished.
    pub fn request_scrub(&self) {
        if let Backend::Sqlite(sqlite) = &*self.backend {
            sqlite.scrub_requests.notify_one();
        }
    }

    /// Scrubs SQLite's files, or follows PostgreSQL's primary. A service runs this until it stops.
    pub fn maintain(self) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            match &*self.backend {
                Backend::Sqlite(sqlite) => sqlite.scrub_forever().await,
                Backend::Postgres(postgres) => postgres.follow_the_primary().await,
            }
        })
    }

    pub fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            match &*self.backend {
                Backend::Sqlite(sqlite) => sqlite.close().await,
                Backend::Postgres(postgres) => postgres.close().await,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use noughts_test_servers::fresh_database;

    use super::*;
    use crate::{row, sql};

    const NOTES: &[&str] = &["CREATE TABLE notes (number BIGINT PRIMARY KEY, text TEXT)"];
    const SCHEMA: Schema =
        Schema { service: "test", written_at_start: &[], sqlite: NOTES, postgres: NOTES };

    #[tokio::test]
    async fn a_transaction_stores_all_its_rows_if_committed_and_none_if_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let postgres = Location::Postgres(fresh_database().parse().unwrap());
        for location in [Location::Folder(folder.path().into()), postgres] {
            let database = Database::open(&location, &SCHEMA).await.unwrap();
            for is_committed in [false, true] {
                let mut transaction = database.transaction(&["notes"]).await.unwrap();
                let rows = (0..1201).map(|number| row![number, (number == 7).then_some("seven")]);
                let insert = Statement::with_rows("INSERT INTO notes (number, text) {rows}", rows);
                assert_eq!(transaction.run(insert).await.unwrap().affected, 1201);
                if is_committed {
                    transaction.commit().await.unwrap();
                }
            }
            let stored =
                database.read(sql!("SELECT count(*), max(text) FROM notes")).await.unwrap();
            assert_eq!(stored.one::<(i64, String)>().unwrap(), (1201, "seven".into()));
            let repeat = database.write(sql!("INSERT INTO notes (number) VALUES ($1)", 7)).await;
            assert!(repeat.is_err_and(|error| error.is_rejection()), "{location}");
        }
    }
}
