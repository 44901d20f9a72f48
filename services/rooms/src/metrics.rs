//! This service's metrics and span attributes. No metric label names a room or a player.

use std::{sync::LazyLock, time::Duration};

use noughts_base::observe::{Span, durations, meter};
use noughts_proto::v1::{EndReason, RoomMode};
use opentelemetry::{
    KeyValue,
    metrics::{Counter, Histogram},
    trace::SpanKind,
};
use tokio::sync::watch;

use crate::{
    api_enums::{end_reason, mode_of},
    record::Record,
    room::{EventKind, Room},
    write::Write,
};

struct Instruments {
    moves: Counter<u64>,
    games_started: Counter<u64>,
    games_ended: Counter<u64>,
    failed_commits: Counter<u64>,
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
        failed_commits: counter("noughts.commits.failed", "Batches that could not be stored"),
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

/// The span for one message to a stream. It covers all the changes that leave together, and belongs
/// to the trace of the latest one.
pub(crate) fn stream_send_span(record: &Record, stream_kind: &'static str) -> Option<Span> {
    Span::after(record.trace_parent, "push", SpanKind::Producer).inspect(|span| {
        span.describe(attributes_of(&record.room).into_iter().chain([kind(stream_kind)]));
    })
}

pub(crate) fn count_commit(writes: usize, took: Duration, has_failed: bool) {
    let error = has_failed.then(|| KeyValue::new("error.type", "_OTHER"));
    INSTRUMENTS.commit_duration.record(took.as_secs_f64(), error.as_slice());
    INSTRUMENTS.batch_size.record(writes as u64, &[]);
    if has_failed {
        INSTRUMENTS.failed_commits.add(1, &[]);
    }
}

pub(crate) fn count_outage(duration: Duration) {
    INSTRUMENTS.outage_time.add(duration.as_secs_f64(), &[]);
}

pub(crate) fn count_stored(write: &Write) {
    let mode = || mode(mode_of(&write.record.room));
    for event in write.new_events() {
        match &event.kind {
            EventKind::MoveMade(..) => INSTRUMENTS.moves.add(1, &[mode()]),
            EventKind::GameStarted { .. } => INSTRUMENTS.games_started.add(1, &[mode()]),
            EventKind::GameEnded(how) => {
                INSTRUMENTS.games_ended.add(1, &[mode(), ending(end_reason(how))])
            }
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

/// Starts each counter at zero. Prometheus misses the increment that creates a series, which on a
/// quiet server is most increments.
pub(crate) fn count_from_zero() {
    count_outage(Duration::ZERO);
    INSTRUMENTS.failed_commits.add(0, &[]);
    for mode in (1..).map_while(|number| RoomMode::try_from(number).ok()).map(mode) {
        let of_mode = std::slice::from_ref(&mode);
        INSTRUMENTS.moves.add(0, of_mode);
        INSTRUMENTS.games_started.add(0, of_mode);
        for reason in (1..).map_while(|number| EndReason::try_from(number).ok()) {
            INSTRUMENTS.games_ended.add(0, &[mode.clone(), ending(reason)]);
        }
    }
}

pub(crate) fn kind(stream_kind: &'static str) -> KeyValue {
    KeyValue::new("noughts.stream.kind", stream_kind)
}

fn mode(mode: RoomMode) -> KeyValue {
    let name = match mode {
        RoomMode::Invite => "invite",
        RoomMode::Computer => "computer",
        RoomMode::SharedDevice => "shared_device",
        RoomMode::QuickMatch => "quick_match",
        RoomMode::Match => "match",
        RoomMode::Unspecified => "unspecified",
    };
    KeyValue::new("noughts.room.mode", name)
}

fn ending(reason: EndReason) -> KeyValue {
    let name = reason.as_str_name().trim_start_matches("END_REASON_").to_ascii_lowercase();
    KeyValue::new("noughts.game.ending", name)
}
