//! Starts a real PostgreSQL for the tests, and finds the other programs that they need.

#![allow(clippy::unwrap_used)]

mod cluster;
mod host;
mod replicated;

use std::{
    process::Command,
    sync::{
        LazyLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

pub use cluster::Cluster;
pub use host::{output_of, own_address, program};
pub use replicated::Replicated;

/// The URL of an empty database, on a server that all the tests of this process share.
pub fn fresh_database() -> String {
    static SHARED: LazyLock<Cluster> = LazyLock::new(|| Cluster::start(&["max_connections=500"]));
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let name = format!("test{}", COUNT.fetch_add(1, Relaxed));
    psql(&SHARED.url("postgres"), &format!("CREATE DATABASE {name}"));
    SHARED.url(&name)
}

/// Runs SQL that must succeed, and gives its rows as lines with `|` between the columns.
#[track_caller]
pub fn psql(url: &str, sql: &str) -> String {
    output_of(Command::new(program("psql")).args(["-XAtq", "-c", sql, url]))
}
