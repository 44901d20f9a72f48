//! The database errors of a running service.

use std::time::Duration;

use noughts_base::{LogThrottle, observe::Span};
use opentelemetry::KeyValue;

pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;

/// PostgreSQL's classes of error that pass by themselves: connection, transaction state, rollback,
/// lack of resources, and shutdown or cancellation.
pub(crate) const TRANSIENT_CLASSES: [&str; 5] = ["08", "25", "40", "53", "57"];

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database failed: {0}")]
    Database(#[from] sqlx::Error),
    /// A write may still have been committed.
    #[error("the database did not answer in time")]
    Timeout,
    #[error("stored data cannot be read: {0} is damaged")]
    Damaged(&'static str),
}

impl StoreError {
    /// Logs that a stored value is invalid, and returns the error for that.
    pub fn report_damaged(what: &'static str) -> Self {
        let error = Self::Damaged(what);
        error.log();
        error
    }

    /// Whether the database refused the rows themselves: a bad value, a broken constraint, a
    /// deadlock or damaged data. Then nothing was stored, and other rows would still be accepted.
    pub fn is_rejection(&self) -> bool {
        let error = match self {
            Self::Database(sqlx::Error::Database(error)) => error,
            Self::Database(sqlx::Error::ColumnDecode { .. }) | Self::Damaged(_) => return true,
            _ => return false,
        };
        if error.try_downcast_ref::<sqlx::sqlite::SqliteError>().is_some() {
            use sqlite_code::{CONSTRAINT, CORRUPT};
            return matches!(sqlite_code::of(&**error), Some(CORRUPT | CONSTRAINT));
        }
        matches!(error.code().unwrap_or_default().get(..2), Some("22" | "23" | "40"))
    }

    /// Whether the database was away or busy, so that the same statement may work later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Timeout | Self::Database(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut) => true,
            Self::Database(sqlx::Error::Database(error)) => {
                error.try_downcast_ref::<sqlx::postgres::PgDatabaseError>().is_some_and(|error| {
                    error.code().get(..2).is_some_and(|class| TRANSIENT_CLASSES.contains(&class))
                })
            }
            _ => false,
        }
    }

    /// Gives the span only the database's code, since its message could quote a stored name.
    pub fn fail_span(&self, span: &Span) {
        let code = match self {
            Self::Database(sqlx::Error::Database(error)) => error.code(),
            _ => None,
        };
        let attribute =
            code.as_ref().map(|it| KeyValue::new("db.response.status_code", it.to_string()));
        span.describe(attribute);
        span.fail(match self {
            Self::Timeout | Self::Database(sqlx::Error::PoolTimedOut) => "timeout",
            _ => code.as_deref().unwrap_or("_OTHER"),
        });
    }

    /// Logs at most once a second: a full disk fails every write, and must not fill the log too.
    pub(crate) fn log(&self) {
        static THROTTLE: LogThrottle = LogThrottle::every(Duration::from_secs(1));
        if THROTTLE.allows() {
            tracing::error!("{self}");
        }
    }
}

/// SQLite's primary result codes: <https://sqlite.org/rescode.html>.
pub(crate) mod sqlite_code {
    pub(crate) const BUSY: u32 = 5;
    pub(crate) const READ_ONLY: u32 = 8;
    pub(crate) const IO: u32 = 10;
    pub(crate) const CORRUPT: u32 = 11;
    pub(crate) const FULL: u32 = 13;
    pub(crate) const CANNOT_OPEN: u32 = 14;
    pub(crate) const CONSTRAINT: u32 = 19;

    pub(crate) fn of(error: &dyn sqlx::error::DatabaseError) -> Option<u32> {
        error.code()?.parse::<u32>().ok().map(|extended| extended & 0xff)
    }
}
