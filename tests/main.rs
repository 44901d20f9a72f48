//! Black-box tests: each starts the real binary on its own loopback address and talks to it over
//! sockets. They share one test binary, since each more would be linked separately.

#![allow(clippy::unwrap_used, clippy::large_futures)]

/// Runs each `async fn(Layout)` in the layouts that are named after it. Name only those that can matter:
///
/// - `one_process`, on SQLite, is the default.
/// - `postgres` is one process too. Add it if the test has SQL of its own.
/// - `four_processes`, on SQLite. Add it if the test is about what crosses a link, or one service failing.
/// - `replicas` are two of each service, on PostgreSQL and NATS, and cover both of the above. They are
///   slow to start, so add them for races, streams and crashes.
macro_rules! in_layouts {
    ($($test:ident: $($layout:ident),+;)*) => {$(
        mod $test {$(
            #[tokio::test]
            async fn $layout() {
                crate::harness::in_time(super::$test(layout!($layout))).await;
            }
        )+}
    )*};
}

#[rustfmt::skip]
macro_rules! layout {
    (one_process) => { crate::harness::Layout::OneProcess };
    (postgres) => { crate::harness::Layout::Postgres };
    (four_processes) => { crate::harness::Layout::FourProcesses };
    (replicas) => { crate::harness::Layout::Replicas };
}

mod admin;
mod backend;
mod backup;
mod bench;
mod check;
mod client;
mod clocks;
mod closed_site;
mod compose;
mod copy;
mod crashes;
mod damage;
mod data_folder;
mod days;
mod deletion;
mod devices;
mod failover;
mod fair_play;
mod faults;
#[path = "releases/frontends/mod.rs"]
mod frontends;
mod gateway;
mod harness;
mod heartbeats;
mod inbox;
mod languages;
mod limits;
mod matches;
mod methods;
mod metrics;
mod moderation;
mod names;
mod nats;
mod notices;
mod outages;
mod play_stream;
mod playing;
mod poolers;
mod postgres;
mod push;
mod quick_match;
mod ranks;
mod ratings;
mod replicas;
mod results;
mod roster;
mod school;
mod seating;
mod secrets;
mod settings;
mod stalls;
mod stopping;
mod terminal;
mod time_given_back;
mod tls;
mod traces;
mod unread;
mod variations;
mod watching;
mod websocket;
