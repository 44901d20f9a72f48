//! The files around a database, which keep a second process out and a lost database from being
//! replaced by an empty one.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
};

use super::folder::{create_folder, has_content, make_private, sync_folder};
use crate::OpenError;

/// One page, of the smallest size that SQLite allows.
const MIN_DATABASE_BYTES: u64 = 512;

/// An exclusive lock on one database, until this is dropped or the process ends.
///
/// The lock file is empty until the database has been made, and then counts its starts, as the
/// database does itself. That is the evidence that a database or its log was lost.
pub(crate) struct DatabaseLock {
    lock: File,
    pub(crate) database: PathBuf,
}

impl DatabaseLock {
    pub(crate) fn acquire(folder: &Path, service: &str) -> Result<Self, OpenError> {
        create_folder(folder)?;
        let database = folder.join(format!("{service}.db"));
        let path = lock_path(&database);
        let unwritable = |error| OpenError::from_io(&path, &error);
        let opened =
            File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let lock = opened.map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { lock, database }),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(database)),
            Err(TryLockError::Error(error)) => Err(unwritable(error)),
        }
    }

    /// Where a new database is prepared, so that a crash cannot leave half of one in place.
    pub(crate) fn create_draft(&self) -> Result<PathBuf, OpenError> {
        for leftover in ["new", "new-journal"] {
            // If a leftover cannot be removed, making the draft fails and says why.
            let _ = fs::remove_file(self.database.with_extension(leftover));
        }
        let (draft, mut options) = (self.database.with_extension("new"), File::options());
        // Private from creation, or another user could open it now and read it later.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let made = options.write(true).create_new(true).open(&draft);
        made.map_err(|error| OpenError::from_io(&draft, &error)).map(|_| draft)
    }

    /// For files that were restored or copied. SQLite gives a new log the database's permissions.
    pub(crate) fn make_files_private(&self) {
        for path in ["db", "db-wal", "db-shm", "lock"].map(|it| self.database.with_extension(it)) {
            // A volume may belong to another user, and be open to this one through its group.
            if let Err(error) = make_private(&path) {
                let path = path.display();
                tracing::warn!("others may read {path}, and it cannot be changed: {error}");
            }
        }
    }

    pub(crate) fn install(&self, draft: &Path) -> Result<(), OpenError> {
        fs::rename(draft, &self.database)
            .and_then(|()| self.database.parent().map_or(Ok(()), sync_folder))
            .map_err(|error| OpenError::from_io(&self.database, &error))
    }

    /// How many times the database is known to have been opened.
    pub(crate) fn starts(&self) -> i32 {
        starts_in(&self.lock)
    }

    /// Call this once the database has committed the same number.
    pub(crate) fn record_start(&mut self, starts: i32) -> Result<(), OpenError> {
        // Fixed width, so that it overwrites the last count without the file ever being empty.
        let count = format!("{starts:>10}\n");
        (self.lock.rewind())
            .and_then(|()| self.lock.write_all(count.as_bytes()))
            .and_then(|()| self.lock.sync_all())
            .map_err(|error| OpenError::from_io(&lock_path(&self.database), &error))
    }
}

pub(super) fn lock_path(database: &Path) -> PathBuf {
    database.with_extension("lock")
}

pub(super) fn starts_in(lock: &File) -> i32 {
    io::read_to_string(lock).unwrap_or_default().trim().parse().unwrap_or(0)
}

/// Whether there is a database to open; false if one may be made.
pub(super) fn database_exists(database: &Path) -> Result<bool, OpenError> {
    // SQLite would quietly open an unwritable file for reading, and an empty one as new.
    match File::options().write(true).open(database).and_then(|file| file.metadata()) {
        Ok(file) if file.len() < MIN_DATABASE_BYTES => {
            Err(OpenError::damaged(database, "it is empty or cut short"))
        }
        Ok(_) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let siblings = ["lock", "db-wal"].map(|kind| database.with_extension(kind));
            match siblings.into_iter().find(|file| has_content(file)) {
                Some(evidence) => Err(OpenError::Missing { path: database.into(), evidence }),
                None => Ok(false),
            }
        }
        Err(error) => Err(OpenError::from_io(database, &error)),
    }
}

/// SQLite would take a log with a damaged header for an empty one, and write over it.
pub(super) fn check_log(database: &Path) -> Result<(), OpenError> {
    const MAGIC: [u8; 3] = [0x37, 0x7f, 0x06];
    let (path, mut start) = (database.with_extension("db-wal"), MAGIC);
    match File::open(&path).and_then(|mut log| log.read_exact(&mut start)) {
        Ok(()) if start != MAGIC => Err(OpenError::damaged(&path, "it is not a write-ahead log")),
        _ => Ok(()),
    }
}
