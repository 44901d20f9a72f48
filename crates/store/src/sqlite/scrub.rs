//! Removes the copies of deleted rows that `secure_delete` leaves: old pages in the write-ahead
//! log, and now and then a stale copy in the unused middle of a page that SQLite has rebalanced.

use std::time::{Duration, Instant};

use sqlx::{AssertSqlSafe, Executor, SqliteConnection};
use tokio::{
    sync::{Mutex, Notify},
    time::sleep,
};

/// How long a connection waits for a lock, except during a scrub.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// Deletions within this time share one scrub.
const MIN_PAUSE: Duration = Duration::from_secs(5);
/// A scrub holds up writes, so it may take only about a hundredth of the time.
const PAUSE_TO_SCRUB_RATIO: u32 = 100;
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// How long writes may wait while a scrub waits for readers. A backup reads for much longer.
const READER_TIMEOUT: Duration = Duration::from_millis(50);
/// Only rewriting the whole file clears its pages, and a larger file would delay moves noticeably.
const MAX_REWRITTEN_BYTES: i64 = 16 << 20;

pub(super) async fn run(writer: &Mutex<SqliteConnection>, requests: &Notify) {
    let mut pause = MIN_PAUSE;
    loop {
        requests.notified().await;
        sleep(pause).await;
        let (mut writer, start) = (writer.lock().await, Instant::now());
        if !scrub(&mut writer).await.unwrap_or(false) {
            requests.notify_one();
        }
        pause = (PAUSE_TO_SCRUB_RATIO * start.elapsed()).clamp(MIN_PAUSE, MAX_PAUSE);
    }
}

/// False if a reader was in the way.
async fn scrub(writer: &mut SqliteConnection) -> sqlx::Result<bool> {
    // Truncate first, so that retries during a backup do not each copy the file into the log.
    if !truncate_log(writer).await? {
        return Ok(false);
    }
    let select = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    let size: i64 = sqlx::query_scalar(select).fetch_one(&mut *writer).await?;
    if size > MAX_REWRITTEN_BYTES {
        return Ok(true);
    }
    // In memory, since a container may have no folder for temporary files.
    let rewritten = writer.execute("PRAGMA temp_store = MEMORY; VACUUM").await;
    // Truncate even after a failure, since on a full disk the log has taken the last of the space.
    let is_empty = truncate_log(writer).await?;
    rewritten.map(|_| is_empty)
}

/// Folds the write-ahead log into the database. False if a reader was in the way.
pub(super) async fn truncate_log(writer: &mut SqliteConnection) -> sqlx::Result<bool> {
    let wait_for = |timeout: Duration| {
        sqlx::query(AssertSqlSafe(format!("PRAGMA busy_timeout = {}", timeout.as_millis())))
    };
    wait_for(READER_TIMEOUT).execute(&mut *writer).await?;
    let checkpoint = sqlx::query_scalar::<_, bool>("PRAGMA wal_checkpoint(TRUNCATE)");
    let was_busy = checkpoint.fetch_one(&mut *writer).await;
    wait_for(BUSY_TIMEOUT).execute(writer).await?;
    Ok(!was_busy?)
}
