//! Black-box tests: each starts the real binary on its own loopback address and talks to it over
//! sockets. They share one test binary, since each more would be linked separately.

#![allow(clippy::unwrap_used)]

/// Runs each of these `async fn(Layout)` against one process, and again against four.
macro_rules! in_both_layouts {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::harness::{Layout, in_time};

            #[tokio::test]
            async fn one_process() {
                in_time(super::$test(Layout::OneProcess)).await;
            }

            #[tokio::test]
            async fn four_processes() {
                in_time(super::$test(Layout::FourProcesses)).await;
            }
        }
    )*};
}

mod bench;
mod client;
mod crashes;
mod data_folder;
mod days;
mod gateway;
mod harness;
mod inbox;
mod outages;
mod playing;
mod seating;
mod settings;
mod terminal;
mod watching;
