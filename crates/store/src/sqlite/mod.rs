//! One SQLite file: one writer, whose commits are on disk when they return, and a few readers.

mod folder;
mod lock;
mod scrub;

use std::{path::Path, sync::Arc};

use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection as _, SqliteConnection, SqlitePool,
    migrate::Migrator,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::sync::{Mutex, Notify, OwnedMutexGuard};

pub(crate) use self::folder::mark_as_copied;
pub use self::folder::{
    BACKUP_DRAFT, backup_drafts_in, check_folder, create_folder, has_been_used, is_copied,
    make_private, sync_folder,
};
use self::{lock::DatabaseLock, scrub::BUSY_TIMEOUT};
use crate::{
    Inspection, OpenError, Rows, Schema, Statement,
    connection::Connection,
    error::Result,
    schema::{logging_progress, migrator},
};

/// Each read connection costs a thread.
const READERS: u32 = 3;
/// A larger file is not read through at start, because that would delay the start by seconds.
const MAX_CHECKED_BYTES: u64 = 64 << 20;

pub(crate) struct Sqlite {
    writer: Arc<Mutex<SqliteConnection>>,
    pub readers: SqlitePool,
    pub scrub_requests: Notify,
    _lock: DatabaseLock,
}

impl Sqlite {
    /// Opens `service`'s database in `folder`, making both on first use, and applies those of the
    /// `migrations` that it lacks.
    pub(crate) async fn open(
        folder: &Path,
        service: &str,
        migrations: &[&'static str],
    ) -> Result<Self, OpenError> {
        // An absolute path cannot be mistaken for one of SQLite's `file:` URIs.
        let folder =
            std::path::absolute(folder).map_err(|error| OpenError::from_io(folder, &error))?;
        let mut lock = DatabaseLock::acquire(&folder, service)?;
        let migrator = migrator(migrations);
        if !lock::database_exists(&lock.database)? {
            let draft = lock.create_draft()?;
            create(&draft, &migrator).await?;
            lock.install(&draft)?;
        }

        lock::check_log(&lock.database)?;
        lock.make_files_private();

        let path = lock.database.clone();
        let failed = |error| OpenError::from_sqlx(&path, &error);
        let mut writer =
            options(&path).journal_mode(SqliteJournalMode::Wal).connect().await.map_err(failed)?;
        check(&mut writer, &path).await?;
        let starts = read_starts(&mut writer, &lock.database, lock.starts()).await?;
        let migrated =
            logging_progress(&path.display().to_string(), migrator.run(&mut writer)).await;
        migrated.map_err(|error| OpenError::from_migration(&path, &error))?;
        // The last process may have been killed between a deletion and its scrub.
        let is_scrubbed = scrub::truncate_log(&mut writer).await.unwrap_or(false);
        write_starts(&mut writer, &mut lock, starts.saturating_add(1)).await?;

        let readers = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            .connect_lazy_with(options(&path).read_only(true));
        let scrub_requests = Notify::new();
        if !is_scrubbed {
            scrub_requests.notify_one();
        }
        Ok(Self { writer: Arc::new(Mutex::new(writer)), readers, scrub_requests, _lock: lock })
    }

    pub(crate) async fn read(&self, statement: Statement) -> Result<Rows> {
        let mut reader = self.readers.acquire().await?;
        Ok(Connection::Sqlite(&mut reader).run(statement).await?)
    }

    pub(crate) async fn write(&self, statement: Statement) -> Result<Rows> {
        Ok(Connection::Sqlite(&mut *self.writer.lock().await).run(statement).await?)
    }

    pub(crate) async fn writer(&self) -> OwnedMutexGuard<SqliteConnection> {
        self.writer.clone().lock_owned().await
    }

    pub(crate) async fn scrub_forever(&self) {
        scrub::run(&self.writer, &self.scrub_requests).await;
    }

    /// Folds the write-ahead log into the file, so that the file alone holds everything.
    pub(crate) async fn close(&self) {
        self.readers.close().await;
        let checkpoint = sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)");
        if let Err(error) = checkpoint.execute(&mut *self.writer().await).await {
            tracing::warn!("the write-ahead log stays until the next start: {error}");
        }
    }
}

fn options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        // Without it, a flush on macOS stops at the drive's cache.
        .pragma("fullfsync", "ON")
        // Without it, a deleted player's name would linger in the file's free space.
        .pragma("secure_delete", "ON")
        // A long read, as by a backup, makes the log grow. Twice its usual size is kept afterwards.
        .pragma("journal_size_limit", (8 << 20).to_string())
        .busy_timeout(BUSY_TIMEOUT)
        .disable_statement_logging()
}

/// See [`crate::peek`].
pub(crate) async fn peek(folder: &Path, schema: &Schema, sql: &'static str) -> Vec<String> {
    let reading = async {
        let path = std::path::absolute(folder.join(schema.file_name()))?;
        let mut connection = read_only_without_wal(&path).connect().await?;
        let texts = sqlx::query_scalar(sql).fetch_all(&mut connection).await?;
        connection.close().await.map(|()| texts)
    };
    reading.await.unwrap_or_default()
}

pub(crate) async fn inspect(folder: &Path, schema: &Schema) -> Result<Inspection, OpenError> {
    check_folder(folder)?;
    let folder = std::path::absolute(folder).map_err(|error| OpenError::from_io(folder, &error))?;
    folder::check_writable(&folder)?;
    let path = folder.join(schema.file_name());
    if !lock::database_exists(&path)? {
        return Ok(Inspection::default());
    }
    lock::check_log(&path)?;
    let starts =
        std::fs::File::open(lock::lock_path(&path)).map_or(0, |lock| lock::starts_in(&lock));
    let failed = |error| OpenError::from_sqlx(&path, &error);
    let mut connection = read_only_without_wal(&path).connect().await.map_err(failed)?;
    check(&mut connection, &path).await?;
    read_starts(&mut connection, &path, starts).await?;
    let count = sqlx::query_scalar("SELECT count(*) FROM _sqlx_migrations");
    let count = count.fetch_one(&mut connection).await.map_err(failed)?;
    connection.close().await.map_err(failed)?;
    Ok(Inspection {
        needs_migration: Inspection::is_behind(count, schema.sqlite, &path.display())?,
        fingerprints: crate::fingerprints_in(&folder, schema).await,
    })
}

/// Even a reader would make a log for a database that has none.
fn read_only_without_wal(path: &Path) -> SqliteConnectOptions {
    read_only(path).immutable(!path.with_extension("db-wal").exists())
}

pub(crate) fn read_only(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new().filename(path).read_only(true).disable_statement_logging()
}

async fn create(path: &Path, migrator: &Migrator) -> Result<(), OpenError> {
    let failed = |error| OpenError::from_sqlx(path, &error);
    let mut connection = options(path).connect().await.map_err(failed)?;
    migrator.run(&mut connection).await.map_err(|error| OpenError::from_migration(path, &error))?;
    connection.close().await.map_err(failed)
}

async fn check(connection: &mut SqliteConnection, path: &Path) -> Result<(), OpenError> {
    let failed = |error| OpenError::from_sqlx(path, &error);
    let migrated = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    if migrated.fetch_optional(&mut *connection).await.map_err(failed)?.is_none() {
        return Err(OpenError::damaged(path, "it is not a Noughts database"));
    }
    if path.metadata().is_ok_and(|file| file.len() <= MAX_CHECKED_BYTES) {
        let verdict = sqlx::query_scalar::<_, String>("PRAGMA quick_check(1)");
        if verdict.fetch_one(connection).await.map_err(failed)? != "ok" {
            return Err(OpenError::damaged(path, "it fails SQLite's quick_check"));
        }
    }
    Ok(())
}

/// How often the database has been opened. A young database has all its rows in its log, and would
/// open as empty if the log were lost. The count is in the log too, which reveals such a loss.
async fn read_starts(
    connection: &mut SqliteConnection,
    path: &Path,
    in_lock_file: i32,
) -> Result<i32, OpenError> {
    let starts = sqlx::query_scalar("PRAGMA user_version").fetch_one(connection).await;
    let starts = starts.map_err(|error| OpenError::from_sqlx(path, &error))?;
    if starts < in_lock_file {
        return Err(OpenError::Outdated { path: path.into(), evidence: lock::lock_path(path) });
    }
    Ok(starts)
}

/// As a write, this also finds another program's lock now rather than at the first move.
async fn write_starts(
    writer: &mut SqliteConnection,
    lock: &mut DatabaseLock,
    starts: i32,
) -> Result<(), OpenError> {
    let count = sqlx::query(AssertSqlSafe(format!("PRAGMA user_version = {starts}")));
    count.execute(writer).await.map_err(|error| OpenError::from_sqlx(&lock.database, &error))?;
    lock.record_start(starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "CREATE TABLE notes (text TEXT NOT NULL)";
    const SECOND: &str = "ALTER TABLE notes ADD COLUMN author TEXT";

    async fn ask(database: &Sqlite, sql: &'static str) -> String {
        sqlx::query_scalar(sql).fetch_one(&mut *database.writer().await).await.unwrap()
    }

    /// Killing a process cannot show this, since the kernel keeps what was not flushed.
    #[tokio::test]
    async fn commits_are_set_to_survive_a_power_cut() {
        let folder = tempfile::tempdir().unwrap();
        let database = Sqlite::open(folder.path(), "test", &[FIRST]).await.unwrap();
        assert_eq!(ask(&database, "PRAGMA journal_mode").await, "wal");
        assert_eq!(ask(&database, "SELECT '' || synchronous FROM pragma_synchronous").await, "2");
        let version = ask(&database, "SELECT sqlite_version()").await;
        let version: Vec<u32> = version.split('.').map(|part| part.parse().unwrap()).collect();
        assert!(version >= vec![3, 51, 3], "earlier releases can corrupt a write-ahead log");
    }

    #[tokio::test]
    async fn a_log_that_grew_during_a_long_read_shrinks_afterwards() {
        let folder = tempfile::tempdir().unwrap();
        let database = Sqlite::open(folder.path(), "test", &[FIRST]).await.unwrap();
        let write = async |megabytes: i64| {
            let insert = crate::sql!("INSERT INTO notes VALUES (zeroblob($1))", megabytes << 20);
            database.write(insert).await.unwrap();
            folder.path().join("test.db-wal").metadata().unwrap().len() >> 20
        };
        let mut backup = database.readers.begin().await.unwrap();
        sqlx::query("SELECT * FROM notes").execute(&mut *backup).await.unwrap();
        write(6).await;
        assert_eq!(write(6).await, 12);
        backup.rollback().await.unwrap();
        write(0).await;
        assert_eq!(write(0).await, 8);
    }

    #[tokio::test]
    async fn data_opens_under_a_later_release_and_then_no_longer_under_the_earlier() {
        let folder = tempfile::tempdir().unwrap();
        for (migrations, count) in [(&[FIRST][..], "1"), (&[FIRST, SECOND], "2")] {
            let database = Sqlite::open(folder.path(), "test", migrations).await.unwrap();
            let insert = sqlx::query("INSERT INTO notes (text) VALUES ('kept')");
            insert.execute(&mut *database.writer().await).await.unwrap();
            assert_eq!(ask(&database, "SELECT '' || count(*) FROM notes").await, count);
            database.close().await;
        }
        let earlier = Sqlite::open(folder.path(), "test", &[FIRST]).await;
        assert!(matches!(earlier, Err(OpenError::LaterRelease(_))));
    }
}
