//! Copies a SQLite file while its server runs.

use std::path::Path;

use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use crate::Schema;

/// Each message is one line, with the cause and the mend.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("there is no {0} to back up; give the server's folder with --data-dir")]
    NoSource(String),
    #[error("cannot back up {0}: {1}; check that it is readable, and that the copy has room")]
    Failed(String, String),
    #[error("the copy of {0} is damaged ({1}), so it was not kept; check both disks")]
    Damaged(String, String),
}

/// Writes one moment of a service's database into the folder `to`, flushes it and reads it through.
///
/// # Errors
/// If no sound copy was made. A partial one may be left.
pub async fn back_up(schema: &Schema, from: &Path, to: &Path) -> Result<(), BackupError> {
    let name = format!("{}.db", schema.service);
    let shown = from.join(&name).display().to_string();
    let failed =
        |cause: &dyn std::error::Error| BackupError::Failed(shown.clone(), cause.to_string());
    // An absolute path cannot be mistaken for one of SQLite's `file:` URIs.
    let path_in = |folder: &Path| std::path::absolute(folder.join(&name)).map_err(|it| failed(&it));
    let (source, copy) = (path_in(from)?, path_in(to)?);
    if !source.try_exists().map_err(|error| failed(&error))? {
        return Err(BackupError::NoSource(shown));
    }

    let open = |path: &Path| {
        SqliteConnectOptions::new().filename(path).read_only(true).disable_statement_logging()
    };
    let copying = async {
        let mut source = open(&source).connect().await?;
        sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy()).execute(&mut source).await?;
        source.close().await?;
        std::fs::File::options().write(true).open(&copy)?.sync_all()?;

        let mut copy = open(&copy).connect().await?;
        // An empty file would pass the check below.
        sqlx::query("SELECT 1 FROM _sqlx_migrations").fetch_one(&mut copy).await?;
        let verdict: String =
            sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut copy).await?;
        copy.close().await.map(|()| verdict)
    };
    match copying.await.map_err(|error| failed(&error))? {
        verdict if verdict == "ok" => Ok(()),
        verdict => Err(BackupError::Damaged(shown, verdict)),
    }
}
