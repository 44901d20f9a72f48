//! The record of when players could move, from which outages follow.
//!
//! About once a second, a replica that a gateway can reach writes a heartbeat to the database. So
//! one heartbeat shows that the whole way of a move was open, and a gap between two is an outage,
//! whatever its cause. No deadline is enforced until there is a heartbeat after it.

mod recorder;

use std::{sync::Arc, time::Duration};

use noughts_base::Time;
use tokio::{
    sync::{Notify, watch},
    time::timeout,
};

pub use self::recorder::Gateways;
pub(crate) use self::recorder::UptimeRecorder;
use crate::{clock::Clock, room::Outage};

/// How long a call waits for a heartbeat.
const CONFIRM_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Uptime {
    pub clock: Arc<Clock>,
    outage_after: Duration,
    known: watch::Sender<KnownUptime>,
    heartbeat_wanted: Notify,
}

/// What this replica has read of the `uptime` table.
#[derive(Clone, Default)]
pub(crate) struct KnownUptime {
    /// The time of the latest heartbeat.
    pub alive_time: Time,
    /// Oldest first.
    pub outages: Arc<[Outage]>,
    /// When the last finished attempt at a heartbeat began.
    attempt_time: Time,
}

impl Uptime {
    pub(crate) fn new(clock: Arc<Clock>, outage_after: Duration) -> Self {
        Self { clock, outage_after, known: Default::default(), heartbeat_wanted: Notify::new() }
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

    /// Waits for a heartbeat at `time` or later. Returns false if none comes.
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
