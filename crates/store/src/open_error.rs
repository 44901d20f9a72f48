use std::{
    io,
    path::{Path, PathBuf},
};

use sqlx::migrate::MigrateError;

use crate::error::sqlite_code;

/// The file that marks a data folder as copied to PostgreSQL.
pub(crate) const COPIED: &str = "copied-to-postgres";

/// Why a service cannot start on its data. Each message is one line, with the cause and the fix.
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
        "{path} is missing; restore it from a backup, or delete {evidence} to start again without it"
    )]
    Missing { path: PathBuf, evidence: PathBuf },
    #[error(
        "{path} lacks its latest changes, as when its -wal file is lost; restore the data folder \
         from a backup, or delete {evidence} to go on without them"
    )]
    Outdated { path: PathBuf, evidence: PathBuf },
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
    #[error("{0} holds a backup that was interrupted; use another backup, or another --data-dir")]
    UnfinishedBackup(PathBuf),
    #[error("cannot reach {server}: {cause}; start it, or check --database-url")]
    Unreachable { server: String, cause: String },
    #[error("cannot use {server}: {cause}; {fix}")]
    Unusable { server: String, cause: String, fix: &'static str },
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
        use sqlite_code::{BUSY, CANNOT_OPEN, FULL, IO, READ_ONLY};
        let Some(error) = error.as_database_error() else {
            return Self::damaged(path, &error.to_string());
        };
        match sqlite_code::of(error) {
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
