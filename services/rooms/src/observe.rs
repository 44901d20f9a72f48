//! This service's metrics, and what its spans say of a room. No label names a room or a player.

use std::{sync::LazyLock, time::Duration};

use noughts_rules::Draw;
use noughts_service::observe::{Span, durations, meter};
use opentelemetry::{
    KeyValue,
    metrics::{Counter, Histogram},
    trace::SpanKind,
};
use tokio::{sync::watch, time::sleep};

use crate::{
    chores::ChoreQueue,
    inbox::Inboxes,
    record::{Record, Write},
    room::{Ending, EventKind, Mode, Room, Time},
    rooms::Rooms,
};

const CENSUS_INTERVAL: Duration = Duration::from_secs(5);

struct Instruments {
    moves: Counter<u64>,
    games_started: Counter<u64>,
    games_ended: Counter<u64>,
    outage_time: Counter<f64>,
    commit_duration: Histogram<f64>,
    batch_size: Histogram<u64>,
}

static INSTRUMENTS: LazyLock<Instruments> = LazyLock::new(|| {
    let counter = |name, about| meter().u64_counter(name).with_description(about).build();
    Instruments {
        moves: counter("noughts.moves", "Moves committed"),
        games_started: counter("noughts.games.started", "Games started"),
        games_ended: counter("noughts.games.ended", "Games ended"),
        outage_time: (meter().f64_counter("noughts.outage.time").with_unit("s"))
            .with_description("Time in which nobody could move, which games are given back")
            .build(),
        commit_duration: durations("noughts.commit.duration", "Time to store a batch"),
        batch_size: (meter().u64_histogram("noughts.commit.batch_size"))
            .with_description("Writes that shared a commit")
            .with_boundaries((0..=8).map(|power| f64::from(1 << power)).collect())
            .build(),
    }
});

pub(crate) fn attributes_of(room: &Room) -> [KeyValue; 3] {
    [
        KeyValue::new("noughts.room.id", room.id.to_string()),
        KeyValue::new("noughts.room.version", room.version),
        KeyValue::new("noughts.game.number", i64::from(room.game_number())),
    ]
}

/// For sending a change to one stream, in the trace of whatever made the change.
pub(crate) fn push(record: &Record, stream_kind: &'static str) -> Option<Span> {
    Span::after(record.cause, "push", SpanKind::Producer).inspect(|span| {
        span.describe(attributes_of(&record.room).into_iter().chain([kind(stream_kind)]));
    })
}

pub(crate) fn count_commit(writes: usize, took: Duration, has_failed: bool) {
    let error = has_failed.then(|| KeyValue::new("error.type", "_OTHER"));
    INSTRUMENTS.commit_duration.record(took.as_secs_f64(), error.as_slice());
    INSTRUMENTS.batch_size.record(writes as u64, &[]);
}

pub(crate) fn count_outage(duration: Duration) {
    INSTRUMENTS.outage_time.add(duration.as_secs_f64(), &[]);
}

pub(crate) fn count_stored(write: &Write) {
    let mode = || mode(write.record.room.mode);
    for event in write.new_events() {
        match &event.kind {
            EventKind::MoveMade(..) => INSTRUMENTS.moves.add(1, &[mode()]),
            EventKind::GameStarted { .. } => INSTRUMENTS.games_started.add(1, &[mode()]),
            EventKind::GameEnded(how) => INSTRUMENTS.games_ended.add(1, &[mode(), ending(how)]),
            _ => {}
        }
    }
}

pub(crate) fn nats_connection(is_connected: watch::Receiver<bool>) {
    (meter().u64_observable_gauge("noughts.nats.connected"))
        .with_description("1 while this replica is connected to NATS")
        .with_callback(move |gauge| gauge.observe((*is_connected.borrow()).into(), &[]))
        .build();
}

/// Keeps the gauges up to date, until it is dropped.
pub(crate) async fn take_censuses(rooms: &Rooms, inboxes: &Inboxes, chores: &ChoreQueue) {
    let gauge = |name, about| meter().u64_gauge(name).with_description(about).build();
    let open = gauge("noughts.rooms.open", "Open rooms in the whole database");
    let watched = gauge("noughts.rooms.watched", "Rooms with a stream open on this replica");
    let streams = gauge("noughts.streams.open", "Open streams");
    let spectators = gauge("noughts.spectators", "Watchers without a seat");
    let overdue = (meter().f64_gauge("noughts.work.oldest_age").with_unit("s"))
        .with_description(
            "How long the oldest computer's move, timeout or idle close has been owed",
        )
        .build();
    let uncounted = (meter().f64_gauge("noughts.outbox.oldest_age").with_unit("s"))
        .with_description("How long the oldest rated result has waited to be counted")
        .build();
    count_from_zero();
    loop {
        let live = rooms.cache.watched();
        watched.record(live.len() as u64, &[]);
        streams.record(live.iter().map(|room| room.streams() as u64).sum(), &[kind("room")]);
        streams.record(inboxes.streams() as u64, &[kind("inbox")]);
        spectators.record(live.into_iter().map(|room| room.spectators() as u64).sum(), &[]);
        // A failure is reported by the calls that meet it too.
        if let Ok(count) = rooms.store.count_open_rooms().await {
            open.record(count.unsigned_abs(), &[]);
        }
        if let Ok(stored) = rooms.store.earliest_due_time().await {
            let oldest = stored.into_iter().chain(chores.oldest_failure()).min();
            overdue.record(age(oldest, rooms), &[]);
        }
        if let Ok(oldest) = rooms.store.oldest_result_time().await {
            uncounted.record(age(oldest, rooms), &[]);
        }
        sleep(CENSUS_INTERVAL).await;
    }
}

fn age(time: Option<Time>, rooms: &Rooms) -> f64 {
    time.map_or(0.0, |time| time.until(rooms.now()).as_secs_f64())
}

/// Prometheus cannot see the step that first makes a series, which on a quiet server is most of them.
fn count_from_zero() {
    count_outage(Duration::ZERO);
    for mode in
        [Mode::Invite, Mode::Computer, Mode::SharedDevice, Mode::QuickMatch { rated: false }]
            .map(mode)
    {
        let of_mode = std::slice::from_ref(&mode);
        INSTRUMENTS.moves.add(0, of_mode);
        INSTRUMENTS.games_started.add(0, of_mode);
        for name in ENDINGS {
            INSTRUMENTS.games_ended.add(0, &[mode.clone(), KeyValue::new(ENDING, name)]);
        }
    }
}

fn kind(stream_kind: &'static str) -> KeyValue {
    KeyValue::new("noughts.stream.kind", stream_kind)
}

fn mode(mode: Mode) -> KeyValue {
    let name = match mode {
        Mode::Invite => "invite",
        Mode::Computer => "computer",
        Mode::SharedDevice => "shared_device",
        Mode::QuickMatch { .. } => "quick_match",
    };
    KeyValue::new("noughts.room.mode", name)
}

const ENDING: &str = "noughts.game.ending";
const ENDINGS: [&str; 10] = [
    "line",
    "board_full",
    "repetition",
    "move_limit",
    "resignation",
    "no_show",
    "timeout",
    "timeout_draw",
    "agreement",
    "abandoned",
];

fn ending(ending: &Ending) -> KeyValue {
    let [
        line,
        board_full,
        repetition,
        move_limit,
        resignation,
        no_show,
        timeout,
        timeout_draw,
        agreement,
        abandoned,
    ] = ENDINGS;
    let name = match ending {
        Ending::Line { .. } => line,
        Ending::Draw(Draw::BoardFull) => board_full,
        Ending::Draw(Draw::Repetition) => repetition,
        Ending::Draw(Draw::MoveLimit) => move_limit,
        Ending::Resignation { .. } => resignation,
        Ending::NoShow { .. } => no_show,
        Ending::Timeout { .. } => timeout,
        Ending::TimeoutDraw => timeout_draw,
        Ending::Agreement => agreement,
        Ending::Abandoned => abandoned,
    };
    KeyValue::new(ENDING, name)
}
