//! Follows another service's stream of work, through its outages.

use std::time::Duration;

use tokio::time::{sleep, timeout};
use tonic::{Status, Streaming};

use crate::Reply;

/// A stream that is alive says something every 15 seconds.
const LONGEST_SILENCE: Duration = Duration::from_secs(25);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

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
            while let Some(news) =
                timeout(LONGEST_SILENCE, stream.message()).await.unwrap_or(Ok(None))?
            {
                handle(news).await?;
            }
            Ok::<_, Status>(())
        };
        if let Err(status) = following.await {
            tracing::debug!("{work} are not being taken: {}", status.message());
        }
        sleep(PAUSE_AFTER_FAILURE).await;
    }
}
