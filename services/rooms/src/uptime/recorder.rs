//! The task that writes this replica's heartbeats, and reads those of the others.

use std::{sync::Arc, time::Duration};

use noughts_base::{Shutdown, Time};
use noughts_service::{Health, storage::Result};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::Uptime;
use crate::{
    metrics,
    room::Outage,
    store::{Heartbeat, Store, UptimeSpan},
};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// Reading between heartbeats tells more exactly when a stall began.
const READ_INTERVAL: Duration = Duration::from_millis(200);
/// A heartbeat that looks older may only mean that the database's clock has been corrected.
const MAX_TRUSTED_AGE: Duration = Duration::from_secs(2);
/// Gateways probe more than twice in this time.
const PROBE_TIMEOUT: Duration = Duration::from_millis(600);
/// A stalled replica reports itself unhealthy this long before `--outage-after`, so that gateways can
/// fail over.
const FAILOVER_TIME: Duration = Duration::from_millis(400);
const RETRY_DELAY: Duration = Duration::from_millis(100);
/// Outages are kept this long, or for `--close-after` if longer: by then every open room has been
/// due.
const OUTAGE_RETENTION: Duration = Duration::from_hours(365 * 24);

/// Where players' calls come from.
pub enum Gateways {
    /// The gateway in this process, which serves until the shutdown.
    InProcess(Shutdown),
    /// Other processes, which say with each probe that they are serving.
    Remote,
}

pub(crate) struct UptimeRecorder {
    uptime: Arc<Uptime>,
    store: Store,
    gateways: Gateways,
    health: Health,
    retention: Duration,
    latest: Option<UptimeSpan>,
    /// When this replica was last reachable and able to read, while no heartbeat was due.
    last_healthy_time: Option<Time>,
}

impl UptimeRecorder {
    pub(crate) fn new(
        uptime: Arc<Uptime>,
        store: Store,
        gateways: Gateways,
        health: Health,
        close_after: Duration,
    ) -> Self {
        let retention = close_after.max(OUTAGE_RETENTION);
        Self { uptime, store, gateways, health, retention, latest: None, last_healthy_time: None }
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(mut self) {
        let (uptime, health, success) = (self.uptime.clone(), self.health.clone(), Notify::new());
        let is_shared = self.store.is_shared();
        let recording = async {
            let mut is_wanted = false;
            loop {
                let attempt_time = uptime.clock.now();
                let attempt = self.attempt(is_wanted).await;
                uptime.known.send_modify(|known| known.attempt_time = attempt_time);
                match attempt {
                    Ok(()) => success.notify_one(),
                    Err(_) => sleep(RETRY_DELAY).await,
                }
                let due = uptime.clock.now().until(uptime.alive_time() + HEARTBEAT_INTERVAL);
                let pause = due.clamp(RETRY_DELAY / 10, READ_INTERVAL);
                is_wanted = timeout(pause, uptime.heartbeat_wanted.notified()).await.is_ok();
            }
        };
        // Other replicas' heartbeats would hide that this one's rooms are stalled. So it reports
        // itself unhealthy before the stall lasts as long as an outage.
        let watchdog = async {
            if !is_shared {
                return;
            }
            let limit = uptime.outage_after.saturating_sub(FAILOVER_TIME);
            loop {
                let outcome = timeout(limit, success.notified()).await;
                let outcome = outcome.map_err(|_| "the database is slow or out of reach");
                health.record_dependency("the record of uptime", &outcome).await;
            }
        };
        tokio::join!(recording, watchdog);
    }

    /// Writes a heartbeat if one is due or wanted, and a gateway can reach this replica.
    async fn attempt(&mut self, is_wanted: bool) -> Result<()> {
        let is_reachable = self.is_reachable().await;
        let Some(last) = self.read().await? else {
            let first = self.store.last_write_of_format_1().await?;
            self.store.start_uptime(first.unwrap_or(self.uptime.clock.now())).await?;
            return Box::pin(self.attempt(true)).await;
        };
        let now = self.uptime.clock.now();
        let gap = last.time.until(now);
        if !is_reachable {
            return Ok(());
        }
        if gap < HEARTBEAT_INTERVAL && !is_wanted {
            self.last_healthy_time = Some(now);
            return Ok(());
        }
        // `take`, since a successful read says nothing of how long the next write stalls.
        let stalled = self.last_healthy_time.take().map_or(gap, |time| time.until(now));
        let outage_after = self.uptime.outage_after;
        if stalled > outage_after && is_an_outage(gap, last.age, outage_after) {
            self.record_outage(last, Outage { start: last.time, end: now }).await?;
        } else {
            self.store.store_heartbeat(last, now).await?;
            // Reads go on while only writes stall, so such a stall may be as old as the last heartbeat.
            let (stalled, end) =
                (stalled.max(gap.min(HEARTBEAT_INTERVAL)), self.uptime.clock.now());
            if stalled + now.until(end) > outage_after {
                self.record_outage(last.renewed(now), Outage { start: last.time, end }).await?;
            }
        }
        self.read().await.map(drop)
    }

    /// Does nothing if another replica has written since `last`.
    async fn record_outage(&self, last: Heartbeat, outage: Outage) -> Result<()> {
        if self.store.store_outage(last, outage).await? {
            let length = outage.start.until(outage.end);
            tracing::warn!(
                "nobody could move for {length:.1?}; that time is given back to every game"
            );
            metrics::count_outage(length);
            self.store.delete_outages_before(outage.start - self.retention).await?;
        }
        Ok(())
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

    /// Reads the latest heartbeat and any new outages. `None` before the first heartbeat.
    async fn read(&mut self) -> Result<Option<Heartbeat>> {
        let (mut spans, mut heartbeat) = self.store.uptime_since(self.latest).await?;
        // A database that was restored from a backup has another history.
        let continues = self.latest.is_some() && spans.first() == self.latest.as_ref();
        if self.latest.is_some() && !continues {
            (spans, heartbeat) = self.store.uptime_since(None).await?;
        }
        self.latest = spans.last().copied();
        let Some(heartbeat) = heartbeat else { return Ok(None) };
        self.uptime.clock.agree_with(heartbeat.time, heartbeat.age.min(MAX_TRUSTED_AGE));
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

/// `gap` is the time since the last heartbeat by this replica's clock, and `age` by the database's.
/// The difference is this replica's lead over the last writer, which is an outage only if it is a
/// jump.
fn is_an_outage(gap: Duration, age: Duration, outage_after: Duration) -> bool {
    age.max(gap.saturating_sub(age)) > outage_after
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replica_whose_clock_is_a_second_ahead_finds_no_outage() {
        let outage = |gap, age| {
            let ms = Duration::from_millis;
            is_an_outage(ms(gap), ms(age), ms(2000))
        };
        assert!(!outage(2000, 2000) && !outage(2900, 1400));
        assert!(outage(2001, 2001) && outage(3100, 1000));
    }
}
