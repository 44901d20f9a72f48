//! A pool whose connections are all set up alike, and all lead to a primary.

use std::time::Duration;

use noughts_base::LogThrottle;
use sqlx::{
    AssertSqlSafe, Executor, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::time::timeout;

use super::{explain::READ_ONLY, primary::is_writable};

/// Shorter than one service waits for another, so that the nearer failure is the one reported.
pub(super) const TIMEOUT: Duration = Duration::from_secs(4);
/// A connection that has been idle for longer is checked before it is used.
pub(super) const TRUSTED_IDLE_TIME: Duration = Duration::from_millis(250);
const CHECK_TIMEOUT: Duration = Duration::from_secs(1);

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

/// A commit that waits for a standby keeps its process on the server, even once we have hung up.
/// Cancelling it would show players a move that a failover could still lose. So no more writers
/// connect until it is through.
const STUCK_COMMITS: &str = "SELECT 1 FROM pg_stat_activity
    WHERE wait_event = 'SyncRep' AND usename = current_user AND query_start < now() - interval '2s'";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Reader,
    Writer,
}

pub(super) fn pool(options: PgConnectOptions, schema: String, role: Role) -> PgPool {
    PgPoolOptions::new()
        .max_connections(if role == Role::Reader { 6 } else { 4 })
        .acquire_timeout(TIMEOUT / 2)
        .after_connect(move |connection, _| Box::pin(prepare(connection, schema.clone(), role)))
        .test_before_acquire(false)
        .before_acquire(|connection, pooled| {
            Box::pin(async move {
                Ok(pooled.idle_for < TRUSTED_IDLE_TIME || leads_to_a_primary(connection).await?)
            })
        })
        // The pool's own test waits without limit, and would hold the connection's slot meanwhile.
        .after_release(|connection, _| Box::pin(leads_to_a_primary(connection)))
        .connect_lazy_with(options)
}

async fn prepare(connection: &mut PgConnection, schema: String, role: Role) -> sqlx::Result<()> {
    let settings = format!("SET search_path = {schema}; {SESSION_SETTINGS}");
    connection.execute(AssertSqlSafe(settings)).await?;
    if !is_writable(connection).await? {
        Err(refusal(READ_ONLY))
    } else if role == Role::Writer && connection.fetch_optional(STUCK_COMMITS).await?.is_some() {
        Err(refusal("its commits wait for a synchronous standby; start that, or name another"))
    } else {
        Ok(())
    }
}

/// A former primary may stay up after a failover, and what it would read is stale.
async fn leads_to_a_primary(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let answer = timeout(CHECK_TIMEOUT, is_writable(connection)).await;
    answer.map_err(|elapsed| sqlx::Error::Io(elapsed.into()))?
}

/// Logs the cause now and then: the pool hides it behind its own timeout, and tries many times a second.
fn refusal(cause: &'static str) -> sqlx::Error {
    static THROTTLE: LogThrottle = LogThrottle::every(Duration::from_secs(10));
    if THROTTLE.allows() {
        tracing::warn!("PostgreSQL cannot be used: {cause}");
    }
    sqlx::Error::Protocol(cause.into())
}
