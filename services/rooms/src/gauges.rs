//! The gauges, which are sampled every few seconds.

use std::{sync::Arc, time::Duration};

use noughts_base::{Time, observe::meter};
use noughts_proto::internal::v1::Reader;
use opentelemetry::KeyValue;
use tokio::time::sleep;

use crate::{
    inboxes::Inboxes,
    job_queue::JobQueue,
    metrics::{count_from_zero, kind},
    rooms::Rooms,
};

const UPDATE_INTERVAL: Duration = Duration::from_secs(5);

/// Keeps the gauges up to date, until it is dropped.
pub(crate) async fn update_forever(
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    jobs: JobQueue,
    posts_results: bool,
) {
    let gauge = |name, about| meter().u64_gauge(name).with_description(about).build();
    let open = gauge("noughts.rooms.open", "Open rooms in the whole database");
    let watched = gauge("noughts.rooms.watched", "Rooms with a stream open on this replica");
    let streams = gauge("noughts.streams.open", "Open streams");
    let spectators = gauge("noughts.spectators", "Watchers without a seat");
    let overdue = (meter().f64_gauge("noughts.work.oldest_age").with_unit("s"))
        .with_description("How long the oldest computer's move, timeout or idle close is overdue")
        .build();
    let uncounted = (meter().f64_gauge("noughts.outbox.oldest_age").with_unit("s"))
        .with_description("How long the oldest rated result has waited to be counted")
        .build();
    let feed_lag = (meter().f64_gauge("noughts.feed.lag").with_unit("s"))
        .with_description("How long the oldest finished game has waited for a reader of the feed")
        .build();
    let reader = |name| [KeyValue::new("noughts.feed.reader", name)];
    count_from_zero();
    loop {
        let cached = rooms.cache.watched();
        watched.record(cached.len() as u64, &[]);
        streams.record(cached.iter().map(|room| room.streams() as u64).sum(), &[kind("room")]);
        streams.record(inboxes.streams() as u64, &[kind("inbox")]);
        spectators.record(cached.into_iter().map(|room| room.spectators() as u64).sum(), &[]);
        // A failed query is skipped here, since calls that meet the same failure report it.
        if let Ok(count) = rooms.store.count_open_rooms().await {
            open.record(count.unsigned_abs(), &[]);
        }
        if let Ok(stored) = rooms.store.earliest_due_time().await {
            let oldest = stored.into_iter().chain(jobs.oldest_failure()).min();
            overdue.record(age(oldest, &rooms), &[]);
        }
        if let Ok(oldest) = rooms.store.oldest_uncounted_time().await {
            uncounted.record(age(oldest, &rooms), &[]);
        }
        if let Ok(oldest) = rooms.store.oldest_unnumbered_time().await {
            feed_lag.record(age(oldest, &rooms), &reader("api"));
        }
        if posts_results && let Ok(oldest) = rooms.store.unread_results(Reader::Webhook, 1).await {
            feed_lag.record(age(oldest.first().map(|it| it.time), &rooms), &reader("webhook"));
        }
        sleep(UPDATE_INTERVAL).await;
    }
}

fn age(time: Option<Time>, rooms: &Rooms) -> f64 {
    time.map_or(0.0, |time| time.until(rooms.now()).as_secs_f64())
}
