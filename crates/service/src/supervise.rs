//! Background tasks that the process cannot do without.

use std::{panic::AssertUnwindSafe, process};

use futures_util::FutureExt;

/// Runs a task, and ends the process if it panics. Without its committer or scheduler a server
/// would look ready and do nothing, whereas a restart loses nothing that was acknowledged.
pub async fn supervised<T>(name: &'static str, task: impl Future<Output = T>) -> T {
    AssertUnwindSafe(task).catch_unwind().await.unwrap_or_else(|_| {
        tracing::error!("the {name} has failed, so this process exits; start it again");
        process::exit(1)
    })
}
