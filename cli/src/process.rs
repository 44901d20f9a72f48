//! What a server asks of the process that it runs in: threads, signals and open files.

use std::{env, io, num::NonZero, thread};

use noughts_base::Shutdown;
use tokio::runtime::{Builder, Runtime};

/// Cancelled by SIGTERM or Ctrl-C.
pub(crate) fn shutdown_on_signal() -> io::Result<Shutdown> {
    let (shutdown, signal) = (Shutdown::new(), stop_signal()?);
    let guard = shutdown.clone().drop_guard();
    tokio::spawn(async move {
        signal.await;
        drop(guard);
    });
    Ok(shutdown)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // With SIGXFSZ caught, a file size limit fails the write as a full disk does, rather than kill
    // the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// Each player is a connection, and the usual soft limit is only 1,024 open files.
pub(crate) fn allow_many_connections() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::Nofile);
        // If this is refused, the old limit stands.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
    }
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
