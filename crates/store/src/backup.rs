//! Copies a SQLite file while its server runs.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
};

use sqlx::{ConnectOptions, Connection};

use crate::{Location, Schema, make_private, sqlite::read_only};

/// Each message is one line, with the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("there is no {0} to back up; give the server's folder with --data-dir")]
    NoSource(String),
    #[error(
        "cannot back up {0}: {1}; check that it is readable, that the copy has room, and that `ulimit -f` allows its size"
    )]
    Failed(String, String),
    #[error("the copy of {0} is damaged ({1}), so it was not kept; check both disks")]
    Damaged(String, String),
    #[error("{0} has been migrated by a later release of Noughts; back it up with that release")]
    LaterRelease(String),
}

/// Keeps a backup from overlapping work that spans two services' databases. Their files are copied
/// one after the other, and would otherwise disagree about that work.
#[derive(Clone)]
pub struct BackupLock {
    /// `None` on PostgreSQL, where one dump has every service's data as of one moment.
    lock: Option<PathBuf>,
}

/// Holds the [`BackupLock`] until it is dropped.
pub struct BackupGuard {
    _lock: Option<File>,
}

impl BackupLock {
    pub fn of(location: &Location) -> Self {
        let Location::Folder(folder) = location else { return Self { lock: None } };
        Self { lock: Some(folder.join("backup.lock")) }
    }

    /// For a backup: waits for cross-database work to end, and keeps more from starting.
    pub fn begin(&self) -> BackupGuard {
        BackupGuard { _lock: self.open().filter(|lock| lock.lock().is_ok()) }
    }

    /// For cross-database work. `None` during a backup.
    pub fn try_block_backups(&self) -> Option<BackupGuard> {
        let lock = self.open();
        match lock.as_ref().map(File::try_lock_shared) {
            Some(Err(TryLockError::WouldBlock)) => None,
            _ => Some(BackupGuard { _lock: lock }),
        }
    }

    /// If the file cannot be made, no server is writing to its folder.
    fn open(&self) -> Option<File> {
        let path = self.lock.as_ref()?;
        File::open(path).or_else(|_| File::create(path)).ok()
    }
}

/// Writes a snapshot of a service's database into the folder `to`, flushes it and verifies it.
/// A failure may leave a partial copy.
pub async fn back_up(schema: &Schema, from: &Path, to: &Path) -> Result<(), BackupError> {
    let name = schema.file_name();
    let shown = from.join(&name).display().to_string();
    let failed =
        |cause: &dyn std::error::Error| BackupError::Failed(shown.clone(), cause.to_string());
    // An absolute path cannot be mistaken for one of SQLite's `file:` URIs.
    let path_in = |folder: &Path| std::path::absolute(folder.join(&name)).map_err(|it| failed(&it));
    let (source, copy) = (path_in(from)?, path_in(to)?);
    if !source.try_exists().map_err(|error| failed(&error))? {
        return Err(BackupError::NoSource(shown));
    }

    let copying = async {
        let mut source = read_only(&source).connect().await?;
        sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy()).execute(&mut source).await?;
        source.close().await?;
        File::options().write(true).open(&copy)?.sync_all()?;
        make_private(&copy)?;

        let mut copy = read_only(&copy).connect().await?;
        // This also fails on an empty file, which would pass the check below.
        let count = sqlx::query_scalar("SELECT count(*) FROM _sqlx_migrations");
        let migrations: u64 = count.fetch_one(&mut copy).await?;
        let verdict: String =
            sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut copy).await?;
        copy.close().await.map(|()| (migrations, verdict))
    };
    match copying.await.map_err(|error| failed(&error))? {
        // A later release may keep files that this one knows nothing of.
        (migrations, _) if migrations > schema.sqlite.len() as u64 => {
            Err(BackupError::LaterRelease(shown))
        }
        (_, verdict) if verdict == "ok" => Ok(()),
        (_, verdict) => Err(BackupError::Damaged(shown, verdict)),
    }
}
