//! Starts a real PostgreSQL for the tests, and finds the other programs that they need.

#![allow(clippy::unwrap_used)]

mod cluster;

use std::{
    env, fs,
    net::Ipv4Addr,
    path::PathBuf,
    process::Command,
    sync::{
        LazyLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

pub use cluster::Cluster;

/// A loopback address of one's own, so that nothing else takes a port during a restart.
pub fn own_address() -> Ipv4Addr {
    let octet = || rand::random_range(1..255);
    Ipv4Addr::new(127, octet(), octet(), octet())
}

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

/// Runs a command that must succeed.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

/// Finds a program on the path, or where Debian puts servers.
#[track_caller]
pub fn program(name: &str) -> PathBuf {
    let releases = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let postgres = releases.map(|it| it.path().join("bin")).filter(|it| it.join("initdb").exists());
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = postgres.max().into_iter().chain(env::split_paths(&path));
    let mut found = folders.chain(["/usr/sbin".into()]).map(|folder| folder.join(name));
    let found = found.find(|path| path.exists());
    found.unwrap_or_else(|| panic!("these tests need {name}, which scripts/test installs"))
}
