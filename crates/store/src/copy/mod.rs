//! Moves a stopped deployment's SQLite files into PostgreSQL.
//!
//! The copy is one transaction, which commits only once every table is read back and found equal.
//! So an interruption leaves no row behind, and running it again starts afresh. Each side is marked
//! while it is not the one to serve: the target until the commit, and the folder from then on.

mod table;

use std::path::{Path, PathBuf};

use sqlx::{AssertSqlSafe, Executor, PgConnection};

use self::table::Table;
use crate::{
    OpenError, PostgresUrl, Schema, is_copied,
    postgres::{self, UNFINISHED_COPY},
    sqlite::{Sqlite, mark_as_copied},
};

/// Each message is one line, with the cause and the fix.
#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("there is no {0} to copy; give the deployment's folder with --data-dir")]
    NoSource(PathBuf),
    #[error("{0} is in use; stop the server first")]
    SourceInUse(PathBuf),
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
/// `fingerprints` are those of the secrets that the folder is served with.
/// Fails if the deployment is running or the target holds data.
pub async fn copy(
    folder: &Path,
    target: &PostgresUrl,
    schemas: &[&Schema],
    fingerprints: &[String],
    report: impl Fn(Progress),
) -> Result<u64, CopyError> {
    let mut files = schemas.iter().map(|schema| folder.join(schema.file_name()));
    if let Some(missing) = files.find(|file| !file.exists()) {
        return Err(CopyError::NoSource(missing));
    }
    // Connect first, since opening the folder migrates it.
    let (_endpoint, mut connection) = postgres::connect(target, "copy").await?;
    let mut sources = Vec::new();
    for schema in schemas {
        sources.push(open_source(folder, schema).await?);
    }
    let mark_the_folder = || {
        mark_as_copied(folder, &target.to_string())
            .map_err(|error| OpenError::from_io(folder, &error))
    };

    // The mark and the tables appear together, and a target that is refused is left as it was.
    let (mut preparing, mut tables) = (postgres::begin(&mut connection).await?, Vec::new());
    let mut is_resumed = false;
    for (schema, source) in schemas.iter().zip(&sources) {
        postgres::migrate(&mut preparing, target, schema).await?;
        is_resumed |= postgres::has_an_unfinished_copy(&mut preparing).await?;
        let mark = format!("CREATE TABLE IF NOT EXISTS {UNFINISHED_COPY} ()");
        preparing.execute(AssertSqlSafe(mark)).await?;
        tables.extend(Table::all_of(source, schema, &mut preparing).await?);
    }
    match lock_empty_tables(&tables, &mut preparing).await {
        Err(CopyError::AlreadyCopied) => {
            mark_the_folder()?;
            return Err(CopyError::AlreadyCopied);
        }
        checked => checked?,
    }
    // A second copy would leave behind whatever has been played on the first copy's target.
    if is_copied(folder) && !is_resumed {
        return Err(OpenError::Copied(folder.into()).into());
    }
    preparing.commit().await?;

    let of_rows = tables.iter().map(|table| table.rows).sum();
    let counter = |stage| {
        let (mut rows, report) = (0, &report);
        move || {
            rows += 1;
            report(Progress { stage, rows, of_rows });
        }
    };

    let mut transaction = postgres::begin(&mut connection).await?;
    lock_empty_tables(&tables, &mut transaction).await?;
    let (mut copied, mut verified) = (counter("copying"), counter("verifying"));
    let mut digests = Vec::new();
    for table in &tables {
        digests.push(table.copy(&mut transaction, &mut copied).await?);
    }
    for (table, sent) in tables.iter().zip(digests) {
        let is_equal = sent.rows == table.rows
            && table.target_digest(&mut transaction, &mut verified).await? == sent;
        if !is_equal {
            return Err(CopyError::Mismatch(table.target.clone()));
        }
    }
    for schema in schemas.iter().map(|schema| schema.postgres_name()) {
        let finish = format!("DROP TABLE {schema}.{UNFINISHED_COPY}; DELETE FROM {schema}.secrets");
        transaction.execute(AssertSqlSafe(finish)).await?;
        let record = format!(
            "INSERT INTO {schema}.secrets SELECT * FROM unnest($1::text[]) WITH ORDINALITY ON CONFLICT DO NOTHING"
        );
        sqlx::query(AssertSqlSafe(record)).bind(fingerprints).execute(&mut *transaction).await?;
    }
    // Mark before the commit, so that no crash leaves both sides fit to serve.
    mark_the_folder()?;
    transaction.commit().await?;
    Ok(of_rows)
}

async fn lock_empty_tables(
    tables: &[Table],
    transaction: &mut PgConnection,
) -> Result<(), CopyError> {
    let settings = "SET LOCAL synchronous_commit = on; SET LOCAL statement_timeout = 0;
                    SET LOCAL idle_in_transaction_session_timeout = 0";
    transaction.execute(settings).await?;
    let mut in_use = None;
    for table in tables {
        if !table.lock_and_find_empty(transaction).await? && !table.is_replaced {
            in_use.get_or_insert(&table.target);
        }
    }
    let Some(in_use) = in_use else { return Ok(()) };
    // The last run may have been interrupted just after its commit.
    for table in tables.iter().filter(|table| !table.is_replaced) {
        if table.source_digest().await? != table.target_digest(transaction, || {}).await? {
            return Err(CopyError::TargetInUse(in_use.clone()));
        }
    }
    Err(CopyError::AlreadyCopied)
}

/// Holding the source open keeps a server from starting on it meanwhile.
async fn open_source(folder: &Path, schema: &Schema) -> Result<Sqlite, CopyError> {
    match Sqlite::open(folder, schema.service, schema.sqlite).await {
        Err(OpenError::InUse(path)) => Err(CopyError::SourceInUse(path)),
        opened => Ok(opened?),
    }
}
