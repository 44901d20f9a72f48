//! Takes the rated results from the feed, and counts each once.

use noughts_base::observe::{Span, TraceParent, meter};
use noughts_proto::{
    PlayerId,
    internal::v1::{FeedEntry, Reader},
    v1::Seat,
};
use noughts_rules::Terms;
use noughts_service::Link;
use noughts_store::BackupLock;
use opentelemetry::{KeyValue, metrics::Counter, trace::SpanKind};
use tonic::Status;

use super::{counting::GameResult, store::RatingStore};
use crate::feed::follow_feed;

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

    /// Runs until it is dropped.
    pub(crate) async fn run(self) {
        follow_feed(&self.rooms, Reader::Ratings, |entries| self.count(entries)).await;
    }

    /// False during a backup, when nothing is counted.
    async fn count(&self, entries: Vec<FeedEntry>) -> Result<bool, Status> {
        let Some(_no_backup_starts) = self.backups.try_block_backups() else { return Ok(false) };
        let results = entries.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        for result in self.store.count_results(&results).await? {
            self.games.add(1, &[]);
            if let Some(span) = Span::after(result.trace_parent, "rate game", SpanKind::Consumer) {
                span.describe([KeyValue::new("noughts.room.id", result.room.to_string())]);
            }
        }
        Ok(true)
    }
}

/// A match is rated by its series' outcome, which need not be its last game's.
fn read(FeedEntry { result, trace_parent }: FeedEntry) -> Result<GameResult, Status> {
    let result = result.unwrap_or_default();
    let player = |seat: Option<Seat>| {
        seat.and_then(|seat| PlayerId::parse(&seat.player_id))
            .ok_or_else(|| Status::internal("A result names no player."))
    };
    let of_the_game = result.game.and_then(|game| game.result).unwrap_or_default().winner();
    Ok(GameResult {
        room: result.room_id.parse()?,
        board: Terms::try_from(result.rules.unwrap_or_default())?.rules.key(),
        players: [player(result.x)?, player(result.o)?],
        winner: result.series.map_or(of_the_game, |series| series.winner()).into(),
        trace_parent: TraceParent::from_bytes(&trace_parent),
    })
}
