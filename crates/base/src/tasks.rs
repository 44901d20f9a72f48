//! Background tasks that the process cannot do without.

use std::{panic::AssertUnwindSafe, process};

use futures_util::{FutureExt, future::BoxFuture};
/// Cancelled when the process, a service or a connection is to stop.
pub use tokio_util::sync::CancellationToken as Shutdown;
use tokio_util::task::TaskTracker;

/// A service's background tasks. Each is [`supervised`].
#[derive(Default)]
pub struct Tasks {
    stopping: Shutdown,
    tracker: TaskTracker,
}

impl Tasks {
    /// The task is dropped when the service stops.
    pub fn spawn(&self, name: &'static str, task: impl Future<Output = ()> + Send + 'static) {
        // Boxed, so that tokio's task machinery is compiled once and not for each task.
        let task = self.stopping.clone().run_until_cancelled_owned(task.boxed());
        self.spawn_boxed(name, task.map(drop).boxed());
    }

    /// The task is told when the service stops, and is waited for.
    pub fn spawn_to_finish<F>(&self, name: &'static str, task: impl FnOnce(Shutdown) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.spawn_boxed(name, task(self.stopping.clone()).boxed());
    }

    pub async fn stop(self) {
        self.stopping.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }

    fn spawn_boxed(&self, name: &'static str, task: BoxFuture<'static, ()>) {
        self.tracker.spawn(supervised(name, task));
    }
}

/// Runs a task, and ends the process if it panics. Without its committer or scheduler a server
/// would look ready and do nothing, whereas a restart loses nothing that was acknowledged.
pub async fn supervised<T>(name: &'static str, task: impl Future<Output = T>) -> T {
    AssertUnwindSafe(task).catch_unwind().await.unwrap_or_else(|_| {
        tracing::error!("the {name} has failed, so this process exits; start it again");
        process::exit(1)
    })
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
