use std::{
    collections::HashMap, fs, net::Ipv4Addr, process::Command, sync::LazyLock, time::Duration,
};

use tempfile::TempDir;

use super::{Caller, Process, Table, noughts};

pub(crate) const SECRET: &str = "a-secret-for-tests-of-more-than-32-characters";

const SERVICES: [&str; 4] = ["gateway", "rooms", "matchmaking", "opponent"];
const FIRST_PORT: usize = 18080;

/// The library that shifts a process's wall clock, so that the real binary can live through weeks.
static LIBFAKETIME: LazyLock<String> = LazyLock::new(|| {
    let shown =
        Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]).output();
    let shown = shown.expect("these tests need faketime, which scripts/test installs");
    String::from_utf8(shown.stdout).unwrap().trim().into()
});

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    OneProcess,
    FourProcesses,
}

/// A whole deployment on a scratch folder. In one process, every service's name means that process.
pub(crate) struct Suite {
    processes: HashMap<&'static str, Process>,
    layout: Layout,
    /// Its own, so that nothing else takes a port during a restart.
    address: Ipv4Addr,
    pub flags: Vec<String>,
    /// How far the servers' clock is ahead; none if it is the real one.
    skipped: Option<Duration>,
    pub folder: TempDir,
}

impl Suite {
    pub(crate) fn start(layout: Layout) -> Self {
        Self::with_flags(layout, &[])
    }

    pub(crate) fn with_flags(layout: Layout, flags: &[&str]) -> Self {
        let mut suite = Self::stopped(layout, flags);
        suite.restart();
        suite
    }

    /// Allows [`skip`](Self::skip).
    pub(crate) fn with_fake_clock(layout: Layout) -> Self {
        let mut suite = Self::stopped(layout, &[]);
        suite.skipped = Some(Duration::ZERO);
        suite.skip(Duration::ZERO);
        suite.restart();
        suite
    }

    fn stopped(layout: Layout, flags: &[&str]) -> Self {
        let octet = || rand::random_range(1..255);
        Self {
            processes: HashMap::new(),
            layout,
            address: Ipv4Addr::new(127, octet(), octet(), octet()),
            flags: flags.iter().map(|&flag| flag.into()).collect(),
            skipped: None,
            folder: tempfile::tempdir().unwrap(),
        }
    }

    pub(crate) fn url(&self) -> String {
        self.url_of("gateway")
    }

    pub(crate) fn url_of(&self, service: &str) -> String {
        format!(
            "http://{}:{}",
            self.address,
            FIRST_PORT + SERVICES.iter().position(|&it| it == service).unwrap()
        )
    }

    fn host(&self, service: &'static str) -> &'static str {
        if self.layout == Layout::OneProcess { "gateway" } else { service }
    }

    pub(crate) fn process(&self, service: &'static str) -> &Process {
        &self.processes[self.host(service)]
    }

    /// Dropping it is `kill -9`.
    pub(crate) fn take(&mut self, service: &'static str) -> Process {
        self.processes.remove(self.host(service)).unwrap()
    }

    pub(crate) fn kill(&mut self, service: &'static str) {
        drop(self.take(service));
    }

    pub(crate) fn kill_all(&mut self) {
        self.processes.clear();
    }

    /// Kills whatever runs, and starts everything.
    pub(crate) fn restart(&mut self) {
        self.kill_all();
        SERVICES.into_iter().for_each(|service| self.revive(service));
    }

    /// Starts a service unless it is running.
    pub(crate) fn revive(&mut self, service: &'static str) {
        let service = self.host(service);
        if self.processes.contains_key(service) {
            return;
        }
        let mut command = noughts(self.folder.path());
        command.args(["serve", "--listen", self.url_of(service).trim_start_matches("http://")]);
        if self.layout == Layout::FourProcesses {
            command
                .arg(service)
                .env("NOUGHTS_SECRET", SECRET)
                .env("NOUGHTS_PUBLIC_URL", self.url());
            for other in &SERVICES[1..] {
                command.env(format!("NOUGHTS_{}", other.to_uppercase()), self.url_of(other));
            }
        }
        if self.skipped.is_some() {
            command.env("LD_PRELOAD", &*LIBFAKETIME).env("FAKETIME_TIMESTAMP_FILE", "clock");
            command.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        }
        self.processes.insert(service, Process::serve(command.args(&self.flags)));
    }

    /// Puts the servers' clock forward, whether or not they are running.
    pub(crate) fn skip(&mut self, duration: Duration) {
        let skipped = self.skipped.as_mut().unwrap();
        *skipped += duration;
        let draft = self.folder.path().join("clock.new");
        fs::write(&draft, format!("+{}\n", skipped.as_secs())).unwrap();
        fs::rename(draft, self.folder.path().join("clock")).unwrap();
    }

    pub(crate) fn visitor(&self) -> Caller {
        Caller::visitor(&self.url())
    }

    pub(crate) async fn guest(&self) -> Caller {
        Caller::guest(&self.url()).await
    }

    /// Two friends whose first game has just begun.
    pub(crate) async fn table(&self) -> Table {
        Table::seat(self.guest().await, self.guest().await).await
    }
}
