//! Black-box tests: each starts the real binary on its own loopback address and talks to it over
//! sockets. They share one test binary, since each more would be linked separately.

#![allow(clippy::unwrap_used, clippy::large_futures)]

/// Runs each of these `async fn(Layout)` against one process and four on SQLite, and against
/// replicas on PostgreSQL.
macro_rules! in_every_layout {
    ($($test:ident),* $(,)?) => {$(
        in_layouts!($test: one_process OneProcess, four_processes FourProcesses, replicas Replicas);
    )*};
}

macro_rules! with_replicas {
    ($($test:ident),* $(,)?) => {$(
        in_layouts!($test: replicas Replicas);
    )*};
}

macro_rules! in_layouts {
    ($test:ident: $($name:ident $layout:ident),*) => {
        mod $test {
            use crate::harness::{Layout, in_time};
            $(
                #[tokio::test]
                async fn $name() {
                    in_time(super::$test(Layout::$layout)).await;
                }
            )*
        }
    };
}

mod admin;
mod backup;
mod bench;
mod client;
mod clocks;
mod compose;
mod copy;
mod crashes;
mod damage;
mod data_folder;
mod days;
mod deletion;
mod devices;
mod fair_play;
mod faults;
#[path = "releases/frontends/mod.rs"]
mod frontends;
mod gateway;
mod harness;
mod heartbeats;
mod inbox;
mod limits;
mod methods;
mod metrics;
mod names;
mod notices;
mod outages;
mod play_stream;
mod playing;
mod postgres;
mod push;
mod quick_match;
mod ranks;
mod ratings;
mod replicas;
mod roster;
mod school;
mod seating;
mod secrets;
mod settings;
mod terminal;
mod time_given_back;
mod tls;
mod traces;
mod unread;
mod variations;
mod watching;
