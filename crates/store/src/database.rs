//! Either kind of database, and SQL that is written once for both.

use std::{fmt, path::PathBuf, time::Duration};

use noughts_service::{
    Health,
    observe::{Cause, Span},
};
use opentelemetry::{KeyValue, trace::SpanKind};
use tokio::sync::MutexGuard;

use crate::{OpenError, Postgres, PostgresUrl, Schema, Sqlite, StoreError, in_time, is_copied};

/// Where a deployment keeps its data.
pub enum Location {
    /// A SQLite file for each service.
    Folder(PathBuf),
    /// A schema for each service.
    Postgres(PostgresUrl),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

pub enum Database {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

impl Database {
    /// Opens a service's database and migrates it. It waits for a PostgreSQL that is not up yet.
    ///
    /// # Errors
    /// If the operator has to mend something first.
    pub async fn open(location: &Location, schema: &Schema) -> Result<Self, OpenError> {
        Ok(match location {
            Location::Folder(folder) if is_copied(folder) => {
                return Err(OpenError::Copied(folder.clone()));
            }
            Location::Folder(folder) => {
                Self::Sqlite(Sqlite::open(folder, schema.service, schema.sqlite).await?)
            }
            Location::Postgres(url) => Self::Postgres(Postgres::open(url, schema).await?),
        })
    }

    /// A span for a query, by OpenTelemetry's conventions. `summary` is such as `SELECT rooms`.
    pub fn span(&self, cause: Option<Cause>, summary: &'static str) -> Option<Span> {
        let system = if matches!(self, Self::Sqlite(_)) { "sqlite" } else { "postgresql" };
        Span::after(cause, summary, SpanKind::Client).inspect(|span| {
            span.describe([
                KeyValue::new("db.system.name", system),
                KeyValue::new("db.query.summary", summary),
            ]);
        })
    }

    /// Awaits a query in a span of its own.
    ///
    /// # Errors
    /// If the query fails.
    pub async fn traced<T>(
        &self,
        summary: &'static str,
        query: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        let span = self.span(Cause::current(), summary);
        query.await.inspect_err(|error| span.iter().for_each(|span| error.mark(span)))
    }

    /// So that callers leave a replica that is cut off from PostgreSQL. There it runs until it is dropped.
    pub async fn report_to(&self, health: Health) {
        while let Self::Postgres(postgres) = self {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let answer = in_time(sqlx::query("SELECT 1").execute(postgres.readers())).await;
            health.depend_on("PostgreSQL", &answer.map(drop)).await;
        }
    }

    /// Hold it during a write that callers can repeat at will. Such writes then queue here, and only one
    /// at a time is ahead of any other.
    pub async fn low_priority(&self) -> MutexGuard<'_, ()> {
        match self {
            Self::Sqlite(sqlite) => sqlite.low_priority.lock().await,
            Self::Postgres(postgres) => postgres.low_priority.lock().await,
        }
    }

    /// Call it after deleting something personal. SQLite's files still have copies of it, until
    /// [`scrub_forever`](Self::scrub_forever) removes them a few seconds later.
    pub fn request_scrub(&self) {
        if let Self::Sqlite(sqlite) = self {
            sqlite.request_scrub();
        }
    }

    /// On SQLite it runs until it is dropped.
    pub async fn scrub_forever(&self) {
        if let Self::Sqlite(sqlite) = self {
            sqlite.scrub_forever().await;
        }
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(sqlite) => sqlite.close().await,
            Self::Postgres(postgres) => postgres.close().await,
        }
    }
}

/// `read!(database, "SELECT rooms", |db| query.fetch_all(db))` awaits a query on either kind of [`Database`]. It is
/// a macro because the query has another type for each.
#[macro_export]
macro_rules! read {
    ($database:expr, $summary:literal, |$executor:ident| $query:expr) => {
        $database
            .traced($summary, async {
                match &$database {
                    $crate::Database::Sqlite(sqlite) => {
                        let $executor = sqlite.readers();
                        $query.await.map_err($crate::StoreError::from)
                    }
                    $crate::Database::Postgres(postgres) => {
                        let $executor = postgres.readers();
                        $crate::in_time($query).await
                    }
                }
            })
            .await
    };
}

/// Like [`read!`], for one statement that writes.
#[macro_export]
macro_rules! write {
    ($database:expr, $summary:literal, |$executor:ident| $query:expr) => {
        $database
            .traced($summary, async {
                match &$database {
                    $crate::Database::Sqlite(sqlite) => {
                        let $executor = &mut *sqlite.writer().await;
                        $query.await.map(drop).map_err($crate::StoreError::from)
                    }
                    $crate::Database::Postgres(postgres) => {
                        let $executor = postgres.writers();
                        $crate::in_time($query).await.map(drop)
                    }
                }
            })
            .await
    };
}
