use std::{
    io,
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant},
};

use noughts_proto::{RoomId, v1::ErrorReason};
use noughts_service::observe::Span;
use opentelemetry::KeyValue;
use sqlx::migrate::MigrateError;
use tonic::Status;

use crate::sqlite::COPIED;

/// Why a service cannot start on its data. Each message is one line, with the cause and the mend.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot write to {path}: {cause}; make it writable, or choose another --data-dir")]
    Unwritable { path: PathBuf, cause: String },
    #[error("cannot write to {0}: the disk is full; free some space, or choose another --data-dir")]
    DiskFull(PathBuf),
    #[error("{0} is in use by another process; stop that one, or choose another --data-dir")]
    InUse(PathBuf),
    #[error(
        "{path} is damaged ({cause}); restore the data folder from a backup, or choose another --data-dir"
    )]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "{path} is missing; restore it from a backup, or delete {trace} to start again without it"
    )]
    Missing { path: PathBuf, trace: PathBuf },
    #[error(
        "{path} lacks its latest changes, as when its -wal file is lost; restore the data folder \
         from a backup, or delete {trace} to go on without them"
    )]
    Outdated { path: PathBuf, trace: PathBuf },
    #[error(
        "{0} has been migrated by a later release of Noughts; run that release, or restore a backup \
         from before the upgrade"
    )]
    LaterRelease(String),
    #[error(
        "{0} has been copied to PostgreSQL, and using both would split the games in two; serve \
         with that --database-url, or delete {0}/{COPIED} to go back to this folder"
    )]
    Copied(PathBuf),
    #[error("cannot reach {server}: {cause}; start it, or check --database-url")]
    Unreachable { server: String, cause: String },
    #[error("cannot use {server}: {cause}; {mend}")]
    Unusable { server: String, cause: String, mend: &'static str },
}

impl OpenError {
    pub fn from_io(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Self::DiskFull(path.into())
            }
            _ => Self::Unwritable { path: path.into(), cause: error.to_string() },
        }
    }

    pub(crate) fn damaged(path: &Path, cause: &str) -> Self {
        Self::Damaged { path: path.into(), cause: cause.replace('\n', " ") }
    }

    pub(crate) fn from_sqlx(path: &Path, error: &sqlx::Error) -> Self {
        // From https://sqlite.org/rescode.html
        const BUSY: u32 = 5;
        const READ_ONLY: u32 = 8;
        const IO: u32 = 10;
        const FULL: u32 = 13;
        const CANNOT_OPEN: u32 = 14;

        let Some(error) = error.as_database_error() else {
            return Self::damaged(path, &error.to_string());
        };
        let extended_code = error.code().and_then(|code| code.parse::<u32>().ok());
        match extended_code.map(|code| code & 0xff) {
            Some(BUSY) => Self::InUse(path.into()),
            Some(FULL) => Self::DiskFull(path.into()),
            Some(READ_ONLY | IO | CANNOT_OPEN) => {
                Self::Unwritable { path: path.into(), cause: error.message().into() }
            }
            _ => Self::damaged(path, error.message()),
        }
    }

    pub(crate) fn from_migration(path: &Path, error: &MigrateError) -> Self {
        match error {
            MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => {
                Self::from_sqlx(path, error)
            }
            MigrateError::VersionMissing(_) => Self::LaterRelease(path.display().to_string()),
            MigrateError::VersionMismatch(_) => {
                Self::damaged(path, "its tables are not this service's")
            }
            other => Self::damaged(path, &other.to_string()),
        }
    }
}

/// The database failed a running service. Callers get `SERVICE_UNAVAILABLE`; the cause is logged.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database failed: {0}")]
    Database(#[from] sqlx::Error),
    #[error("the database did not answer in time")]
    Silent,
    #[error("stored data cannot be read: {0}")]
    Unreadable(String),
    /// Whoever finds it logs it. Callers get `ROOM_DAMAGED`.
    #[error("room {0} is damaged")]
    DamagedRoom(RoomId),
}

impl StoreError {
    /// Fails a query's span, with the database's code. Its message could quote a stored name.
    pub fn mark(&self, span: &Span) {
        let code = match self {
            Self::Database(sqlx::Error::Database(error)) => error.code(),
            _ => None,
        };
        span.describe(
            code.iter().map(|code| KeyValue::new("db.response.status_code", code.to_string())),
        );
        span.fail(match self {
            Self::Silent | Self::Database(sqlx::Error::PoolTimedOut) => "timeout",
            _ => code.as_deref().unwrap_or("_OTHER"),
        });
    }
}

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        if let StoreError::DamagedRoom(_) = error {
            return ErrorReason::RoomDamaged.status(
                "This room's data is damaged, so it cannot be opened. Other rooms still work.",
            );
        }
        // A full disk fails every write, and must not fill the log's disk too.
        static LAST_LOGGED: Mutex<Option<Instant>> = Mutex::new(None);
        if let Ok(mut last) = LAST_LOGGED.try_lock()
            && last.is_none_or(|last| last.elapsed() > Duration::from_secs(1))
        {
            *last = Some(Instant::now());
            tracing::error!("{error}");
        }
        ErrorReason::ServiceUnavailable
            .status("The server cannot use its storage just now. Try again in a moment.")
    }
}
