//! One service's schema in a PostgreSQL database that its replicas share.

mod authority;
mod explain;
mod pool;
mod primary;
mod start;
mod tunnel;
mod url;

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sqlx::{Connection as _, PgPool, PgTransaction, pool::PoolConnection};
use tokio::time::{sleep, timeout};

pub use self::url::PostgresUrl;
use self::{
    pool::{Role, TIMEOUT, TRUSTED_IDLE_TIME, pool},
    tunnel::Endpoint,
};
pub(crate) use self::{
    primary::connect,
    start::{UNFINISHED_COPY, begin, has_an_unfinished_copy, inspect, migrate, peek},
};
use crate::{
    OpenError, Rows, Schema, Statement, StoreError, connection::Connection, error::Result,
};

/// How often the primary is checked when there are other hosts, and how long it has to answer.
const PRIMARY_CHECK_TIME: Duration = Duration::from_millis(500);

/// Two pools, so that a flood of reads cannot hold up the commits.
pub(crate) struct Postgres {
    readers: PgPool,
    writers: PgPool,
    /// The last write's connection and time. Returning it to the pool would cost two round trips.
    cached_writer: Mutex<Option<(PoolConnection<sqlx::Postgres>, Instant)>>,
    url: PostgresUrl,
    service: &'static str,
    endpoint: Mutex<Endpoint>,
}

impl Postgres {
    pub(crate) async fn open(url: &PostgresUrl, schema: &Schema) -> Result<Self, OpenError> {
        let endpoint = start::migrate_when_up(url, schema).await?;
        let pool = |role| pool((*endpoint.options).clone(), schema.postgres_name(), role);
        let (readers, writers) = (pool(Role::Reader), pool(Role::Writer));
        let (url, service, endpoint) = (url.clone(), schema.service, endpoint.into());
        Ok(Self { readers, writers, cached_writer: Mutex::default(), url, service, endpoint })
    }

    /// Turns new connections to another of the URL's hosts once that is the primary. With one host
    /// this returns at once: the pools drop a former primary's connections, and look its name up anew.
    pub(crate) async fn follow_the_primary(&self) {
        while self.url.0.len() > 1 {
            sleep(PRIMARY_CHECK_TIME).await;
            // The pool hands out only connections to a server that takes writes.
            if matches!(timeout(PRIMARY_CHECK_TIME, self.readers.acquire()).await, Ok(Ok(_))) {
                continue;
            }
            let Ok(Ok((endpoint, connection))) =
                timeout(TIMEOUT, connect(&self.url, self.service)).await
            else {
                continue;
            };
            for pool in [&self.readers, &self.writers] {
                pool.set_connect_options((*endpoint.options).clone());
            }
            *self.endpoint.lock() = endpoint;
            let _ = timeout(PRIMARY_CHECK_TIME, connection.close()).await;
        }
    }

    pub(crate) async fn begin(&self) -> Result<PgTransaction<'static>> {
        // A cached connection that nobody has come back for must not take up a place in the pool.
        self.cached_writer.lock().take_if(|(_, used)| used.elapsed() >= TRUSTED_IDLE_TIME);
        with_db_timeout(self.writers.begin()).await
    }

    pub(crate) async fn read(&self, statement: Statement) -> Result<Rows> {
        with_db_timeout(async {
            let mut reader = self.readers.acquire().await?;
            Connection::Postgres(&mut reader).run(statement).await
        })
        .await
    }

    pub(crate) async fn write(&self, statement: Statement) -> Result<Rows> {
        with_db_timeout(async {
            let cached = self.cached_writer.lock().take();
            let cached = cached.filter(|(_, used)| used.elapsed() < TRUSTED_IDLE_TIME);
            let mut writer = match cached {
                Some((writer, _)) => writer,
                None => self.writers.acquire().await?,
            };
            let rows = Connection::Postgres(&mut writer).run(statement).await?;
            *self.cached_writer.lock() = Some((writer, Instant::now()));
            Ok(rows)
        })
        .await
    }

    /// Closes the connections cleanly, but does not wait long for a server that is down.
    pub(crate) async fn close(&self) {
        self.cached_writer.lock().take();
        let closing = async { tokio::join!(self.readers.close(), self.writers.close()) };
        let _ = timeout(Duration::from_secs(1), closing).await;
    }
}

/// Gives up on a server that is frozen or cut off, which TCP would wait many minutes for.
pub(crate) fn with_db_timeout<T>(
    work: impl Future<Output = sqlx::Result<T>>,
) -> impl Future<Output = Result<T>> {
    // sqlx's futures are kilobytes long, and each `async fn` that is passed one doubles that.
    let work = Box::pin(work);
    async { timeout(TIMEOUT, work).await.map_err(|_| StoreError::Timeout)?.map_err(Into::into) }
}

#[cfg(test)]
mod tests {
    use futures_util::future::try_join_all;
    use noughts_test_servers::{fresh_database, psql};

    use super::*;

    const FIRST: &str = "CREATE TABLE notes (text TEXT NOT NULL)";
    const SECOND: &str = "ALTER TABLE notes ADD COLUMN author TEXT";

    async fn open(url: &str, postgres: &'static [&'static str]) -> Result<Postgres, OpenError> {
        let schema = Schema { service: "test", written_at_start: &[], sqlite: &[], postgres };
        Postgres::open(&url.parse().unwrap(), &schema).await
    }

    #[tokio::test]
    async fn replicas_migrate_together_and_an_earlier_release_is_then_refused() {
        let url = fresh_database();
        open(&url, &[FIRST]).await.unwrap();
        psql(&url, "INSERT INTO noughts_test.notes VALUES ('kept')");
        try_join_all((0..8).map(|_| open(&url, &[FIRST, SECOND]))).await.unwrap();
        assert_eq!(psql(&url, "SELECT text, author FROM noughts_test.notes"), "kept|");
        assert!(matches!(open(&url, &[FIRST]).await, Err(OpenError::LaterRelease(_))));
    }

    #[tokio::test]
    async fn a_migration_that_waits_for_a_dump_lets_others_past_and_is_tried_again() {
        let url = fresh_database();
        let earlier = open(&url, &[FIRST]).await.unwrap();
        let mut dump = sqlx::PgConnection::connect(&url).await.unwrap();
        sqlx::raw_sql("BEGIN; SELECT FROM noughts_test.notes").execute(&mut dump).await.unwrap();
        let meanwhile = async {
            let waiting =
                "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'notes'::regclass";
            while earlier.read(crate::sql!(waiting)).await.unwrap().is_empty() {}
            earlier.write(crate::sql!("INSERT INTO notes VALUES ('let past')")).await.unwrap();
            dump.close().await.unwrap();
        };
        tokio::join!(open(&url, &[FIRST, SECOND]), meanwhile).0.unwrap();
        assert_eq!(psql(&url, "SELECT text, author FROM noughts_test.notes"), "let past|");
    }

    #[tokio::test]
    async fn commits_wait_for_the_disk_whatever_the_default() {
        for (default, used) in [("off", "on"), ("remote_apply", "remote_apply")] {
            let url = format!("{}?options=-c%20synchronous_commit%3D{default}", fresh_database());
            let database = open(&url, &[FIRST]).await.unwrap();
            let setting = sqlx::query_scalar::<_, String>("SHOW synchronous_commit");
            assert_eq!(setting.fetch_one(&database.writers).await.unwrap(), used);
        }
    }

    #[tokio::test]
    async fn no_statement_starts_parallel_workers() {
        const EXPLAIN: &str = "EXPLAIN SELECT count(*) FROM pg_attribute WHERE attrelid > 0";
        let free = ["parallel_setup_cost", "parallel_tuple_cost", "min_parallel_index_scan_size"];
        let options = free.map(|setting| format!("-c%20{setting}%3D0")).join("%20");
        let url = format!("{}?options={options}", fresh_database());
        assert!(psql(&url, EXPLAIN).contains("Gather"));
        let database = open(&url, &[FIRST]).await.unwrap();
        let plan = sqlx::query_scalar::<_, String>(EXPLAIN).fetch_all(&database.readers);
        assert!(!plan.await.unwrap().concat().contains("Gather"));
    }

    #[tokio::test]
    async fn a_stalled_transaction_loses_its_locks() {
        let database = open(&fresh_database(), &[FIRST]).await.unwrap();
        let lock = || sqlx::query("SELECT pg_advisory_xact_lock(1)");
        let mut stalled = database.writers.begin().await.unwrap();
        lock().execute(&mut *stalled).await.unwrap();
        let mut other = database.writers.begin().await.unwrap();
        sqlx::query("SET LOCAL statement_timeout = '100s'").execute(&mut *other).await.unwrap();
        lock().execute(&mut *other).await.unwrap();
        assert!(stalled.commit().await.is_err());
    }
}
