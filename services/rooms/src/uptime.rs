//! The record of when players could move, from which outages follow.
//!
//! About once a second, a replica that a gateway can reach writes a heartbeat to the database. So one
//! heartbeat shows that the whole way of a move was open, and a gap between two is an outage, whatever
//! its cause. No deadline is enforced until there is a heartbeat after it.

use std::{sync::Arc, time::Duration};

use noughts_service::{Health, Shutdown};
use noughts_store::StoreError;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use crate::{
    clock::Clock,
    observe,
    room::{Outage, Time},
    store::{Heartbeat, Store, UptimeSpan},
};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// Between heartbeats the record is only read, which tells more exactly when a stall began.
const READ_INTERVAL: Duration = Duration::from_millis(200);
/// A heartbeat that looks older may only mean that the database's clock has been corrected.
const LONGEST_AGE_BELIEVED: Duration = Duration::from_secs(2);
/// Gateways probe more than twice in this time.
const PROBE_TIMEOUT: Duration = Duration::from_millis(600);
/// What is left of `--outage-after` for a gateway to turn to another replica.
const TIME_TO_FAIL_OVER: Duration = Duration::from_millis(400);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
/// How long a call waits for a heartbeat.
const CONFIRM_TIMEOUT: Duration = Duration::from_secs(2);
/// Or for `--close-after` if that is longer, since by then every open room has been due.
const OUTAGES_KEPT_FOR: Duration = Duration::from_hours(365 * 24);

/// Where players' calls come from.
pub enum Gateways {
    /// This process's own, which serves until the shutdown.
    InProcess(Shutdown),
    /// Other processes, which say with each probe that they are serving.
    Remote,
}

pub(crate) struct Uptime {
    pub clock: Arc<Clock>,
    outage_after: Duration,
    known: watch::Sender<KnownUptime>,
    heartbeat_wanted: Notify,
}

/// What this replica has read of the record.
#[derive(Clone, Default)]
pub(crate) struct KnownUptime {
    /// The latest heartbeat's.
    pub alive_time: Time,
    /// Oldest first.
    pub outages: Arc<[Outage]>,
    /// When the last finished attempt at a heartbeat began.
    attempt_time: Time,
}

/// The task that writes heartbeats, and reads those of other replicas.
pub(crate) struct UptimeRecorder {
    uptime: Arc<Uptime>,
    store: Arc<Store>,
    gateways: Gateways,
    health: Health,
    kept_for: Duration,
    latest: Option<UptimeSpan>,
    /// When this replica last found all well while no heartbeat was due.
    all_well_time: Option<Time>,
}

impl Uptime {
    pub(crate) fn new(outage_after: Duration) -> Self {
        let (clock, known) = (Clock::new().into(), watch::Sender::default());
        Self { clock, outage_after, known, heartbeat_wanted: Notify::new() }
    }

    pub(crate) fn known(&self) -> KnownUptime {
        self.known.borrow().clone()
    }

    pub(crate) fn alive_time(&self) -> Time {
        self.known.borrow().alive_time
    }

    /// An outage that is still going on, or has yet to be recorded.
    pub(crate) fn open_outage(&self, now: Time) -> Option<Outage> {
        let start = self.alive_time();
        (start.until(now) > self.outage_after).then_some(Outage { start, end: now })
    }

    /// If an outage may just have ended, waits until it is recorded.
    pub(crate) async fn catch_up(&self, now: Time) {
        if self.open_outage(now).is_some() {
            Box::pin(self.confirm(now - self.outage_after)).await;
        }
    }

    /// Waits for a heartbeat at `time` or later. False if none can be had.
    pub(crate) async fn confirm(&self, time: Time) -> bool {
        let (asked, mut known) = (self.clock.now(), self.known.subscribe());
        if self.alive_time() < time {
            self.heartbeat_wanted.notify_one();
            let settled = known.wait_for(|it| it.alive_time >= time || it.attempt_time >= asked);
            let _ = timeout(CONFIRM_TIMEOUT, settled).await;
        }
        self.alive_time() >= time
    }

    /// Waits until there is a later outage than the one given, and gives the latest.
    pub(crate) async fn next_outage(&self, last: Option<Outage>) -> Option<Outage> {
        let mut known = self.known.subscribe();
        let known = known.wait_for(|known| known.outages.last() != last.as_ref()).await.ok()?;
        known.outages.last().copied()
    }
}

impl UptimeRecorder {
    pub(crate) fn new(
        uptime: Arc<Uptime>,
        store: Arc<Store>,
        gateways: Gateways,
        health: Health,
        close_after: Duration,
    ) -> Self {
        let kept_for = close_after.max(OUTAGES_KEPT_FOR);
        Self { uptime, store, gateways, health, kept_for, latest: None, all_well_time: None }
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(mut self) {
        let (uptime, health, success) = (self.uptime.clone(), self.health.clone(), Notify::new());
        let is_shared = self.store.shared().is_some();
        let recording = async {
            let mut is_wanted = false;
            loop {
                let attempt_time = uptime.clock.now();
                let attempt = self.attempt(is_wanted).await;
                uptime.known.send_modify(|known| known.attempt_time = attempt_time);
                match attempt {
                    Ok(()) => success.notify_one(),
                    // Calls meet the same failure, and log it.
                    Err(error) => {
                        tracing::debug!("no heartbeat was stored: {error}");
                        sleep(PAUSE_AFTER_FAILURE).await;
                    }
                }
                let due = uptime.clock.now().until(uptime.alive_time() + HEARTBEAT_INTERVAL);
                let pause = due.clamp(PAUSE_AFTER_FAILURE / 10, READ_INTERVAL);
                is_wanted = timeout(pause, uptime.heartbeat_wanted.notified()).await.is_ok();
            }
        };
        // The others' heartbeats would hide that this replica's rooms cannot be played in. So it gives
        // them up before that has lasted as long as an outage.
        let watchdog = async {
            if !is_shared {
                return;
            }
            let limit = uptime.outage_after.saturating_sub(TIME_TO_FAIL_OVER);
            loop {
                let outcome = timeout(limit, success.notified()).await;
                let outcome = outcome.map_err(|_| "the database is slow or out of reach");
                health.depend_on("the record of uptime", &outcome).await;
            }
        };
        tokio::join!(recording, watchdog);
    }

    /// Writes a heartbeat if one is due or wanted, and a gateway can reach this replica.
    async fn attempt(&mut self, is_wanted: bool) -> Result<(), StoreError> {
        let is_reachable = self.is_reachable().await;
        let Some(last) = self.read().await? else {
            let first = self.store.last_write_of_format_1().await?;
            self.store.start_uptime(first.unwrap_or(self.uptime.clock.now())).await?;
            return Box::pin(self.attempt(true)).await;
        };
        let now = self.uptime.clock.now();
        let silence = last.time.until(now);
        if !is_reachable {
            return Ok(());
        }
        if silence < HEARTBEAT_INTERVAL && !is_wanted {
            self.all_well_time = Some(now);
            return Ok(());
        }
        // It is taken, since a read says nothing of how long a write then stalls.
        let stalled = self.all_well_time.take().map_or(silence, |time| time.until(now));
        let outage_after = self.uptime.outage_after;
        if stalled <= outage_after || !is_an_outage(silence, last.age, outage_after) {
            self.store.store_heartbeat(last, now).await?;
        } else if self.store.store_outage(last, now).await? {
            tracing::warn!(
                "nobody could move for {silence:.1?}; that time is given back to every game"
            );
            observe::count_outage(silence);
            self.store.forget_outages_before(last.time - self.kept_for).await?;
        }
        self.read().await.map(drop)
    }

    async fn is_reachable(&self) -> bool {
        match &self.gateways {
            Gateways::InProcess(shutdown) if shutdown.is_cancelled() => {
                sleep(PROBE_TIMEOUT).await;
                false
            }
            Gateways::InProcess(_) => true,
            Gateways::Remote => {
                timeout(PROBE_TIMEOUT, self.health.next_gateway_probe()).await.is_ok()
            }
        }
    }

    /// None before the first heartbeat.
    async fn read(&mut self) -> Result<Option<Heartbeat>, StoreError> {
        let (mut spans, mut heartbeat) = self.store.uptime_since(self.latest).await?;
        // A database that was restored from a backup has another history.
        let continues = self.latest.is_some() && spans.first() == self.latest.as_ref();
        if self.latest.is_some() && !continues {
            (spans, heartbeat) = self.store.uptime_since(None).await?;
        }
        self.latest = spans.last().copied();
        let Some(heartbeat) = heartbeat else { return Ok(None) };
        self.uptime.clock.agree_with(heartbeat.time, heartbeat.age.min(LONGEST_AGE_BELIEVED));
        self.uptime.known.send_modify(|known| {
            known.alive_time = heartbeat.time;
            if !continues || spans.len() > 1 {
                let earlier = known.outages.iter().copied().filter(|_| continues);
                let new = spans.iter().skip(continues.into()).filter_map(|span| span.outage);
                known.outages = earlier.chain(new).collect();
            }
        });
        Ok(Some(heartbeat))
    }
}

/// `silence` is from the last heartbeat's time until this replica's, and `age` is the same stretch by the
/// database's clock. What is left over is how far this replica's clock is ahead of the last writer's, which
/// is an outage only if it is a jump.
fn is_an_outage(silence: Duration, age: Duration, outage_after: Duration) -> bool {
    age.max(silence.saturating_sub(age)) > outage_after
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replica_whose_clock_is_a_second_ahead_finds_no_outage() {
        let outage = |silence, age| {
            is_an_outage(
                Duration::from_millis(silence),
                Duration::from_millis(age),
                Duration::from_secs(2),
            )
        };
        assert!(!outage(2000, 2000) && !outage(2900, 1400));
        assert!(outage(2001, 2001) && outage(3100, 1000));
    }
}
