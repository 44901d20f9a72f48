//! A service that works between calls too, and so has to be stopped.

use futures_util::future::BoxFuture;
use tokio_util::task::TaskTracker;

use crate::{Handler, Shutdown};

/// What a service does between calls.
#[derive(Default)]
pub struct Tasks {
    stopping: Shutdown,
    tracker: TaskTracker,
}

pub struct Running {
    handler: Handler,
    tasks: Tasks,
    close: BoxFuture<'static, ()>,
}

impl Tasks {
    /// The task is dropped when the service stops.
    pub fn spawn(&self, task: impl Future<Output: Send> + Send + 'static) {
        let stopping = self.stopping.clone();
        self.tracker.spawn(async move { _ = stopping.run_until_cancelled(task).await });
    }

    /// The task is told when the service stops, and is waited for.
    pub fn spawn_to_finish<F>(&self, task: impl FnOnce(Shutdown) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.tracker.spawn(task(self.stopping.clone()));
    }
}

impl Running {
    /// `close` runs once the tasks have ended.
    pub fn new(
        handler: Handler,
        tasks: Tasks,
        close: impl Future<Output = ()> + Send + 'static,
    ) -> Self {
        Self { handler, tasks, close: Box::pin(close) }
    }

    pub fn handler(&self) -> Handler {
        self.handler.clone()
    }

    pub async fn stop(self) {
        let Tasks { stopping, tracker } = self.tasks;
        stopping.cancel();
        tracker.close();
        tracker.wait().await;
        self.close.await;
    }
}
