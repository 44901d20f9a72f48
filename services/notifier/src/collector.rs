//! Takes notices from rooms as they fall due.

use std::{sync::Arc, time::Duration};

use noughts_proto::internal::v1::{notice_service_client::NoticeServiceClient, *};
use noughts_service::Link;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};
use tonic::Status;

use crate::store::Store;

const LONGEST_SILENCE: Duration = Duration::from_secs(25);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) struct Collector {
    pub store: Arc<Store>,
    pub rooms: Link,
    pub has_webhook: bool,
    pub arrivals: Arc<Notify>,
}

impl Collector {
    /// Runs until it is dropped. Whatever fails, rooms still has the notices.
    pub(crate) async fn run(self) {
        loop {
            if let Err(status) = self.follow().await {
                tracing::debug!("notices are not being collected: {}", status.message());
            }
            sleep(PAUSE_AFTER_FAILURE).await;
        }
    }

    async fn follow(&self) -> Result<(), Status> {
        let mut rooms = NoticeServiceClient::new(self.rooms.for_streams());
        let mut stream = rooms.watch_notices(WatchNoticesRequest {}).await?.into_inner();
        while let Some(news) =
            timeout(LONGEST_SILENCE, stream.message()).await.unwrap_or(Ok(None))?
        {
            while news.some_are_due && self.collect().await? {}
        }
        Ok(())
    }

    /// False if nothing was due.
    async fn collect(&self) -> Result<bool, Status> {
        let mut rooms = NoticeServiceClient::new(self.rooms.clone());
        let LeaseNoticesResponse { notices, receipts } =
            rooms.lease_notices(LeaseNoticesRequest {}).await?.into_inner();
        if receipts.is_empty() {
            return Ok(false);
        }
        self.store.add_deliveries(&notices, self.has_webhook).await?;
        self.arrivals.notify_one();
        rooms.acknowledge_notices(AcknowledgeNoticesRequest { receipts }).await?;
        Ok(true)
    }
}
