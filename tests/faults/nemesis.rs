//! The deployment under test, and the ways to hurt it.

use std::{
    collections::BTreeMap,
    sync::atomic::Ordering::Relaxed,
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use rustix::process::Signal;

use super::{
    database::{Database, DatabaseFault},
    players::{Crowd, HOSTS_NAME},
    prompt_players::QUICK_CLAIM,
};
use crate::harness::*;

/// Faults are mended in this order, since a service does not start without its database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    Postgres(DatabaseFault),
    /// A batch of moves is one statement, which commits by itself.
    CutBatchFromReply,
    /// Making or joining a room takes a transaction.
    CutCommitFromReply,
    CutClientsFromReplies,
    KillNats,
    Freeze(&'static str),
    Kill(&'static str),
    GatewaysDisagree,
}

pub(super) const KINDS: [Fault; 21] = [
    Fault::Postgres(DatabaseFault::Freeze),
    Fault::Postgres(DatabaseFault::Crash),
    Fault::Postgres(DatabaseFault::FullDisk),
    Fault::Postgres(DatabaseFault::StopStandby),
    Fault::Postgres(DatabaseFault::FailOverByCrash),
    Fault::Postgres(DatabaseFault::FailOverByFencing),
    Fault::CutBatchFromReply,
    Fault::CutCommitFromReply,
    Fault::CutClientsFromReplies,
    Fault::KillNats,
    Fault::Freeze("gateway"),
    Fault::Freeze("matchmaking"),
    Fault::Freeze("rooms"),
    Fault::Freeze("opponent"),
    Fault::Freeze("notifier"),
    Fault::Kill("gateway"),
    Fault::Kill("matchmaking"),
    Fault::Kill("rooms"),
    Fault::Kill("opponent"),
    Fault::Kill("notifier"),
    Fault::GatewaysDisagree,
];

/// Between rounds, so that each fault meets games in full swing.
const MOVES_BETWEEN: u64 = 60;

pub(super) struct Deployment {
    suite: Suite,
    to_gateways: [Proxy; 2],
    database: Database,
}

impl Deployment {
    pub(super) fn start(hook: &Receiver, gives_outages_back: bool) -> Self {
        let database = Database::start();
        let mut suite =
            Suite::stopped(Layout::Replicas, &["--notify-after=200ms", QUICK_CLAIM, KEY_FLAGS[0]]);
        suite.has_outages = gives_outages_back;
        suite.flags.extend(hook.webhook_flags());
        suite.has_notifier = true;
        suite.database_url = Some(database.url.clone());
        suite.restart();
        let to_gateways =
            [0, 1].map(|replica| Proxy::to(&suite.url_of_replica("gateway", replica)));
        Self { suite, to_gateways, database }
    }

    pub(super) fn gateway_urls(&self) -> [String; 2] {
        self.to_gateways.each_ref().map(|proxy| proxy.url.clone())
    }

    /// Past the proxies, which lose replies.
    pub(super) fn direct_gateway_urls(&self) -> [String; 2] {
        [0, 1].map(|replica| self.suite.url_of_replica("gateway", replica))
    }

    pub(super) async fn outages(&self) -> String {
        self.suite.sql("rooms", "SELECT count(outage_time) FROM uptime").await.remove(0)
    }

    /// Deals faults from shuffled packs of those kinds, up to three at a time, and counts them.
    pub(super) fn inject(
        &mut self,
        kinds: &[Fault],
        count: u64,
        seed: u64,
        crowd: &Crowd,
    ) -> BTreeMap<Fault, u32> {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut faults = Vec::new();
        while faults.len() < count as usize {
            let mut pack = kinds.to_vec();
            pack.shuffle(&mut rng);
            faults.extend(pack);
        }
        faults.truncate(count as usize);

        let mut injected = BTreeMap::new();
        while !faults.is_empty() && play_goes_on(crowd) {
            let mut round = faults.split_off(faults.len().saturating_sub(rng.random_range(1..=3)));
            round.sort();
            let mut missed = Vec::new();
            for &fault in round.iter().rev() {
                // One replica, the other, or both.
                let replicas = [0..1, 1..2, 0..2][rng.random_range(0..3)].clone();
                println!("{} {fault:?} on {replicas:?}", now());
                missed.extend((!self.cause(fault, replicas)).then_some(fault));
            }
            // From a hiccup to longer than the servers' own limits on waiting, and than the prompt players' time.
            let tenths = if rng.random_ratio(1, 6) { 30..80 } else { 1..25 };
            let trap = round.iter().find_map(|&fault| Some((fault, marker_of(fault)?)));
            for _ in 0..rng.random_range(tenths) {
                if let Some((_, marker)) = trap {
                    self.database.proxies.iter().for_each(|proxy| proxy.cut_the_reply_to(marker));
                }
                sleep(Duration::from_millis(100));
            }
            let has_struck =
                self.database.proxies.iter().map(Proxy::take_replies_cut).sum::<usize>() > 0;
            if let Some((fault, _)) = trap.filter(|_| has_struck) {
                missed.remove(missed.iter().position(|&it| it == fault).unwrap());
            }

            for fault in round {
                self.mend(fault);
                println!("{} {fault:?} is mended", now());
                // One that hit nothing, as when its victim was down already, is dealt again.
                match missed.iter().position(|&it| it == fault) {
                    Some(index) => faults.insert(0, missed.remove(index)),
                    None => *injected.entry(fault).or_default() += 1,
                }
            }
        }
        injected
    }

    pub(super) fn crash_everything(&mut self) {
        self.suite.kill_all();
        self.database.cause(DatabaseFault::Crash);
        self.database.mend();
        self.suite.restart();
    }

    /// False if it has hit nothing, so far.
    fn cause(&mut self, fault: Fault, replicas: std::ops::Range<usize>) -> bool {
        match fault {
            Fault::Postgres(fault) => return self.database.cause(fault),
            Fault::CutBatchFromReply | Fault::CutCommitFromReply => return false,
            Fault::CutClientsFromReplies => {
                self.to_gateways[replicas].iter().for_each(Proxy::lose_replies)
            }
            Fault::KillNats => return self.suite.nats.as_mut().unwrap().process.take().is_some(),
            Fault::Freeze(service) => return self.signal(service, replicas, Signal::STOP) > 0,
            Fault::Kill(service) => {
                return replicas.filter_map(|replica| self.suite.take(service, replica)).count()
                    > 0;
            }
            Fault::GatewaysDisagree => self.suite.make_gateways_disagree(true),
        }
        true
    }

    fn mend(&mut self, fault: Fault) {
        match fault {
            Fault::Postgres(_) => self.database.mend(),
            Fault::CutBatchFromReply | Fault::CutCommitFromReply => {}
            Fault::CutClientsFromReplies => self.to_gateways.iter().for_each(Proxy::cut),
            Fault::KillNats => {
                let nats = self.suite.nats.as_mut().unwrap();
                nats.kill();
                nats.revive();
            }
            Fault::Freeze(service) => _ = self.signal(service, 0..2, Signal::CONT),
            Fault::Kill(service) => self.suite.revive(service),
            Fault::GatewaysDisagree => self.suite.make_gateways_disagree(false),
        }
    }

    fn signal(
        &self,
        service: &'static str,
        replicas: std::ops::Range<usize>,
        signal: Signal,
    ) -> usize {
        let running = replicas.filter_map(|replica| self.suite.replica(service, replica));
        running.inspect(|process| process.signal(signal)).count()
    }
}

/// As the servers' logs and the stored games have it, to tell which fault broke a promise.
fn now() -> noughts_client::v1::Timestamp {
    SystemTime::now().into()
}

/// What is in the requests to PostgreSQL whose replies a fault cuts.
fn marker_of(fault: Fault) -> Option<&'static str> {
    match fault {
        Fault::CutBatchFromReply => Some(HOSTS_NAME),
        Fault::CutCommitFromReply => Some("COMMIT"),
        _ => None,
    }
}

/// False if the players have given up, which the checker will explain.
fn play_goes_on(crowd: &Crowd) -> bool {
    let (enough, started) = (crowd.moves.load(Relaxed) + MOVES_BETWEEN, Instant::now());
    while crowd.moves.load(Relaxed) < enough && started.elapsed() < Duration::from_secs(100) {
        sleep(Duration::from_millis(10));
    }
    crowd.moves.load(Relaxed) >= enough
}
