//! This service's side of the feed of results, which rooms keeps: following it, and external ids.

use noughts_proto::{
    internal::v1::{
        AcknowledgeFeedRequest, FeedEntry, FollowFeedRequest, FollowFeedResponse, Post,
        QueuePostsRequest, Reader, feed_service_client::FeedServiceClient, post::Kind,
        subscriber_service_client::SubscriberServiceClient,
    },
    v1::{FinishedGame, Seat},
};
use noughts_service::{Link, follow};
use tonic::Status;

use crate::players::PlayerStore;

/// Runs until it is dropped. Entries come again until `take` has returned true for them.
pub(crate) async fn follow_feed<Taken>(
    rooms: &Link,
    reader: Reader,
    take: impl Fn(Vec<FeedEntry>) -> Taken,
) where
    Taken: Future<Output = Result<bool, Status>>,
{
    let reader = reader.into();
    let open = || async {
        FeedServiceClient::new(rooms.for_streams()).follow_feed(FollowFeedRequest { reader }).await
    };
    let take = &take;
    let handle = |FollowFeedResponse { entries, last_number }| async move {
        if let Some(last_number) = last_number
            && take(entries).await?
        {
            let request = AcknowledgeFeedRequest { reader, last_number };
            FeedServiceClient::new(rooms.clone()).acknowledge_feed(request).await?;
        }
        Ok(())
    };
    follow("results", open, handle).await;
}

/// `--webhook-results`: hands every result to the notifier. Runs until it is dropped.
pub(crate) async fn post_results(players: PlayerStore, rooms: Link, notifier: Link) {
    let (players, notifier) = (&players, &notifier);
    let take = |entries: Vec<FeedEntry>| async move {
        let (mut results, traces): (Vec<_>, Vec<_>) =
            entries.into_iter().filter_map(|it| Some((it.result?, it.trace_parent))).unzip();
        add_external_ids(players, &mut results).await?;
        let post =
            |(result, trace_parent)| Post { kind: Some(Kind::GameFinished(result)), trace_parent };
        let posts = results.into_iter().zip(traces).map(post).collect();
        SubscriberServiceClient::new(notifier.clone())
            .queue_posts(QueuePostsRequest { posts })
            .await?;
        Ok(true)
    };
    follow_feed(&rooms, Reader::Webhook, take).await;
}

pub(crate) async fn add_external_ids(
    players: &PlayerStore,
    results: &mut [FinishedGame],
) -> Result<(), Status> {
    let seats = results.iter().flat_map(|result| [&result.x, &result.o]).flatten();
    let external_ids = players.external_ids(seats.map(|seat| &*seat.player_id).collect()).await?;
    let of = |seat: &Option<Seat>| {
        seat.as_ref()
            .and_then(|seat| external_ids.get(&seat.player_id))
            .cloned()
            .unwrap_or_default()
    };
    for result in results {
        (result.x_external_id, result.o_external_id) = (of(&result.x), of(&result.o));
    }
    Ok(())
}
