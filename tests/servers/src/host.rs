//! This machine's programs and loopback addresses.

use std::{env, fs, net::Ipv4Addr, path::PathBuf, process::Command};

/// A loopback address of one's own, so that nothing else takes a port during a restart.
pub fn own_address() -> Ipv4Addr {
    let octet = || rand::random_range(1..255);
    Ipv4Addr::new(127, octet(), octet(), octet())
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
