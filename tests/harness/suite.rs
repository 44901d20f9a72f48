use std::{
    collections::HashMap,
    fs,
    net::Ipv4Addr,
    ops::Range,
    process::Command,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use tempfile::TempDir;

use super::{
    Caller, Member, Nats, NewMatch, Process, Table, fresh_database, http_get, noughts, own_address,
    psql, timed,
};

pub(crate) const SECRET: &str = "a-secret-for-tests-of-more-than-32-characters";

pub(crate) const API_KEY: &str = "an-api-key-for-tests-of-32-characters";
pub(crate) const MODERATOR_KEY: &str = "a-moderators-key-of-32-characters";
pub(crate) const KEY_FLAGS: [&str; 2] = [
    "--api-key=an-api-key-for-tests-of-32-characters",
    "--moderator-key=Dona Zoë=a-moderators-key-of-32-characters",
];

/// Each calls only those after it.
const SERVICES: [&str; 5] = ["gateway", "notifier", "matchmaking", "rooms", "opponent"];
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
    /// One process, on PostgreSQL.
    Postgres,
    FourProcesses,
    /// Two of each service, on PostgreSQL and NATS.
    Replicas,
}

impl Layout {
    pub(crate) fn is_one_process(self) -> bool {
        matches!(self, Self::OneProcess | Self::Postgres)
    }
}

/// A whole deployment on a scratch folder. In one process, every service's name means that process.
pub(crate) struct Suite {
    processes: HashMap<(&'static str, usize), Process>,
    layout: Layout,
    /// One for each replica.
    pub addresses: [Ipv4Addr; 2],
    pub flags: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub database_url: Option<String>,
    pub nats: Option<Nats>,
    pub has_metrics: bool,
    /// Off at first, since many tests are a crowd behind one address.
    pub has_limits: bool,
    /// Off at first, so that a slow restart or a busy machine adds no event, and a skip is time that passes.
    pub has_outages: bool,
    /// One process has one in any case.
    pub has_notifier: bool,
    /// Whether each gateway is told only of the rooms replica with its own number.
    gateways_disagree: bool,
    /// By how many seconds the servers' clock is ahead; none if it is the real one.
    skipped: Option<i64>,
    callers: AtomicUsize,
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

    pub(crate) fn with_keys(layout: Layout, flags: &[&str]) -> Self {
        Self::with_flags(layout, &[&KEY_FLAGS, flags].concat())
    }

    /// One process on default limits, with metrics.
    pub(crate) fn with_limits(flags: &[&str]) -> Self {
        let mut suite = Self::stopped(Layout::OneProcess, flags);
        (suite.has_limits, suite.has_metrics) = (true, true);
        suite.restart();
        suite
    }

    pub(crate) fn with_fake_clock(layout: Layout) -> Self {
        let mut suite = Self::stopped(layout, &[]);
        suite.fake_the_clock();
        suite.restart();
        suite
    }

    /// Allows [`skip`](Self::skip), from the next start.
    pub(crate) fn fake_the_clock(&mut self) {
        self.skipped = Some(0);
        self.skip(Duration::ZERO);
    }

    pub(crate) fn services(&self) -> Vec<&'static str> {
        SERVICES.into_iter().filter(|&it| it != "notifier" || self.has_notifier).collect()
    }

    pub(crate) fn stopped(layout: Layout, flags: &[&str]) -> Self {
        Self {
            processes: HashMap::new(),
            layout,
            addresses: [own_address(), own_address()],
            flags: flags.iter().map(|&flag| flag.into()).collect(),
            variables: Vec::new(),
            database_url: None,
            nats: (layout == Layout::Replicas).then(Nats::start),
            has_metrics: false,
            has_limits: false,
            has_outages: false,
            has_notifier: false,
            gateways_disagree: false,
            skipped: None,
            callers: AtomicUsize::new(0),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    pub(crate) fn url(&self) -> String {
        self.url_of("gateway")
    }

    pub(crate) fn url_of(&self, service: &str) -> String {
        self.url_of_replica(service, 0)
    }

    pub(crate) fn url_of_replica(&self, service: &str, replica: usize) -> String {
        let port = FIRST_PORT + SERVICES.iter().position(|&it| it == service).unwrap();
        format!("http://{}:{port}", self.addresses[replica])
    }

    /// Where a process serves its metrics, if [`has_metrics`](Self::has_metrics) is set.
    fn metrics_address(&self, service: &str, replica: usize) -> String {
        self.url_of_replica(service, replica).replace("http://", "").replace(":180", ":190")
    }

    /// What Prometheus would read from every process.
    pub(crate) fn metrics(&self) -> String {
        let addresses =
            self.processes.keys().map(|&(service, replica)| self.metrics_address(service, replica));
        addresses.map(|address| http_get(&format!("http://{address}/metrics")) + "\n").collect()
    }

    fn replicas(&self) -> Range<usize> {
        0..if self.layout == Layout::Replicas { 2 } else { 1 }
    }

    fn host(&self, service: &'static str) -> &'static str {
        if self.layout.is_one_process() { "gateway" } else { service }
    }

    pub(crate) fn process(&self, service: &'static str) -> &Process {
        self.replica(service, 0).unwrap()
    }

    pub(crate) fn replica(&self, service: &'static str, replica: usize) -> Option<&Process> {
        self.processes.get(&(self.host(service), replica))
    }

    /// Dropping it is `kill -9`.
    pub(crate) fn take(&mut self, service: &'static str, replica: usize) -> Option<Process> {
        self.processes.remove(&(self.host(service), replica))
    }

    /// `kill -9` of every replica.
    pub(crate) fn kill(&mut self, service: &'static str) {
        self.replicas().for_each(|replica| drop(self.take(service, replica).unwrap()));
    }

    /// SIGTERM to every replica, which must exit 0.
    pub(crate) async fn stop(&mut self, service: &'static str) {
        for replica in self.replicas() {
            assert_eq!(self.take(service, replica).unwrap().terminate().await.code(), Some(0));
        }
    }

    pub(crate) fn kill_all(&mut self) {
        self.processes.clear();
    }

    /// Kills whatever runs, and starts everything.
    pub(crate) fn restart(&mut self) {
        self.kill_all();
        self.services().into_iter().rev().for_each(|service| self.revive(service));
    }

    /// Starts those of a service's replicas that are not running, together.
    pub(crate) fn revive(&mut self, service: &'static str) {
        let service = self.host(service);
        let missing = self.replicas().filter(|&replica| self.replica(service, replica).is_none());
        let starting: Vec<_> = Vec::from_iter(missing)
            .into_iter()
            .map(|replica| (replica, Process::spawn(&mut self.command(service, replica))))
            .collect();
        for (replica, mut process) in starting {
            process.wait_until_ready();
            self.processes.insert((service, replica), process);
        }
    }

    /// Restarts the gateways. While they disagree, every room is served by both rooms replicas.
    pub(crate) fn make_gateways_disagree(&mut self, disagree: bool) {
        self.gateways_disagree = disagree;
        self.processes.retain(|&(service, _), _| service != "gateway");
        self.revive("gateway");
    }

    pub(crate) fn command(&mut self, service: &'static str, replica: usize) -> Command {
        let mut command = noughts(self.folder.path());
        let url = self.url_of_replica(service, replica);
        command.args(["serve", "--listen", url.trim_start_matches("http://")]);
        if self.layout != Layout::OneProcess {
            command.env("NOUGHTS_SECRET", SECRET);
        }
        if !self.layout.is_one_process() {
            command.arg(service).env("NOUGHTS_PUBLIC_URL", self.url());
            for other in &self.services()[1..] {
                let urls = self.replicas().map(|replica| self.url_of_replica(other, replica));
                command.env(
                    format!("NOUGHTS_{}", other.to_uppercase()),
                    Vec::from_iter(urls).join(","),
                );
            }
        }
        if matches!(self.layout, Layout::Postgres | Layout::Replicas) {
            self.database_url.get_or_insert_with(fresh_database);
        }
        command.envs(self.database_url.iter().map(|url| ("NOUGHTS_DATABASE_URL", url)));
        command.envs(self.nats.iter().map(|nats| ("NOUGHTS_NATS", nats.url())));
        if !self.has_limits {
            command.env("NOUGHTS_RATE_LIMIT", "off");
        }
        if !self.has_outages {
            command.env("NOUGHTS_OUTAGE_AFTER", "100years");
        }
        if self.has_metrics {
            command.env("NOUGHTS_METRICS_LISTEN", self.metrics_address(service, replica));
        }
        if self.gateways_disagree && service == "gateway" {
            command.env("NOUGHTS_ROOMS", self.url_of_replica("rooms", replica));
        }
        if self.skipped.is_some() {
            command.env("LD_PRELOAD", &*LIBFAKETIME).env("FAKETIME_TIMESTAMP_FILE", "clock");
            command.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        }
        command.args(&self.flags).envs(self.variables.iter().cloned());
        command
    }

    /// Another of the binary's commands, with the servers' own settings.
    pub(crate) fn tool(&mut self, arguments: &[&str]) -> Command {
        let (server, mut command) = (self.command("gateway", 0), noughts(self.folder.path()));
        command.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.args(arguments);
        command
    }

    /// Runs SQL that both databases understand on a service's tables, and gives the first column as text.
    pub(crate) async fn sql(&self, service: &str, sql: &str) -> Vec<String> {
        if let Some(url) = &self.database_url {
            let rows = psql(url, &format!("SET search_path = noughts_{service}; {sql}"));
            return rows.lines().map(Into::into).collect();
        }
        let query = sqlx::query_scalar(AssertSqlSafe(sql));
        query.fetch_all(&mut self.sqlite(service).await).await.unwrap()
    }

    pub(crate) async fn sqlite(&self, service: &str) -> SqliteConnection {
        let file = self.folder.path().join(format!("noughts-data/{service}.db"));
        SqliteConnection::connect(file.to_str().unwrap()).await.unwrap()
    }

    pub(crate) fn set_variables(&mut self, variables: &[(&str, &str)]) {
        self.variables.extend(variables.iter().map(|&(name, value)| (name.into(), value.into())));
    }

    /// Puts the servers' clock forward, whether or not they are running.
    pub(crate) fn skip(&mut self, duration: Duration) {
        self.shift_the_clock(duration.as_secs() as i64);
    }

    pub(crate) fn shift_the_clock(&mut self, seconds: i64) {
        let skipped = self.skipped.as_mut().unwrap();
        *skipped += seconds;
        let draft = self.folder.path().join("clock.new");
        fs::write(&draft, format!("{skipped:+}\n")).unwrap();
        fs::rename(draft, self.folder.path().join("clock")).unwrap();
    }

    /// Callers take turns at the gateways, so two friends never share one if there are two.
    fn next_gateway(&self) -> String {
        self.url_of_replica("gateway", self.callers.fetch_add(1, Relaxed) % self.replicas().len())
    }

    pub(crate) fn visitor(&self) -> Caller {
        Caller::visitor(&self.next_gateway())
    }

    pub(crate) fn guest(&self) -> impl Future<Output = Caller> + use<> {
        let url = self.next_gateway();
        async move { Caller::guest(&url).await }
    }

    pub(crate) fn backend(&self) -> Caller {
        self.visitor().bearing(API_KEY)
    }

    pub(crate) fn moderator(&self) -> Caller {
        self.visitor().bearing(MODERATOR_KEY)
    }

    /// One of the backend's users, named as their external id, with a token that it has issued.
    pub(crate) async fn member(&self, external_id: &str) -> Caller {
        let backend = self.backend();
        let ensured =
            backend.ensure_player(Member::new(external_id).name(external_id)).await.unwrap();
        let id = ensured.player.unwrap().id;
        let mut member = backend.bearing(&backend.issue_token(&id, None).await.unwrap().token);
        member.id = id;
        member
    }

    /// A match between the members Ana and Ben.
    pub(crate) async fn fixture(&self, terms: impl FnOnce(NewMatch) -> NewMatch) -> Table {
        let (x, o) = (self.member("Ana").await, self.member("Ben").await.unary());
        let room =
            self.backend().create_match(terms(NewMatch::between(&x.id, "ext:Ben"))).await.unwrap();
        Table { x, o, room }
    }

    /// Two friends whose first game has just begun. X uses `Play` and O does not, so each test tries both.
    pub(crate) async fn table(&self) -> Table {
        let (x, o) = (self.guest(), self.guest());
        Table::seat(x.await, o.await.unary()).await
    }

    pub(crate) async fn timed_table(&self, initial: f64, increment: f64) -> Table {
        Table::playing_by(timed(initial, increment), self.guest().await, self.guest().await).await
    }
}
