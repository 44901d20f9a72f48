//! How the rest of the service asks the scheduler to look at a room.

use std::{collections::HashMap, sync::Arc, time::Duration};

use noughts_base::Time;
use noughts_proto::RoomId;
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, mpsc},
    time::timeout,
};

use crate::clock::Clock;

/// How soon the scheduler notices a due time that another replica has stored.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A failure expires after this long, which is more than an attempt and its lease take.
const FAILURE_LIFETIME: Duration = Duration::from_secs(10);
pub(crate) const QUEUE_LENGTH: usize = 8192;

#[derive(Clone)]
pub(crate) struct JobQueue {
    rooms: mpsc::Sender<RoomId>,
    /// The jobs that keep failing, whose leases hide their age from the database.
    failing: Arc<Mutex<HashMap<RoomId, Failure>>>,
    poll_now: Arc<Notify>,
    clock: Arc<Clock>,
}

struct Failure {
    due_time: Time,
    last_try: Time,
}

impl JobQueue {
    pub(crate) fn new(clock: Arc<Clock>) -> (Self, mpsc::Receiver<RoomId>) {
        let (rooms, queued) = mpsc::channel(QUEUE_LENGTH);
        (Self { rooms, failing: Arc::default(), poll_now: Arc::default(), clock }, queued)
    }

    /// Asks for a room's job to be run now. If the queue is full, the job runs when it falls due.
    pub(crate) fn push(&self, id: RoomId) {
        let _ = self.rooms.try_send(id);
    }

    pub(crate) fn backlog(&self) -> usize {
        self.rooms.max_capacity() - self.rooms.capacity()
    }

    /// Wakes the scheduler if a clock may run out before its next poll.
    pub(crate) fn wake_if_soon(&self, clock_expiry: Time) {
        if self.clock.now().until(clock_expiry) < 2 * POLL_INTERVAL {
            self.poll_now.notify_one();
        }
    }

    /// Waits until the scheduler's next poll of the database, for at most `pause`.
    pub(crate) async fn next_poll(&self, pause: Duration) {
        let _ = timeout(pause.min(POLL_INTERVAL), self.poll_now.notified()).await;
    }

    /// `due_time` is `None` for an unreadable room, which counts as due since its first failure.
    pub(crate) fn note_failure(&self, id: RoomId, due_time: Option<Time>) {
        let now = self.clock.now();
        let first = Failure { due_time: due_time.unwrap_or(now), last_try: now };
        self.failing.lock().entry(id).or_insert(first).last_try = now;
    }

    pub(crate) fn note_success(&self, id: RoomId) {
        self.failing.lock().remove(&id);
    }

    /// Drops the failures that have not recurred, since another replica has run those jobs.
    pub(crate) fn expire_failures(&self) {
        let now = self.clock.now();
        self.failing.lock().retain(|_, failure| failure.last_try.until(now) < FAILURE_LIFETIME);
    }

    /// When the oldest job that is failing here fell due.
    pub(crate) fn oldest_failure(&self) -> Option<Time> {
        self.failing.lock().values().map(|failure| failure.due_time).min()
    }
}
