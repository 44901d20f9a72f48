//! Several statements that are stored together or not at all.

use futures_util::future::BoxFuture;
use sqlx::{PgTransaction, SqliteConnection};
use tokio::sync::OwnedMutexGuard;

use crate::{
    Rows, Statement, StoreError,
    connection::Connection,
    error::Result,
    postgres::{Postgres, with_db_timeout},
    row,
    sqlite::Sqlite,
};

/// Rolls back if it is dropped before its [`commit`](Self::commit), as when a caller hangs up.
pub struct Transaction(Open);

enum Open {
    Sqlite(SqliteTransaction),
    Postgres(PgTransaction<'static>),
}

/// Owns SQLite's one writer until the commit. sqlx's own transaction could only borrow it.
struct SqliteTransaction(Option<OwnedMutexGuard<SqliteConnection>>);

impl Transaction {
    /// SQLite has one writer, so it needs no named locks.
    pub(crate) async fn on_sqlite(sqlite: &Sqlite) -> Result<Self> {
        let mut transaction = Self(Open::Sqlite(SqliteTransaction(Some(sqlite.writer().await))));
        // A transaction that read first and asked for the write lock later could fail at once,
        // whatever the busy timeout.
        transaction.run(Statement::new("BEGIN IMMEDIATE", Vec::new())).await?;
        Ok(transaction)
    }

    pub(crate) async fn on_postgres(postgres: &Postgres, locks: &[&str]) -> Result<Self> {
        let begun = postgres.begin().await.inspect_err(StoreError::log)?;
        let mut transaction = Self(Open::Postgres(begun));
        // Locks are taken in one order, so that two transactions cannot deadlock. The prefix keeps
        // the names apart from those of other programs on the same database.
        let lock = "SELECT pg_advisory_xact_lock(key) FROM (
            SELECT DISTINCT hashtextextended('noughts ' || name, 0) AS key FROM unnest($1::text[]) AS name
            ORDER BY key
        ) AS keys";
        transaction.run(Statement::with_arrays(lock, locks.iter().map(|name| row![name]))).await?;
        Ok(transaction)
    }

    pub fn run(&mut self, statement: Statement) -> BoxFuture<'_, Result<Rows>> {
        Box::pin(async move {
            let rows = match &mut self.0 {
                Open::Sqlite(SqliteTransaction(writer)) => {
                    let writer = writer.as_mut().expect("only the commit takes the writer");
                    Connection::Sqlite(writer).run(statement).await.map_err(StoreError::from)
                }
                Open::Postgres(open) => {
                    with_db_timeout(Connection::Postgres(open).run(statement)).await
                }
            };
            rows.inspect_err(StoreError::log)
        })
    }

    pub fn commit(mut self) -> BoxFuture<'static, Result<()>> {
        Box::pin(async move {
            if let Open::Postgres(open) = self.0 {
                return with_db_timeout(open.commit()).await.inspect_err(StoreError::log);
            }
            self.run(Statement::new("COMMIT", Vec::new())).await?;
            if let Open::Sqlite(SqliteTransaction(writer)) = &mut self.0 {
                writer.take();
            }
            Ok(())
        })
    }
}

impl Drop for SqliteTransaction {
    fn drop(&mut self) {
        if let Some(mut writer) = self.0.take() {
            // The task holds the writer, so nothing else is written first. The rollback fails only
            // if SQLite has ended the transaction already.
            tokio::spawn(async move { drop(sqlx::query("ROLLBACK").execute(&mut *writer).await) });
        }
    }
}
