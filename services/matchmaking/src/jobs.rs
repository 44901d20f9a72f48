//! Runs background jobs, such as those that carry a rename or a deletion to the other services.

use std::time::Duration;

use noughts_base::Time;
use noughts_service::storage::Result;
use noughts_store::{Database, FromRow, sql};
use tokio::time::sleep;

/// A call that found the player just before their rename or deletion can still seat them as they
/// were. So a job runs at once, and again after this long, when no such call can be left.
pub(crate) const SECOND_PASS_AFTER: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_secs(1);
const BATCH_SIZE: i64 = 100;

/// A table with a row for each job, which has a `player_id` and a `due_time`. Make one with [`job_table`].
pub(crate) struct JobTable {
    pub lock: &'static str,
    pub any_due: &'static str,
    pub lease: &'static str,
}

macro_rules! job_table {
    ($table:literal, lock = $lock:expr, returning = $columns:literal) => {
        $crate::jobs::JobTable {
            lock: $lock,
            any_due: concat!("SELECT 1 FROM ", $table, " WHERE due_time <= $1 LIMIT 1"),
            lease: concat!(
                "UPDATE ",
                $table,
                " SET due_time = $2 WHERE player_id IN (SELECT player_id FROM ",
                $table,
                " WHERE due_time <= $1 ORDER BY due_time LIMIT $3) RETURNING ",
                $columns
            ),
        }
    };
}
pub(crate) use job_table;

impl JobTable {
    /// Takes a batch of due jobs. Each is due again at its second pass, unless it is deleted first.
    pub(crate) async fn lease<T: FromRow>(&self, database: &Database, now: Time) -> Result<Vec<T>> {
        // A read comes first, so that an idle server writes nothing.
        if database.read(sql!(self.any_due, now)).await?.is_empty() {
            return Ok(Vec::new());
        }
        let mut transaction = database.transaction(&[self.lock]).await?;
        let lease = sql!(self.lease, now, now + SECOND_PASS_AFTER, BATCH_SIZE);
        let leased = transaction.run(lease).await?.all()?;
        transaction.commit().await?;
        Ok(leased)
    }
}

/// Runs a step until it is dropped. Pauses whenever the step fails or finds nothing to do.
pub(crate) async fn repeat<F: Future<Output = Result<bool, E>>, E>(step: impl Fn() -> F) {
    loop {
        if !step().await.unwrap_or(false) {
            sleep(POLL_INTERVAL).await;
        }
    }
}
