//! Removes the copies of deleted rows that `secure_delete` leaves: old pages in the write-ahead log, and
//! now and then a stale copy in the unused middle of a page that SQLite has rebalanced.

use std::time::{Duration, Instant};

use sqlx::{AssertSqlSafe, Executor, SqliteConnection};
use tokio::time::sleep;

use super::{BUSY_TIMEOUT, Sqlite};

/// Deletions within this time share one scrub.
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
/// A scrub holds up writes, so it may take only about a hundredth of the time.
const PAUSE_FOR_EACH_SCRUB: u32 = 100;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How long writes may wait while a scrub waits for readers. A backup reads for much longer.
const WAIT_FOR_READERS: Duration = Duration::from_millis(50);
/// Only rewriting the whole file clears its pages, and a larger one would hold up moves noticeably.
const LARGEST_REWRITTEN_BYTES: i64 = 16 << 20;

impl Sqlite {
    pub(crate) fn request_scrub(&self) {
        self.scrub_requests.notify_one();
    }

    pub(crate) async fn scrub_forever(&self) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            self.scrub_requests.notified().await;
            sleep(pause).await;
            let (mut writer, start) = (self.writer().await, Instant::now());
            if !scrub(&mut writer).await.unwrap_or(false) {
                self.request_scrub();
            }
            pause = (PAUSE_FOR_EACH_SCRUB * start.elapsed()).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
    }
}

/// False if a reader was in the way.
async fn scrub(writer: &mut SqliteConnection) -> sqlx::Result<bool> {
    // First, so that tries during a backup do not each add a copy of the file to the log.
    if !empty_the_log(writer).await? {
        return Ok(false);
    }
    let size = sqlx::query_scalar(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    );
    let size: i64 = size.fetch_one(&mut *writer).await?;
    if size > LARGEST_REWRITTEN_BYTES {
        return Ok(true);
    }
    // In memory, since a container may have no folder for temporary files.
    let rewritten = writer.execute("PRAGMA temp_store = MEMORY; VACUUM").await;
    // Even after a failure, since on a full disk the log has taken the last of the space.
    let is_empty = empty_the_log(writer).await?;
    rewritten.map(|_| is_empty)
}

/// Folds the write-ahead log into the database. False if a reader was in the way.
pub(super) async fn empty_the_log(writer: &mut SqliteConnection) -> sqlx::Result<bool> {
    let wait_for = |timeout: Duration| {
        sqlx::query(AssertSqlSafe(format!("PRAGMA busy_timeout = {}", timeout.as_millis())))
    };
    wait_for(WAIT_FOR_READERS).execute(&mut *writer).await?;
    let checkpoint = sqlx::query_scalar::<_, bool>("PRAGMA wal_checkpoint(TRUNCATE)");
    let was_busy = checkpoint.fetch_one(&mut *writer).await;
    wait_for(BUSY_TIMEOUT).execute(writer).await?;
    Ok(!was_busy?)
}
