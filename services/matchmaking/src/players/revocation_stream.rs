//! Sends a gateway the list of [`revocations`](super::revocations), and then each change to it.

use std::time::Duration;

use futures_util::stream;
use noughts_base::Time;
use noughts_proto::internal::v1::{Revocation, WatchRevocationsResponse};
use noughts_service::storage::Result;
use noughts_store::sql;
use tokio::{
    sync::watch,
    time::{Instant, timeout},
};
use tonic::codegen::BoxStream;

use super::store::PlayerStore;

const PAGE_SIZE: usize = 5000;
/// How soon a change by another replica is sent.
const POLL_INTERVAL: Duration = Duration::from_millis(400);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);
const STREAM_LIFETIME: Duration = Duration::from_hours(1);

impl PlayerStore {
    pub(crate) fn watch_revocations(&self) -> BoxStream<WatchRevocationsResponse> {
        let watcher = Watcher {
            store: self.clone(),
            revoked: self.revoked.subscribe(),
            end: Instant::now() + STREAM_LIFETIME,
            last_number: None,
            has_sent_list: false,
        };
        Box::pin(stream::try_unfold(watcher, async |mut watcher| {
            Ok(watcher.next().await?.map(|message| (message, watcher)))
        }))
    }
}

/// One gateway's stream.
struct Watcher {
    store: PlayerStore,
    revoked: watch::Receiver<()>,
    end: Instant,
    /// `None` before the first message.
    last_number: Option<i64>,
    has_sent_list: bool,
}

impl Watcher {
    async fn next(&mut self) -> Result<Option<WatchRevocationsResponse>> {
        let heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
        while Instant::now() < self.end {
            let (starts_list, revocations) = (self.last_number.is_none(), self.read().await?);
            let ends_list = !self.has_sent_list && revocations.len() < PAGE_SIZE;
            self.has_sent_list |= ends_list;
            if ends_list || !revocations.is_empty() || Instant::now() >= heartbeat {
                return Ok(Some(WatchRevocationsResponse { revocations, starts_list, ends_list }));
            }
            let _ = timeout(POLL_INTERVAL, self.revoked.changed()).await;
        }
        Ok(None)
    }

    async fn read(&mut self) -> Result<Vec<Revocation>> {
        let last_number = self.last_number.get_or_insert(0);
        let select = "SELECT number, player_id, generation, suspended_until FROM revocations
            WHERE number > $1 ORDER BY number LIMIT $2";
        let rows = self.store.database.read(sql!(select, *last_number, PAGE_SIZE as i64)).await?;
        let revocation = |(number, player_id, generation, until): (_, _, i64, Time)| {
            *last_number = number;
            Revocation { player_id, generation: generation as u32, suspended_until: until.0 }
        };
        Ok(rows.all()?.into_iter().map(revocation).collect())
    }
}
