use std::{cmp::Reverse, time::Duration};

use futures_util::stream;
use noughts_base::observe::TraceParent;
use noughts_locales::message;
use noughts_proto::{
    internal::v1::{feed_service_server::FeedService, *},
    paging::{self, AfterGame, AfterResult, AfterRoom, PageBudget, PageCursor},
    read_time, read_wait,
    v1::{self, ErrorReason},
};
use noughts_rules::{Rules, Terms};
use prost::Message;
use tokio::time::{Instant, sleep};
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::{Api, Reply, messages, seating_service::player};
use crate::store::{HistoryFilter, Store, StoredResult, Totals};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
const MAX_RESULTS_PER_MESSAGE: u32 = 200;
/// Results that are not acknowledged within this time are sent again.
const RESEND_AFTER: Duration = Duration::from_secs(1);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(10);
/// So that turning the webhook's results on does not post every game that was ever played.
const MAX_POST_AGE: Duration = Duration::from_hours(24);

#[tonic::async_trait]
impl FeedService for Api {
    async fn read_feed(&self, request: Request<ReadFeedRequest>) -> Reply<ReadFeedResponse> {
        let (store, query) = (&self.rooms.store, request.into_inner().query.unwrap_or_default());
        let size = paging::size(query.page_size)?;
        let deadline = Instant::now() + query.wait.map(read_wait).transpose()?.unwrap_or_default();
        let mut cursor = AfterResult::from_token(&query.after_cursor)?.unwrap_or_default();
        if store.is_stale(cursor).await? {
            return Err(ErrorReason::StaleRequest.status(message!("error-cursor-stale")));
        }
        let mut results = Vec::new();
        // A page of damaged results alone must not look like the end of the feed.
        while results.is_empty() {
            let stored = store.results_after(cursor.number, size.into()).await?;
            match fill_page(&stored, size, &mut results) {
                Some(last) => cursor = AfterResult { number: last.number, time: last.time.0 },
                None if Instant::now() < deadline => sleep(POLL_INTERVAL).await,
                None => break,
            }
        }
        let page = Some(v1::ListResultsResponse { results, cursor: cursor.token() });
        Ok(Response::new(ReadFeedResponse { page }))
    }

    async fn read_history(
        &self,
        request: Request<ReadHistoryRequest>,
    ) -> Reply<ReadHistoryResponse> {
        let v1::ListPlayerResultsRequest {
            player_id,
            opponent_id,
            mode,
            start_time,
            end_time,
            page_size,
            page_token,
        } = request.into_inner().query.unwrap_or_default();
        let filter = filter(v1::GetPlayerStatsRequest {
            player_id,
            opponent_id,
            mode,
            start_time,
            end_time,
        })?;
        let (size, after) = (paging::size(page_size)?, AfterGame::from_token(&page_token)?);
        // One extra row shows whether another page follows.
        let stored = self.rooms.store.history(&filter, after, u32::from(size) + 1).await?;
        let mut results = Vec::new();
        let last = fill_page(&stored, size, &mut results);
        let last =
            last.filter(|last| stored.last().is_some_and(|extra| extra.number != last.number));
        let next_page_token = last.and_then(|last| {
            let room = AfterRoom(last.time.0, last.room_id.parse().ok()?);
            Some(AfterGame(room, last.game_number).token())
        });
        let page = v1::ListPlayerResultsResponse {
            results,
            next_page_token: next_page_token.unwrap_or_default(),
        };
        Ok(Response::new(ReadHistoryResponse { page: Some(page) }))
    }

    async fn read_stats(&self, request: Request<ReadStatsRequest>) -> Reply<ReadStatsResponse> {
        let filter = filter(request.into_inner().query.unwrap_or_default())?;
        let totals = self.rooms.store.totals(&filter).await?;
        Ok(Response::new(ReadStatsResponse { stats: Some(stats(totals)) }))
    }

    type FollowFeedStream = BoxStream<FollowFeedResponse>;

    async fn follow_feed(
        &self,
        request: Request<FollowFeedRequest>,
    ) -> Reply<Self::FollowFeedStream> {
        let (store, reader) = (self.rooms.store.clone(), request.get_ref().reader());
        if reader == Reader::Webhook {
            store.skip_results(reader, self.rooms.now() - MAX_POST_AGE).await?;
        }
        let messages = stream::try_unfold((store, None), move |(store, sent)| async move {
            let stored = next_unread(&store, reader, sent).await?;
            let entry = |it: &StoredResult| {
                let trace_parent = it.trace_parent.map(TraceParent::to_bytes).unwrap_or_default();
                Some(FeedEntry { result: Some(show(it)?), trace_parent })
            };
            let (entries, last_number) =
                (stored.iter().filter_map(entry).collect(), stored.last().map(|it| it.number));
            Ok(Some((FollowFeedResponse { entries, last_number }, (store, last_number))))
        });
        Ok(Response::new(Box::pin(messages)))
    }

    async fn acknowledge_feed(
        &self,
        request: Request<AcknowledgeFeedRequest>,
    ) -> Reply<AcknowledgeFeedResponse> {
        let request = request.into_inner();
        self.rooms.store.acknowledge_results(request.reader(), request.last_number).await?;
        Ok(Response::new(AcknowledgeFeedResponse {}))
    }
}

/// Waits until there is something to send, other than the results that have just been `sent`.
async fn next_unread(
    store: &Store,
    reader: Reader,
    sent: Option<i64>,
) -> Result<Vec<StoredResult>, Status> {
    let start = Instant::now();
    // A reader with a backlog acknowledges each message at once.
    sleep(POLL_INTERVAL / 10).await;
    loop {
        let stored = store.unread_results(reader, MAX_RESULTS_PER_MESSAGE).await?;
        let pause = match stored.first() {
            None => HEARTBEAT_INTERVAL,
            Some(first) if Some(first.number) <= sent => RESEND_AFTER,
            Some(_) => Duration::ZERO,
        };
        if start.elapsed() >= pause {
            return Ok(stored);
        }
        sleep(POLL_INTERVAL).await;
    }
}

/// Adds results to a page until it is full, and returns the last one that it looked at.
fn fill_page<'a>(
    stored: &'a [StoredResult],
    size: u16,
    page: &mut Vec<v1::FinishedGame>,
) -> Option<&'a StoredResult> {
    let (mut budget, mut last) = (PageBudget::new(size), None);
    for next in stored {
        let result = show(next);
        budget.spend(result.as_ref().map_or(0, Message::encoded_len));
        page.extend(result);
        last = Some(next);
        if budget.is_spent() {
            break;
        }
    }
    last
}

fn show(stored: &StoredResult) -> Option<v1::FinishedGame> {
    stored.decode().map(|(room, game)| messages::finished_game(&room, &game, stored.is_rated))
}

fn filter(query: v1::GetPlayerStatsRequest) -> Result<HistoryFilter, Status> {
    Ok(HistoryFilter {
        player: player(&query.player_id)?,
        opponent_id: query.opponent_id,
        mode: query.mode,
        start_time: read_time("start_time", query.start_time)?,
        end_time: read_time("end_time", query.end_time)?,
    })
}

fn stats(totals: Totals) -> v1::GetPlayerStatsResponse {
    let mut boards = Vec::from_iter(totals.into_iter().map(|((board, mode), counts)| {
        let [wins, losses, draws] = counts.map(|count| count.try_into().unwrap_or(i32::MAX));
        let rules = Rules::from_key(&board).map(|rules| Terms { rules, ..Terms::CLASSIC }.into());
        v1::BoardStats { rules, mode, wins, losses, draws }
    }));
    boards.sort_by_key(|it| Reverse(it.wins.saturating_add(it.losses).saturating_add(it.draws)));
    let sum =
        |count: fn(&v1::BoardStats) -> i32| boards.iter().map(count).fold(0, i32::saturating_add);
    v1::GetPlayerStatsResponse {
        wins: sum(|it| it.wins),
        losses: sum(|it| it.losses),
        draws: sum(|it| it.draws),
        boards,
    }
}
