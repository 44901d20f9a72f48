//! Follows another service's stream of work, through its outages.

use std::time::Duration;

use tokio::time::{sleep, timeout};
use tonic::{Status, Streaming};

use crate::Reply;

/// Longer than the 15 seconds between a live stream's heartbeats.
const IDLE_TIMEOUT: Duration = Duration::from_secs(25);
const RETRY_DELAY: Duration = Duration::from_secs(1);

/// Runs until it is dropped. After any failure it opens the stream again, so the sender must keep
/// the work until it is acknowledged.
pub async fn follow<T, Opened, Handled>(
    work: &str,
    open: impl Fn() -> Opened,
    handle: impl Fn(T) -> Handled,
) where
    Opened: Future<Output = Reply<Streaming<T>>>,
    Handled: Future<Output = Result<(), Status>>,
{
    loop {
        let following = async {
            let mut stream = open().await?.into_inner();
            while let Some(item) =
                timeout(IDLE_TIMEOUT, stream.message()).await.unwrap_or(Ok(None))?
            {
                handle(item).await?;
            }
            Ok::<_, Status>(())
        };
        if let Err(status) = following.await {
            tracing::debug!("{work} are not being taken: {}", status.message());
        }
        sleep(RETRY_DELAY).await;
    }
}
