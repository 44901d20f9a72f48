use std::time::Duration;

use futures_util::stream;
use noughts_proto::internal::v1::{outbox_service_server::OutboxService, *};
use noughts_service::observe::Cause;
use tokio::time::{Instant, sleep};
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::{Api, Reply, messages};
use crate::{record, room::Room, store::Store};

const LOOK_INTERVAL: Duration = Duration::from_millis(200);
const MOST_AT_ONCE: u32 = 500;
/// How long results that have been sent may take to be acknowledged.
const REPEAT_AFTER: Duration = Duration::from_secs(1);
const HEARTBEAT: Duration = Duration::from_secs(10);

#[tonic::async_trait]
impl OutboxService for Api {
    type WatchResultsStream = BoxStream<WatchResultsResponse>;

    async fn watch_results(
        &self,
        _: Request<WatchResultsRequest>,
    ) -> Reply<Self::WatchResultsStream> {
        let start = (self.rooms.store.clone(), Vec::new());
        Ok(Response::new(Box::pin(stream::try_unfold(start, |(store, sent)| async move {
            let results = news(&store, &sent).await?;
            Ok(Some((WatchResultsResponse { results: results.clone() }, (store, results))))
        }))))
    }

    async fn acknowledge_results(
        &self,
        request: Request<AcknowledgeResultsRequest>,
    ) -> Reply<AcknowledgeResultsResponse> {
        let ids = request.get_ref().room_ids.iter().map(|id| id.parse());
        self.rooms.store.forget_results(&ids.collect::<Result<Vec<_>, _>>()?).await?;
        Ok(Response::new(AcknowledgeResultsResponse {}))
    }
}

/// Waits until there is something to send, other than what has just been `sent`.
async fn news(store: &Store, sent: &[RatedResult]) -> Result<Vec<RatedResult>, Status> {
    let start = Instant::now();
    loop {
        sleep(LOOK_INTERVAL).await;
        let readable = store.oldest_results(MOST_AT_ONCE).await?.into_iter();
        let results = Vec::from_iter(readable.filter_map(|(room, result)| show(&room, result)));
        let pause = match &results[..] {
            [] => HEARTBEAT,
            same if same == sent => REPEAT_AFTER,
            _ => Duration::ZERO,
        };
        if start.elapsed() >= pause {
            return Ok(results);
        }
    }
}

fn show(room: &Room, result: record::RatedResult) -> Option<RatedResult> {
    let mut players = room.players().map(|player| player.to_string());
    Some(RatedResult {
        room_id: room.id.to_string(),
        rules: Some(room.terms.into()),
        x_player_id: players.next()?,
        o_player_id: players.next()?,
        winner: messages::mark(result.winner),
        cause: result.cause.map(Cause::to_bytes).unwrap_or_default(),
    })
}
