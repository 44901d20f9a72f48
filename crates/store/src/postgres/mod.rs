//! One service's schema in a PostgreSQL database that its replicas share.

mod authority;
mod start;
mod tunnel;
mod url;

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use sqlx::{
    AssertSqlSafe, Connection as _, Executor, PgConnection, PgPool, PgTransaction,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::time::timeout;

pub(crate) use self::start::{UNFINISHED_COPY, begin, connect, has_an_unfinished_copy, migrate};
use self::tunnel::Endpoint;
pub use self::url::PostgresUrl;
use crate::{
    OpenError, Rows, Schema, Statement, StoreError, connection::Connection, error::Result,
};

const READERS: u32 = 6;
const WRITERS: u32 = 4;
/// Shorter than one service waits for another, so that the nearer failure is the one reported.
const TIMEOUT: Duration = Duration::from_secs(4);
/// A connection that has been idle for longer is tested before it is used.
const PING_AFTER_IDLE: Duration = Duration::from_millis(250);

const SESSION_SETTINGS: &str = "
    -- A replica that freezes inside a transaction must not keep its locks.
    SET idle_in_transaction_session_timeout = '2s';
    SET statement_timeout = '3s';
    -- The SQL counts on each statement seeing the latest commits.
    SET default_transaction_isolation = 'read committed';
    -- Every statement is a look-up by key. Planned once, while the tables are small, it must still
    -- use the index when they are large.
    SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    -- A generic plan cannot see how small a LIMIT is, and would spend 15 ms on starting workers.
    SET max_parallel_workers_per_gather = 0;
    SET jit = off;
    -- Only `off` would acknowledge a commit that a crash can lose; a stricter setting stays.
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';";

/// Two pools, so that a flood of reads cannot hold up the commits.
pub(crate) struct Postgres {
    readers: PgPool,
    writers: PgPool,
    /// The last write's connection and time. Returning it to the pool would cost two round trips.
    cached_writer: Mutex<Option<(PoolConnection<sqlx::Postgres>, Instant)>>,
    _endpoint: Endpoint,
}

impl Postgres {
    pub(crate) async fn open(url: &PostgresUrl, schema: &Schema) -> Result<Self, OpenError> {
        let endpoint = start::migrate_when_up(url, schema).await?;
        let pool = |size| pool((*endpoint.options).clone(), schema.postgres_name(), size);
        let (readers, writers) = (pool(READERS), pool(WRITERS));
        Ok(Self { readers, writers, cached_writer: Mutex::default(), _endpoint: endpoint })
    }

    pub(crate) async fn begin(&self) -> Result<PgTransaction<'static>> {
        // A cached connection that nobody has come back for must not take up a place in the pool.
        self.cached_writer.lock().take_if(|(_, used)| used.elapsed() >= PING_AFTER_IDLE);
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
            let cached = cached.filter(|(_, used)| used.elapsed() < PING_AFTER_IDLE);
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

fn pool(options: PgConnectOptions, schema: String, size: u32) -> PgPool {
    PgPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(TIMEOUT / 2)
        .after_connect(move |connection, _| Box::pin(prepare(connection, schema.clone())))
        .test_before_acquire(false)
        .before_acquire(|connection, pooled| {
            Box::pin(async move {
                if pooled.idle_for < PING_AFTER_IDLE { Ok(true) } else { ping(connection).await }
            })
        })
        // The pool's own test waits without limit, and would hold the connection's slot meanwhile.
        .after_release(|connection, _| Box::pin(ping(connection)))
        .connect_lazy_with(options)
}

async fn prepare(connection: &mut PgConnection, schema: String) -> sqlx::Result<()> {
    let settings = format!("SET search_path = {schema}; {SESSION_SETTINGS}");
    connection.execute(AssertSqlSafe(settings)).await?;
    // After a failover the name may still lead to the old primary, whose reads could be stale.
    let is_standby = sqlx::query_scalar("SELECT pg_is_in_recovery()").fetch_one(connection).await?;
    // The pool hides the cause behind its own timeout, and tries many times a second.
    static WAS_STANDBY: AtomicBool = AtomicBool::new(false);
    if !WAS_STANDBY.swap(is_standby, Relaxed) && is_standby {
        tracing::warn!("PostgreSQL cannot be used: {}", start::STANDBY);
    }
    if is_standby { Err(sqlx::Error::Protocol(start::STANDBY.into())) } else { Ok(()) }
}

async fn ping(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let answer = timeout(Duration::from_secs(1), connection.ping()).await;
    answer.map_err(|elapsed| sqlx::Error::Io(elapsed.into()))?.map(|()| true)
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
