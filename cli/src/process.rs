//! What a server asks of the process that it runs in: threads, signals and open files.

use std::{env, io, num::NonZero, process, thread, time::Duration};

use noughts_base::Shutdown;
use tokio::{
    runtime::{Builder, Runtime},
    time::timeout,
};

/// A little under the 5 seconds that the manual promises.
const EXIT_DEADLINE: Duration = Duration::from_millis(4700);
/// Open files that connections may not take, so that the databases and other services stay in reach.
const RESERVED_FILES: u64 = 200;
const ENOUGH_FILES: u64 = 8192;

/// The two stages of stopping.
#[derive(Clone, Default)]
pub(crate) struct Stopping {
    /// Cancelled by SIGTERM or Ctrl-C. The process is then no longer ready, but still serves.
    pub draining: Shutdown,
    /// Cancelled `--drain` later, or at a second signal.
    pub shutdown: Shutdown,
}

impl Stopping {
    pub(crate) fn on_signal(drain: Duration) -> io::Result<Self> {
        let (stopping, mut signals) = (Self::default(), StopSignals::new()?);
        let Self { draining, shutdown } = stopping.clone();
        tokio::spawn(async move {
            signals.next().await;
            draining.cancel();
            if !drain.is_zero() {
                tracing::info!("draining for {drain:?}");
                let _ = timeout(drain, signals.next()).await;
            }
            shutdown.cancel();
            // A thread, since the runtime may be what is stuck. Whatever was acknowledged is on disk.
            thread::spawn(|| {
                thread::sleep(EXIT_DEADLINE);
                process::exit(0)
            });
        });
        Ok(stopping)
    }
}

#[cfg(unix)]
struct StopSignals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl StopSignals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(not(unix))]
struct StopSignals;

#[cfg(not(unix))]
impl StopSignals {
    fn new() -> io::Result<Self> {
        Ok(Self)
    }

    async fn next(&mut self) {
        let _ = tokio::signal::ctrl_c().await;
    }
}

/// With SIGXFSZ caught, a limit on file size fails a write as a full disk does, rather than kill the
/// process.
pub(crate) fn survive_file_size_limits() -> io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    }
    Ok(())
}

/// Raises the limit on open files, which is usually only 1,024, and says how many connections fit in it.
pub(crate) fn allow_many_connections() -> usize {
    let Some(files) = raise_the_file_limit() else { return usize::MAX };
    let connections = files.saturating_sub(RESERVED_FILES).max(files / 4);
    if files < ENOUGH_FILES {
        tracing::warn!(
            "the limit of {files} open files allows only {connections} connections; raise it with \
             `ulimit -n`, or LimitNOFILE in a systemd unit"
        );
    }
    connections.try_into().unwrap_or(usize::MAX)
}

/// `None` if there is no limit.
#[cfg(unix)]
fn raise_the_file_limit() -> Option<u64> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let limit = getrlimit(Resource::Nofile);
    // If this is refused, the old limit stands.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
    getrlimit(Resource::Nofile).current
}

#[cfg(not(unix))]
fn raise_the_file_limit() -> Option<u64> {
    None
}

/// `reserve_a_core` leaves one to the database's threads, or to the server under load. Workers that
/// share a core with those wake each other more, and get no more done.
///
/// Huge pages, keeping freed memory, a single-threaded runtime, rarer checkpoints and delayed
/// commits were each measured, and none lowered the CPU per move.
pub(crate) fn runtime(reserve_a_core: bool) -> io::Result<Runtime> {
    let mut builder = Builder::new_multi_thread();
    if reserve_a_core && env::var_os("TOKIO_WORKER_THREADS").is_none() {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        builder.worker_threads((cores - 1).max(1));
    }
    builder.enable_all().build()
}
