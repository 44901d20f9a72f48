//! The deployment under test, and the ways to hurt it.

use std::{
    collections::BTreeMap,
    sync::atomic::Ordering::Relaxed,
    thread::sleep,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use rustix::process::Signal;

use super::players::{Crowd, HOSTS_NAME};
use crate::harness::*;

/// Faults are mended in this order, since a service does not start without its database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    FreezePostgres,
    CrashPostgres,
    CutCommitFromReply,
    CutClientsFromReplies,
    KillNats,
    Freeze(&'static str),
    Kill(&'static str),
    GatewaysDisagree,
}

pub(super) const KINDS: [Fault; 14] = [
    Fault::FreezePostgres,
    Fault::CrashPostgres,
    Fault::CutCommitFromReply,
    Fault::CutClientsFromReplies,
    Fault::KillNats,
    Fault::Freeze("gateway"),
    Fault::Freeze("matchmaking"),
    Fault::Freeze("rooms"),
    Fault::Freeze("opponent"),
    Fault::Kill("gateway"),
    Fault::Kill("matchmaking"),
    Fault::Kill("rooms"),
    Fault::Kill("opponent"),
    Fault::GatewaysDisagree,
];

/// Between rounds, so that each fault meets games in full swing.
const MOVES_BETWEEN: u64 = 60;

pub(super) struct Deployment {
    suite: Suite,
    to_gateways: [Proxy; 2],
    to_postgres: Proxy,
    postgres: Cluster,
    postgres_is_up: bool,
}

impl Deployment {
    pub(super) fn start() -> Self {
        let postgres = Cluster::start(&[]);
        let to_postgres = Proxy::to(&postgres.host_and_port());
        let mut suite = Suite::stopped(Layout::Replicas, &[]);
        suite.database_url =
            Some(postgres.url("postgres").replace(&postgres.host_and_port(), &to_postgres.address));
        suite.restart();
        let to_gateways =
            [0, 1].map(|replica| Proxy::to(&suite.url_of_replica("gateway", replica)));
        Self { suite, to_gateways, to_postgres, postgres, postgres_is_up: true }
    }

    pub(super) fn gateway_urls(&self) -> [String; 2] {
        self.to_gateways.each_ref().map(|proxy| proxy.url.clone())
    }

    /// Deals faults from shuffled packs of every kind, up to three at a time, and counts them.
    pub(super) fn inject(&mut self, count: u64, seed: u64, crowd: &Crowd) -> BTreeMap<Fault, u32> {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut faults = Vec::new();
        while faults.len() < count as usize {
            let mut pack = KINDS;
            pack.shuffle(&mut rng);
            faults.extend(pack);
        }
        faults.truncate(count as usize);

        let mut injected = BTreeMap::new();
        while !faults.is_empty() && play_goes_on(crowd) {
            let mut round = faults.split_off(faults.len().saturating_sub(rng.random_range(1..=3)));
            round.sort();
            for &fault in round.iter().rev() {
                // One replica, the other, or both.
                let replicas = [0..1, 1..2, 0..2][rng.random_range(0..3)].clone();
                self.cause(fault, replicas);
                *injected.entry(fault).or_default() += 1;
            }
            // From a hiccup to longer than the servers' own limits on waiting.
            let tenths = if rng.random_ratio(1, 6) { 30..60 } else { 1..25 };
            for _ in 0..rng.random_range(tenths) {
                if round.contains(&Fault::CutCommitFromReply) {
                    self.to_postgres.cut_the_reply_to(HOSTS_NAME);
                }
                sleep(Duration::from_millis(100));
            }
            round.into_iter().for_each(|fault| self.mend(fault));
        }
        injected
    }

    pub(super) fn crash_everything(&mut self) {
        self.suite.kill_all();
        self.postgres.crash();
        self.postgres.revive();
        self.suite.restart();
    }

    fn cause(&mut self, fault: Fault, replicas: std::ops::Range<usize>) {
        match fault {
            Fault::FreezePostgres if self.postgres_is_up => _ = self.postgres.signal(Signal::STOP),
            Fault::CrashPostgres if self.postgres_is_up => {
                self.postgres.crash();
                self.postgres_is_up = false;
            }
            Fault::FreezePostgres | Fault::CrashPostgres | Fault::CutCommitFromReply => {}
            Fault::CutClientsFromReplies => {
                self.to_gateways[replicas].iter().for_each(Proxy::lose_replies)
            }
            Fault::KillNats => self.suite.nats.as_mut().unwrap().kill(),
            Fault::Freeze(service) => self.signal(service, replicas, Signal::STOP),
            Fault::Kill(service) => {
                replicas.for_each(|replica| drop(self.suite.take(service, replica)))
            }
            Fault::GatewaysDisagree => self.suite.make_gateways_disagree(true),
        }
    }

    fn mend(&mut self, fault: Fault) {
        match fault {
            Fault::FreezePostgres if self.postgres_is_up => _ = self.postgres.signal(Signal::CONT),
            Fault::CrashPostgres if !self.postgres_is_up => {
                self.postgres.revive();
                self.postgres_is_up = true;
            }
            Fault::FreezePostgres | Fault::CrashPostgres | Fault::CutCommitFromReply => {}
            Fault::CutClientsFromReplies => self.to_gateways.iter().for_each(Proxy::cut),
            Fault::KillNats => {
                let nats = self.suite.nats.as_mut().unwrap();
                nats.kill();
                nats.revive();
            }
            Fault::Freeze(service) => self.signal(service, 0..2, Signal::CONT),
            Fault::Kill(service) => self.suite.revive(service),
            Fault::GatewaysDisagree => self.suite.make_gateways_disagree(false),
        }
    }

    fn signal(&self, service: &'static str, replicas: std::ops::Range<usize>, signal: Signal) {
        let running = replicas.filter_map(|replica| self.suite.replica(service, replica));
        running.for_each(|process| process.signal(signal));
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
