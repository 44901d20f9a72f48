//! Transactions of several statements, over many rows, written once for both databases.

use std::fmt::Write;

use sqlx::{
    Arguments, AssertSqlSafe, Connection, Encode, FromRow, PgTransaction, SqliteConnection,
    SqliteTransaction, Type, pool::PoolConnection, postgres::PgRow, sqlite::SqliteRow,
};
use tokio::sync::MutexGuard;

use crate::{Database, StoreError, begin, in_time};

/// Keeps a statement well within both databases' limits on parameters.
const ROWS_AT_ONCE: usize = 500;

/// A connection that can write. Use it from a task of its own, which no caller can drop.
pub enum Writer<'a> {
    Sqlite(MutexGuard<'a, SqliteConnection>),
    Postgres(PoolConnection<sqlx::Postgres>),
}

/// It rolls back if it is dropped.
pub enum Transaction<'a> {
    Sqlite(SqliteTransaction<'a>),
    Postgres(PgTransaction<'a>),
}

/// A statement's parameter. [`row!`](crate::row) makes them.
pub enum Value {
    Integer(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
}

/// What a row of either database can be read as, such as a tuple.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

/// `row![id, 7]` is the values of one row, or the parameters of one statement.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::Value::from($value)),*] };
}

/// Runs work that has a transaction in a task of its own, which a caller who hangs up cannot drop half way.
///
/// # Errors
/// If the work fails.
pub async fn uninterrupted<T: Send + 'static>(
    work: impl Future<Output = Result<T, StoreError>> + Send + 'static,
) -> Result<T, StoreError> {
    tokio::spawn(work).await.unwrap_or_else(|_| Err(sqlx::Error::WorkerCrashed.into()))
}

impl Database {
    /// # Errors
    /// If no connection can be had.
    pub async fn writer(&self) -> Result<Writer<'_>, StoreError> {
        Ok(match self {
            Self::Sqlite(sqlite) => Writer::Sqlite(sqlite.writer().await),
            Self::Postgres(postgres) => {
                Writer::Postgres(in_time(postgres.writers().acquire()).await?)
            }
        })
    }
}

impl Writer<'_> {
    /// Begins a transaction once no replica has one open for the same `purpose`. It sees all that
    /// those before it did.
    ///
    /// # Errors
    /// If the database fails, as with each method of a [`Transaction`].
    pub async fn take_turn(&mut self, purpose: &str) -> Result<Transaction<'_>, StoreError> {
        match self {
            Self::Sqlite(connection) => Ok(Transaction::Sqlite(begin(connection).await?)),
            Self::Postgres(connection) => {
                let mut transaction = in_time(connection.begin()).await?;
                // These locks belong to the whole database, which other programs may use too.
                let lock = sqlx::query(
                    "SELECT pg_advisory_xact_lock(hashtextextended('noughts ' || $1, 0))",
                );
                in_time(lock.bind(purpose).execute(&mut *transaction)).await?;
                Ok(Transaction::Postgres(transaction))
            }
        }
    }
}

impl Transaction<'_> {
    pub async fn fetch<T: Row>(
        &mut self,
        sql: &'static str,
        parameters: Vec<Value>,
    ) -> Result<Vec<T>, StoreError> {
        self.run(sql.into(), parameters, true).await
    }

    pub async fn execute(
        &mut self,
        sql: &'static str,
        parameters: Vec<Value>,
    ) -> Result<(), StoreError> {
        self.fetch::<()>(sql, parameters).await.map(drop)
    }

    /// Runs a statement in which `{rows}` stands for a `VALUES` table, whose columns are `column1` and so
    /// on. Many rows take several runs, and none takes none.
    pub async fn fetch_rows<T: Row>(
        &mut self,
        sql: &'static str,
        mut rows: Vec<Vec<Value>>,
    ) -> Result<Vec<T>, StoreError> {
        let mut found = Vec::new();
        while !rows.is_empty() {
            let rest = rows.split_off(rows.len().min(ROWS_AT_ONCE));
            let sql = sql.replace("{rows}", &self.table(rows.len(), rows[0].len()));
            // Keeping a statement for each number of rows would push the useful ones out of the cache.
            let is_kept = rows.len() == 1;
            found.extend(self.run(sql, rows.into_iter().flatten().collect(), is_kept).await?);
            rows = rest;
        }
        Ok(found)
    }

    pub async fn execute_rows(
        &mut self,
        sql: &'static str,
        rows: Vec<Vec<Value>>,
    ) -> Result<(), StoreError> {
        self.fetch_rows::<()>(sql, rows).await.map(drop)
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        match self {
            Self::Sqlite(transaction) => Ok(transaction.commit().await?),
            Self::Postgres(transaction) => in_time(transaction.commit()).await,
        }
    }

    fn table(&self, rows: usize, columns: usize) -> String {
        let mut table = String::from("VALUES (");
        for number in 1..=rows * columns {
            // SQLite looks numbered parameters up one by one, which for thousands is slow.
            let _ = match self {
                Self::Sqlite(_) => write!(table, "?"),
                Self::Postgres(_) => write!(table, "${number}"),
            };
            table += match number % columns {
                _ if number == rows * columns => ")",
                0 => "), (",
                _ => ", ",
            };
        }
        table
    }

    async fn run<T: Row>(
        &mut self,
        sql: String,
        values: Vec<Value>,
        is_kept: bool,
    ) -> Result<Vec<T>, StoreError> {
        match self {
            Self::Sqlite(transaction) => {
                let query =
                    sqlx::query_as_with(AssertSqlSafe(sql), arguments::<sqlx::Sqlite>(values)?);
                Ok(query.persistent(is_kept).fetch_all(&mut **transaction).await?)
            }
            Self::Postgres(transaction) => {
                let query =
                    sqlx::query_as_with(AssertSqlSafe(sql), arguments::<sqlx::Postgres>(values)?);
                in_time(query.persistent(is_kept).fetch_all(&mut **transaction)).await
            }
        }
    }
}

fn arguments<D: sqlx::Database>(values: Vec<Value>) -> sqlx::Result<D::Arguments>
where
    i64: for<'a> Encode<'a, D> + Type<D>,
    f64: for<'a> Encode<'a, D> + Type<D>,
    String: for<'a> Encode<'a, D> + Type<D>,
    Vec<u8>: for<'a> Encode<'a, D> + Type<D>,
{
    let mut arguments = D::Arguments::default();
    for value in values {
        let added = match value {
            Value::Integer(number) => arguments.add(number),
            Value::Real(number) => arguments.add(number),
            Value::Text(text) => arguments.add(text),
            Value::Bytes(bytes) => arguments.add(bytes),
        };
        added.map_err(sqlx::Error::Encode)?;
    }
    Ok(arguments)
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Real(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&[u8]> for Value {
    fn from(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}
