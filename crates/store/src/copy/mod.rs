//! Moves a stopped deployment's SQLite files into PostgreSQL.
//!
//! It is one transaction, which commits only once every table has been read back and found equal.
//! So an interruption leaves no row behind, and running it again starts afresh.

mod table;

use std::path::{Path, PathBuf};

use sqlx::{Connection, Executor};

use self::table::Table;
use crate::{OpenError, PostgresUrl, Schema, Sqlite, postgres};

/// Each message is one line, with the cause and the mend.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("there is no {0} to copy; give the deployment's folder with --data-dir")]
    NoSource(PathBuf),
    #[error("{0} is in use; stop the server first")]
    SourceInUse(PathBuf),
    #[error("{0} was written by a later release; copy it with that release")]
    LaterRelease(PathBuf),
    #[error("the target already holds data, in {0}; give --database-url an empty database")]
    TargetInUse(String),
    #[error("the target already holds an exact copy of this data; there is nothing more to do")]
    AlreadyCopied,
    #[error("{0} was not the same when it was read back, so nothing was kept; check for triggers")]
    Mismatch(String),
    #[error("the copy failed: {0}; the source is unchanged, so run it again")]
    Failed(String),
}

impl From<sqlx::Error> for CopyError {
    fn from(error: sqlx::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// How far one pass over the data has come.
pub struct Progress {
    pub stage: &'static str,
    pub rows: u64,
    pub of_rows: u64,
}

/// Copies every service's data from `folder` to an empty database, and gives the number of rows.
///
/// # Errors
/// If the deployment is running, the target holds data, or anything fails on the way.
pub async fn copy(
    folder: &Path,
    target: &PostgresUrl,
    schemas: &[&Schema],
    report: impl Fn(Progress),
) -> Result<u64, CopyError> {
    let mut sources = Vec::new();
    for schema in schemas {
        sources.push(open_source(folder, schema).await?);
    }
    let mut connection = postgres::connect(target).await?;
    let mut tables = Vec::new();
    for (schema, source) in schemas.iter().zip(&sources) {
        postgres::migrate(&mut connection, target, schema).await?;
        tables.extend(Table::all_of(source, schema, &mut connection).await?);
    }
    let of_rows = tables.iter().map(|table| table.rows).sum();
    let counter = |stage| {
        let (mut rows, report) = (0, &report);
        move || {
            rows += 1;
            report(Progress { stage, rows, of_rows });
        }
    };

    let mut transaction = connection.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await?;
    transaction
        .execute("SET LOCAL synchronous_commit = on; SET LOCAL statement_timeout = 0")
        .await?;
    let mut in_use = None;
    for table in &tables {
        if !table.lock_and_find_empty(&mut transaction).await? {
            in_use.get_or_insert(&table.target);
        }
    }
    if let Some(in_use) = in_use {
        // The last run may have been interrupted just after its commit.
        for table in &tables {
            let (source, target) =
                (table.source_digest().await?, table.digest(&mut transaction, || {}).await?);
            if source != target {
                return Err(CopyError::TargetInUse(in_use.clone()));
            }
        }
        return Err(CopyError::AlreadyCopied);
    }

    let (mut copied, mut verified) = (counter("copying"), counter("verifying"));
    let mut digests = Vec::new();
    for table in &tables {
        digests.push(table.copy(&mut transaction, &mut copied).await?);
    }
    for (table, sent) in tables.iter().zip(digests) {
        if sent.rows != table.rows || table.digest(&mut transaction, &mut verified).await? != sent {
            return Err(CopyError::Mismatch(table.target.clone()));
        }
    }
    transaction.commit().await?;
    Ok(of_rows)
}

/// Holding it open keeps a server from starting on it meanwhile.
async fn open_source(folder: &Path, schema: &Schema) -> Result<Sqlite, CopyError> {
    let path = folder.join(format!("{}.db", schema.service));
    if !path.exists() {
        return Err(CopyError::NoSource(path));
    }
    let source = match Sqlite::open(folder, schema.service, schema.sqlite).await {
        Err(OpenError::InUse(path)) => return Err(CopyError::SourceInUse(path)),
        opened => opened?,
    };
    let migrations = sqlx::query_scalar::<_, u64>("SELECT count(*) FROM _sqlx_migrations");
    // It could have columns that would be left behind.
    if migrations.fetch_one(source.readers()).await? > schema.sqlite.len() as u64 {
        return Err(CopyError::LaterRelease(path));
    }
    Ok(source)
}
