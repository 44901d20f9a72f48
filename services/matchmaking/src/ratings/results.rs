//! Takes the results of rated games from rooms' outbox, and counts each once.

use noughts_base::observe::{Span, TraceParent, meter};
use noughts_proto::{
    PlayerId,
    internal::v1::{
        AcknowledgeResultsRequest, RatedResult, WatchResultsRequest,
        outbox_service_client::OutboxServiceClient,
    },
};
use noughts_rules::Terms;
use noughts_service::{Link, follow};
use noughts_store::BackupLock;
use opentelemetry::{KeyValue, metrics::Counter, trace::SpanKind};
use tonic::Status;

use super::{counting::GameResult, rating::board_name, store::RatingStore};

pub(crate) struct ResultConsumer {
    store: RatingStore,
    rooms: Link,
    backups: BackupLock,
    games: Counter<u64>,
}

impl ResultConsumer {
    pub(crate) fn new(store: RatingStore, rooms: Link, backups: BackupLock) -> Self {
        let games = (meter().u64_counter("noughts.games.rated"))
            .with_description("Games counted towards ratings")
            .build();
        games.add(0, &[]);
        Self { store, rooms, backups, games }
    }

    /// Runs until it is dropped. Whatever fails, the results are still in the outbox.
    pub(crate) async fn run(self) {
        let open = || async {
            let mut outbox = OutboxServiceClient::new(self.rooms.for_streams());
            outbox.watch_results(WatchResultsRequest {}).await
        };
        follow("results", open, |news| self.take(news.results)).await;
    }

    async fn take(&self, results: Vec<RatedResult>) -> Result<(), Status> {
        let results = results.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if !results.is_empty()
            && let Some(_no_backup_starts) = self.backups.try_block_backups()
        {
            self.count(&results).await?;
        }
        Ok(())
    }

    async fn count(&self, results: &[GameResult]) -> Result<(), Status> {
        for result in self.store.count_results(results).await? {
            self.games.add(1, &[]);
            if let Some(span) = Span::after(result.trace_parent, "rate game", SpanKind::Consumer) {
                span.describe([KeyValue::new("noughts.room.id", result.room.to_string())]);
            }
        }
        let room_ids = results.iter().map(|result| result.room.to_string()).collect();
        let mut outbox = OutboxServiceClient::new(self.rooms.clone());
        outbox.acknowledge_results(AcknowledgeResultsRequest { room_ids }).await.map(drop)
    }
}

fn read(result: &RatedResult) -> Result<GameResult, Status> {
    let player =
        |id| PlayerId::parse(id).ok_or_else(|| Status::internal("A result names no player."));
    Ok(GameResult {
        room: result.room_id.parse()?,
        board: board_name(Terms::try_from(result.rules.unwrap_or_default())?.rules),
        players: [player(&result.x_player_id)?, player(&result.o_player_id)?],
        winner: result.winner().into(),
        trace_parent: TraceParent::from_bytes(&result.trace_parent),
    })
}
