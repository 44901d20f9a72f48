//! The one task that writes, by group commit: writes that arrive during one disk flush share the
//! next, which is where the speed comes from. No change is published before it is committed.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use noughts_base::{
    LogThrottle, Shutdown,
    observe::{Span, TraceParent, Wait},
};
use noughts_service::{stopping, storage::StorageError};
use noughts_store::StoreError;
use opentelemetry::{context::FutureExt, trace::SpanKind};
use tokio::sync::{Notify, mpsc, oneshot};
use tonic::Status;

use crate::{
    announcer::Announcer,
    cache::WritePermit,
    inboxes::Inboxes,
    job_queue::JobQueue,
    metrics,
    store::{BatchError, MAX_BATCH_SIZE, Outcome, Store},
    write::Write,
};

/// Callers wait when this many writes are ahead of them.
const QUEUE_LENGTH: usize = 4096;

const SLOW_COMMIT: Duration = Duration::from_millis(500);
const WARNING_INTERVAL: Duration = Duration::from_secs(10);

type CommitResult = Result<Outcome, Status>;

pub(crate) struct CommitQueue(mpsc::Sender<QueuedWrite>);

pub(crate) struct Committer {
    queued: mpsc::Receiver<QueuedWrite>,
    store: Store,
    inboxes: Arc<Inboxes>,
    jobs: JobQueue,
    peers: Announcer,
    game_ends: Arc<Notify>,
    warnings: LogThrottle,
}

struct QueuedWrite {
    write: Write,
    permit: WritePermit,
    /// The span in which the caller waits.
    waiting: Option<TraceParent>,
    in_the_queue: Option<Wait>,
    reply: oneshot::Sender<CommitResult>,
}

impl CommitQueue {
    /// Once queued, the write is committed and announced even if this future is dropped.
    pub(crate) async fn commit(&self, write: Write, permit: WritePermit) -> CommitResult {
        let (reply, outcome) = oneshot::channel();
        let span = Span::after(TraceParent::current(), "commit", SpanKind::Internal);
        span.iter().for_each(|span| span.describe(metrics::attributes_of(&write.record.room)));
        let waiting = span.as_ref().and_then(Span::trace_parent);
        let in_the_queue = Wait::begin("wait for the commit before", waiting);
        self.0
            .send(QueuedWrite { write, permit, waiting, in_the_queue, reply })
            .await
            .map_err(|_| stopping())?;
        outcome.await.map_err(|_| stopping())?
    }
}

impl Committer {
    pub(crate) fn new(
        store: Store,
        inboxes: Arc<Inboxes>,
        jobs: JobQueue,
        peers: Announcer,
        game_ends: Arc<Notify>,
    ) -> (CommitQueue, Self) {
        let (queue, queued) = mpsc::channel(QUEUE_LENGTH);
        let warnings = LogThrottle::every(WARNING_INTERVAL);
        (CommitQueue(queue), Self { queued, store, inboxes, jobs, peers, game_ends, warnings })
    }

    /// Runs until `stopping`, and then until the queue is empty.
    pub(crate) async fn run(mut self, stopping: Shutdown) {
        let mut batch = Vec::new();
        loop {
            match stopping
                .run_until_cancelled(self.queued.recv_many(&mut batch, MAX_BATCH_SIZE))
                .await
            {
                Some(0) => return,
                Some(_) => {}
                None => break,
            }
            self.gather(&mut batch).await;
            self.commit(&mut batch).await;
        }
        self.queued.close();
        while self.queued.recv_many(&mut batch, MAX_BATCH_SIZE).await > 0 {
            self.commit(&mut batch).await;
        }
    }

    /// Lets calls that are in flight join the batch. An idle server has none, and does not wait.
    async fn gather(&mut self, batch: &mut Vec<QueuedWrite>) {
        loop {
            tokio::task::yield_now().await;
            if self.queued.is_empty() || batch.len() == MAX_BATCH_SIZE {
                return;
            }
            self.queued.recv_many(batch, MAX_BATCH_SIZE - batch.len()).await;
        }
    }

    async fn commit(&mut self, batch: &mut Vec<QueuedWrite>) {
        batch.iter_mut().for_each(|queued| queued.in_the_queue = None);
        let start = Instant::now();
        let writes: Vec<_> = batch.iter().map(|queued| &queued.write).collect();
        // The database logs a batch's failure once, and that line goes into the first write's
        // trace.
        let trace = writes.first().and_then(|write| write.record.trace_parent);
        let storing = self.store_all(batch, &writes);
        let outcomes =
            storing.with_context(trace.map(TraceParent::context).unwrap_or_default()).await;
        self.warn_if_slow(start.elapsed());
        let stored =
            writes.iter().zip(&outcomes).filter(|(_, it)| matches!(it, Ok(Outcome::Stored)));
        self.peers.announce(stored.map(|(write, _)| &write.record.room));
        for (queued, outcome) in batch.drain(..).zip(outcomes) {
            self.finish(queued, outcome);
        }
    }

    fn warn_if_slow(&self, took: Duration) {
        if took >= SLOW_COMMIT && self.warnings.allows() {
            tracing::warn!(
                "commits are slow: one took {took:.1?}; check the database's disk, its locks and any standby"
            );
        }
    }

    async fn store_all(&self, batch: &[QueuedWrite], writes: &[&Write]) -> Vec<CommitResult> {
        let span = |queued: &QueuedWrite| self.store.commit_span(queued.waiting, batch.len());
        let (spans, start) = (Vec::from_iter(batch.iter().filter_map(span)), Instant::now());
        let outcomes = match self.store.commit(writes).await {
            Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
            // One bad write must not fail the others.
            Err(BatchError::Conflict) => self.write_singly(writes).await,
            Err(BatchError::Rejected(error)) => {
                spans.iter().for_each(|span| error.fail_span(span));
                self.write_singly(writes).await
            }
            Err(BatchError::Unknown(error)) => {
                spans.iter().for_each(|span| error.fail_span(span));
                vec![Err(unavailable(error)); writes.len()]
            }
        };
        metrics::count_commit(writes.len(), start.elapsed(), outcomes.iter().any(Result::is_err));
        outcomes
    }

    async fn write_singly(&self, writes: &[&Write]) -> Vec<CommitResult> {
        let mut outcomes = Vec::with_capacity(writes.len());
        for &write in writes {
            match self.store.commit(&[write]).await {
                Ok(outcome) => outcomes.push(Ok(outcome[0])),
                Err(BatchError::Conflict) => outcomes.push(Ok(Outcome::Conflict)),
                Err(BatchError::Rejected(error)) => outcomes.push(Err(unavailable(error))),
                // Each remaining write would wait just as long, and fail in the same way.
                Err(BatchError::Unknown(error)) => {
                    outcomes.resize(writes.len(), Err(unavailable(error)));
                    break;
                }
            }
        }
        outcomes
    }

    fn finish(&self, queued: QueuedWrite, outcome: CommitResult) {
        let QueuedWrite { write, permit, reply, .. } = queued;
        let room = &write.record.room;
        match outcome {
            Ok(Outcome::Stored) => {
                metrics::count_stored(&write);
                permit.room.store(&write.record);
                self.inboxes.wake(room.players(), room.id);
                if write.ended_game().is_some() {
                    self.game_ends.notify_one();
                }
                if room.computer_to_move().is_some() {
                    self.jobs.push(room.id);
                } else if let Some(clock_expiry) = room.clock_expiry() {
                    self.jobs.wake_if_soon(clock_expiry);
                }
            }
            Ok(Outcome::Conflict) | Err(_) => {
                permit.room.invalidate();
                self.inboxes.wake(room.players(), room.id);
            }
            Ok(Outcome::AlreadyCreated(_) | Outcome::TooManyRooms) => {}
        }
        drop(permit);
        // The caller may have hung up.
        let _ = reply.send(outcome);
    }
}

fn unavailable(error: StoreError) -> Status {
    StorageError::from(error).into()
}
