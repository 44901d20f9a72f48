use std::time::Duration;

use futures_util::stream;
use noughts_base::observe::TraceParent;
use noughts_proto::internal::v1::{outbox_service_server::OutboxService, *};
use tokio::time::{Instant, sleep};
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::{Api, Reply, messages};
use crate::{room::Room, store::Store, write};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
const MAX_RESULTS_PER_MESSAGE: u32 = 500;
/// Results that are not acknowledged within this time are sent again.
const RESEND_AFTER: Duration = Duration::from_secs(1);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);

#[tonic::async_trait]
impl OutboxService for Api {
    type WatchResultsStream = BoxStream<WatchResultsResponse>;

    async fn watch_results(
        &self,
        _: Request<WatchResultsRequest>,
    ) -> Reply<Self::WatchResultsStream> {
        let start = (self.rooms.store.clone(), Vec::new());
        Ok(Response::new(Box::pin(stream::try_unfold(start, |(store, sent)| async move {
            let results = next_results(&store, &sent).await?;
            Ok(Some((WatchResultsResponse { results: results.clone() }, (store, results))))
        }))))
    }

    async fn acknowledge_results(
        &self,
        request: Request<AcknowledgeResultsRequest>,
    ) -> Reply<AcknowledgeResultsResponse> {
        let ids = request.get_ref().room_ids.iter().map(|id| id.parse());
        self.rooms.store.delete_results(&ids.collect::<Result<Vec<_>, _>>()?).await?;
        Ok(Response::new(AcknowledgeResultsResponse {}))
    }
}

/// Waits until there is something to send, other than what has just been `sent`.
async fn next_results(store: &Store, sent: &[RatedResult]) -> Result<Vec<RatedResult>, Status> {
    let start = Instant::now();
    loop {
        sleep(POLL_INTERVAL).await;
        let readable = store.oldest_results(MAX_RESULTS_PER_MESSAGE).await?.into_iter();
        let results = Vec::from_iter(readable.filter_map(|(room, result)| show(&room, result)));
        let pause = match &results[..] {
            [] => HEARTBEAT_INTERVAL,
            same if same == sent => RESEND_AFTER,
            _ => Duration::ZERO,
        };
        if start.elapsed() >= pause {
            return Ok(results);
        }
    }
}

fn show(room: &Room, result: write::RatedResult) -> Option<RatedResult> {
    let mut players = room.players().map(|player| player.to_string());
    Some(RatedResult {
        room_id: room.id.to_string(),
        rules: Some(room.terms.into()),
        x_player_id: players.next()?,
        o_player_id: players.next()?,
        winner: messages::mark(result.winner),
        trace_parent: result.trace_parent.map(TraceParent::to_bytes).unwrap_or_default(),
    })
}
