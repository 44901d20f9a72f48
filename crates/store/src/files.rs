//! The files around a database, which keep a second process out and a lost database from being
//! replaced by an empty one.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::OpenError;

/// One page, of the smallest size that SQLite allows.
const SMALLEST_DATABASE: u64 = 512;

/// Where a service keeps its database.
pub fn database_path(folder: &Path, service: &str) -> PathBuf {
    folder.join(format!("{service}.db"))
}

/// Makes the data folder if it is missing, for its owner's eyes only.
///
/// # Errors
/// If it cannot be made.
pub fn create_folder(folder: &Path) -> Result<(), OpenError> {
    if folder.is_dir() {
        return Ok(());
    }
    if folder.exists() {
        return Err(OpenError::Unwritable {
            path: folder.into(),
            cause: "it is not a folder".into(),
        });
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let created = builder.recursive(true).create(folder);
    created
        .and_then(|()| sync_folder(&folder.join("..")))
        .map_err(|error| OpenError::from_io(folder, &error))
}

/// Makes the names of a folder's new files survive a power cut.
///
/// # Errors
/// If the disk fails.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// The sole right to one database, until this is dropped or the process ends.
///
/// The lock file is empty until the database has been made. After that it is the evidence that a
/// missing database was lost, rather than never there.
pub(crate) struct Claim {
    lock: File,
    pub(crate) database: PathBuf,
}

impl Claim {
    pub(crate) fn take(folder: &Path, service: &str) -> Result<Self, OpenError> {
        create_folder(folder)?;
        let database = database_path(folder, service);
        let path = database.with_extension("lock");
        let unwritable = |error| OpenError::from_io(&path, &error);
        let lock = File::options().create(true).append(true).open(&path).map_err(unwritable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { lock, database }),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(database)),
            Err(TryLockError::Error(error)) => Err(unwritable(error)),
        }
    }

    /// Whether there is a database to open; false if one may be made.
    pub(crate) fn database_exists(&self) -> Result<bool, OpenError> {
        // SQLite would quietly open an unwritable file for reading, and an empty one as new.
        match File::options().write(true).open(&self.database).and_then(|file| file.metadata()) {
            Ok(file) if file.len() < SMALLEST_DATABASE => {
                Err(OpenError::damaged(&self.database, "it is empty or cut short"))
            }
            Ok(_) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let traces = ["lock", "db-wal"].map(|kind| self.database.with_extension(kind));
                let has_content = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() > 0);
                match traces.into_iter().find(has_content) {
                    Some(trace) => Err(OpenError::Missing { path: self.database.clone(), trace }),
                    None => Ok(false),
                }
            }
            Err(error) => Err(OpenError::from_io(&self.database, &error)),
        }
    }

    /// Where a new database is prepared, so that a crash cannot leave half of one in place.
    pub(crate) fn fresh_draft(&self) -> PathBuf {
        for leftover in ["new", "new-journal"] {
            // If one is there and stays, making the draft fails and says why.
            let _ = fs::remove_file(self.database.with_extension(leftover));
        }
        self.database.with_extension("new")
    }

    pub(crate) fn install(&self, draft: &Path) -> Result<(), OpenError> {
        fs::rename(draft, &self.database)
            .and_then(|()| self.database.parent().map_or(Ok(()), sync_folder))
            .map_err(|error| OpenError::from_io(&self.database, &error))
    }

    pub(crate) fn record_existence(&mut self) -> Result<(), OpenError> {
        let mut record = || {
            if self.lock.metadata()?.len() == 0 {
                self.lock
                    .write_all(b"The database of this name has been made, and must be here.\n")?;
                self.lock.sync_all()?;
            }
            Ok(())
        };
        record().map_err(|error| OpenError::from_io(&self.database.with_extension("lock"), &error))
    }
}
