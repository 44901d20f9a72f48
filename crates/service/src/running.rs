//! A service that works between calls too, and so has to be stopped.

use futures_util::future::BoxFuture;
use tokio_util::task::TaskTracker;

use crate::{Handler, Shutdown, supervised};

/// What a service does between calls. Each task is [`supervised`].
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
    pub fn spawn(&self, name: &'static str, task: impl Future<Output: Send> + Send + 'static) {
        self.spawn_to_finish(name, |stopping| async move {
            stopping.run_until_cancelled(task).await;
        });
    }

    /// The task is told when the service stops, and is waited for.
    pub fn spawn_to_finish<F>(&self, name: &'static str, task: impl FnOnce(Shutdown) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.tracker.spawn(supervised(name, task(self.stopping.clone())));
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

#[cfg(test)]
mod tests {
    use std::{env, process::Command};

    use super::*;

    /// The test runs itself again, as the process that is to exit.
    #[tokio::test]
    async fn a_task_that_panics_ends_the_process() {
        const IS_THE_CHILD: &str = "IS_THE_CHILD";
        if env::var_os(IS_THE_CHILD).is_some() {
            tracing_subscriber::fmt().with_writer(std::io::stderr).init();
            let tasks = Tasks::default();
            tasks.spawn("committer", async { panic!("a bug") });
            tasks.tracker.close();
            return tasks.tracker.wait().await;
        }
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["a_task_that_panics_ends_the_process", "--nocapture"]).env(IS_THE_CHILD, "1");
        let output = child.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("the committer has failed"));
    }
}
