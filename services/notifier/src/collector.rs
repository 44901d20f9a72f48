//! Takes notices from rooms as they fall due.

use std::sync::Arc;

use noughts_proto::internal::v1::{notice_service_client::NoticeServiceClient, *};
use noughts_service::{Link, follow};
use tokio::sync::Notify;
use tonic::Status;

use crate::store::Store;

pub(crate) struct Collector {
    pub store: Store,
    pub rooms: Link,
    pub has_webhook: bool,
    pub arrivals: Arc<Notify>,
}

impl Collector {
    /// Runs until it is dropped. Whatever fails, rooms still has the notices.
    pub(crate) async fn run(self) {
        let open = || async {
            let mut rooms = NoticeServiceClient::new(self.rooms.for_streams());
            rooms.watch_notices(WatchNoticesRequest {}).await
        };
        follow("notices", open, |news| self.collect_if(news.some_are_due)).await;
    }

    async fn collect_if(&self, some_are_due: bool) -> Result<(), Status> {
        while some_are_due && self.collect().await? {}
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
