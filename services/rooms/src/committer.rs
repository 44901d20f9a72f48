//! The one task that writes. Whatever arrives during one flush of the disk shares the next, which is
//! where the speed comes from. Nobody hears of a change before this task has committed it.

use std::{sync::Arc, time::Instant};

use noughts_service::{
    Shutdown,
    observe::{Cause, Span},
    stopping,
};
use opentelemetry::{context::FutureExt, trace::SpanKind};
use tokio::sync::{mpsc, oneshot};
use tonic::Status;

use crate::{
    cache::WritePermit,
    chores::ChoreQueue,
    inbox::Inboxes,
    observe,
    peers::Announcer,
    record::Write,
    store::{BatchError, LARGEST_BATCH, Outcome, Store},
};

/// Callers wait when this many writes are ahead of them.
const QUEUE_LENGTH: usize = 4096;

pub(crate) struct CommitQueue(mpsc::Sender<Job>);

pub(crate) struct Committer {
    jobs: mpsc::Receiver<Job>,
    store: Arc<Store>,
    inboxes: Arc<Inboxes>,
    chores: ChoreQueue,
    peers: Announcer,
}

struct Job {
    write: Write,
    permit: WritePermit,
    /// The span in which its caller waits.
    waiting: Option<Cause>,
    reply: oneshot::Sender<Result<Outcome, Status>>,
}

impl CommitQueue {
    /// Once queued, the write is committed and announced even if this future is dropped.
    pub(crate) async fn commit(
        &self,
        write: Write,
        permit: WritePermit,
    ) -> Result<Outcome, Status> {
        let (reply, outcome) = oneshot::channel();
        let span = Span::after(Cause::current(), "commit", SpanKind::Internal);
        span.iter().for_each(|span| span.describe(observe::attributes_of(&write.record.room)));
        let waiting = span.as_ref().and_then(Span::cause);
        self.0.send(Job { write, permit, waiting, reply }).await.map_err(|_| stopping())?;
        outcome.await.map_err(|_| stopping())?
    }
}

impl Committer {
    pub(crate) fn new(
        store: Arc<Store>,
        inboxes: Arc<Inboxes>,
        chores: ChoreQueue,
        peers: Announcer,
    ) -> (CommitQueue, Self) {
        let (queue, jobs) = mpsc::channel(QUEUE_LENGTH);
        (CommitQueue(queue), Self { jobs, store, inboxes, chores, peers })
    }

    /// Runs until `stopping`, and then until the queue is empty.
    pub(crate) async fn run(mut self, stopping: Shutdown) {
        let mut batch = Vec::new();
        loop {
            match stopping.run_until_cancelled(self.jobs.recv_many(&mut batch, LARGEST_BATCH)).await
            {
                Some(0) => return,
                Some(_) => {}
                None => break,
            }
            self.gather(&mut batch).await;
            self.commit(&mut batch).await;
        }
        self.jobs.close();
        while self.jobs.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
            self.commit(&mut batch).await;
        }
    }

    /// Lets the calls that are already on their way join the batch. An idle server has none, and does not wait.
    async fn gather(&mut self, batch: &mut Vec<Job>) {
        loop {
            tokio::task::yield_now().await;
            if self.jobs.is_empty() || batch.len() == LARGEST_BATCH {
                return;
            }
            self.jobs.recv_many(batch, LARGEST_BATCH - batch.len()).await;
        }
    }

    async fn commit(&self, batch: &mut Vec<Job>) {
        let writes: Vec<_> = batch.iter().map(|job| &job.write).collect();
        // A failure is logged once for the batch, in the trace of its first write.
        let trace = writes.first().and_then(|write| write.record.cause);
        let storing = self.store_all(batch, &writes);
        let outcomes = storing.with_context(trace.map(Cause::context).unwrap_or_default()).await;
        let stored =
            writes.iter().zip(&outcomes).filter(|(_, it)| matches!(it, Ok(Outcome::Stored)));
        self.peers.announce(stored.map(|(write, _)| &write.record.room));
        for (job, outcome) in batch.drain(..).zip(outcomes) {
            self.finish(job, outcome);
        }
    }

    async fn store_all(&self, batch: &[Job], writes: &[&Write]) -> Vec<Result<Outcome, Status>> {
        let span = |job: &Job| self.store.span_of_a_batch(job.waiting, batch.len());
        let (spans, start) = (Vec::from_iter(batch.iter().filter_map(span)), Instant::now());
        let outcomes = match self.store.write(writes).await {
            Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
            // One bad write must not fail the others.
            Err(BatchError::Conflict) => self.write_singly(writes).await,
            Err(BatchError::Rejected(error)) => {
                spans.iter().for_each(|span| error.mark(span));
                self.write_singly(writes).await
            }
            Err(BatchError::Unknown(error)) => {
                spans.iter().for_each(|span| error.mark(span));
                vec![Err(error.into()); writes.len()]
            }
        };
        observe::count_commit(writes.len(), start.elapsed(), outcomes.iter().any(Result::is_err));
        outcomes
    }

    async fn write_singly(&self, writes: &[&Write]) -> Vec<Result<Outcome, Status>> {
        let mut outcomes = Vec::with_capacity(writes.len());
        for &write in writes {
            match self.store.write(&[write]).await {
                Ok(outcome) => outcomes.push(Ok(outcome[0])),
                Err(BatchError::Conflict) => outcomes.push(Ok(Outcome::Conflict)),
                Err(BatchError::Rejected(error)) => outcomes.push(Err(error.into())),
                // Each of the rest would wait as long to fail in the same way.
                Err(BatchError::Unknown(error)) => {
                    outcomes.resize(writes.len(), Err(error.into()));
                    break;
                }
            }
        }
        outcomes
    }

    fn finish(&self, Job { write, permit, reply, .. }: Job, outcome: Result<Outcome, Status>) {
        let room = &write.record.room;
        match outcome {
            Ok(Outcome::Stored) => {
                observe::count_stored(&write);
                permit.room.learn(&write.record);
                self.inboxes.wake(room.players(), room.id);
                if room.computer_to_move().is_some() {
                    self.chores.suggest(room.id);
                } else if let Some(flag_time) = room.flag_time() {
                    self.chores.expect(flag_time);
                }
            }
            Ok(Outcome::Conflict) | Err(_) => {
                permit.room.forget();
                self.inboxes.wake(room.players(), room.id);
            }
            Ok(Outcome::AlreadyCreated(_) | Outcome::TooManyRooms) => {}
        }
        drop(permit);
        // The caller may have hung up.
        let _ = reply.send(outcome);
    }
}
