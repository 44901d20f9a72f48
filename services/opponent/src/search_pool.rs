//! Runs searches on threads of their own, at a lower priority than the rest of the process.

use std::{
    num::NonZero,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use noughts_base::InFlight;
use noughts_engine::TimeIsUp;
use noughts_locales::message;
use noughts_proto::v1::ErrorReason;
use tokio::{
    sync::{Semaphore, oneshot},
    time::timeout,
};
use tonic::Status;

/// One search needs up to 8 MiB, so two pools of this many stay within 128.
const MAX_THREADS: usize = 8;
/// Searches are cut short so that all who wait are served within about this long.
const BACKLOG_CLEARED_IN: Duration = Duration::from_secs(1);
const MAX_WAIT: Duration = Duration::from_secs(2);

/// Runs at most one search for each core at a time.
pub(crate) struct SearchPool {
    threads: u32,
    permits: Arc<Semaphore>,
    /// How many callers are searching or waiting for a permit.
    callers: Arc<InFlight>,
    niceness: i32,
}

impl SearchPool {
    /// A pool with a higher `niceness` gets the processor after one with a lower.
    pub(crate) fn new(niceness: i32) -> Self {
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
        let permits = Arc::new(Semaphore::new(threads));
        Self { threads: threads as u32, permits, callers: Arc::default(), niceness }
    }

    /// Time is up after `budget`, sooner if others wait, and at once if the caller hangs up.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        budget: Duration,
        search: impl FnOnce(TimeIsUp) -> T + Send + 'static,
    ) -> Result<T, Status> {
        let _counted = self.callers.enter();
        let permit = timeout(MAX_WAIT, self.permits.clone().acquire_owned()).await.map_err(busy)?;
        let (reply, answer) = oneshot::channel();
        let (threads, callers, niceness) = (self.threads, self.callers.clone(), self.niceness);
        let started = Instant::now();
        // A thread cannot raise its priority again, so none is borrowed from tokio.
        let thinking = thread::Builder::new().name("thinker".into()).spawn(move || {
            let _permit = permit;
            lower_priority(niceness);
            let found = search(&|| {
                // At any niceness a thread keeps its core for milliseconds, and a move would wait.
                thread::yield_now();
                let waiting = callers.count().saturating_sub(threads);
                let share = (BACKLOG_CLEARED_IN * threads).checked_div(waiting).unwrap_or(budget);
                reply.is_closed() || started.elapsed() >= budget.min(share)
            });
            let _ = reply.send(found);
        });
        thinking.map_err(busy)?;
        answer.await.map_err(busy)
    }
}

fn busy<E>(_: E) -> Status {
    ErrorReason::ServiceUnavailable.status(message!("error-computer-busy"))
}

/// Only on Linux does a thread have a niceness of its own.
fn lower_priority(#[allow(unused_variables)] niceness: i32) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(niceness);
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tokio::task::JoinSet;

    use super::*;

    const FOR_EVER: Duration = Duration::MAX;

    fn until_time_is_up(time_is_up: TimeIsUp) {
        while !time_is_up() {
            thread::yield_now();
        }
    }

    #[tokio::test]
    async fn a_search_stops_when_its_caller_hangs_up() {
        let ((started, has_started), (stopped, has_stopped)) =
            (oneshot::channel(), mpsc::channel());
        let pool = SearchPool::new(0);
        tokio::select! {
            _ = has_started => {}
            _ = pool.run(FOR_EVER, move |time_is_up| {
                started.send(()).unwrap();
                until_time_is_up(time_is_up);
                stopped.send(()).unwrap();
            }) => panic!("it had no reason to stop"),
        }
        has_stopped.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(pool.callers.count(), 0);
    }

    #[tokio::test]
    async fn a_search_is_cut_short_for_those_who_wait() {
        let (pool, mut callers) = (Arc::new(SearchPool::new(0)), JoinSet::new());
        for pool in vec![pool; 20 * MAX_THREADS] {
            callers.spawn(async move { pool.run(FOR_EVER, until_time_is_up).await });
        }
        callers.join_next().await.unwrap().unwrap().unwrap();
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn only_the_searching_thread_gets_a_lower_priority() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        let searching = SearchPool::new(5).run(FOR_EVER, move |_| niceness()).await.unwrap();
        assert_eq!((searching, niceness()), (19.min(before + 5), before));
    }
}
