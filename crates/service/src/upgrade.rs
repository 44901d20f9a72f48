//! Hands a connection, or one HTTP/2 stream, over to another protocol.

use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use noughts_base::Shutdown;
use tokio_util::task::TaskTracker;

use crate::Handler;

/// In the extensions of a request that asks for an upgrade. hyper forgets an upgraded connection, so
/// this keeps it within the port's limits and shutdown.
#[derive(Clone)]
pub struct Upgrade {
    pub(crate) switched: OnUpgrade,
    pub(crate) connections: TaskTracker,
    /// Holds the connection's place among those of its address.
    pub(crate) handler: Handler,
    pub(crate) close: Shutdown,
    pub(crate) abort: Shutdown,
}

impl Upgrade {
    /// Runs `serve` once the response has been sent. It must end soon after its token is cancelled.
    pub fn spawn<F: Future<Output = ()> + Send + 'static>(
        self,
        serve: impl FnOnce(TokioIo<Upgraded>, Shutdown) -> F + Send + 'static,
    ) {
        let Self { switched, connections, handler, close, abort } = self;
        // Two tasks, so that the lasting one holds no space for the start.
        connections.clone().spawn(async move {
            let Ok(io) = switched.await else { return };
            let serving = abort.run_until_cancelled_owned(Box::pin(serve(TokioIo::new(io), close)));
            connections.spawn(async move {
                serving.await;
                drop(handler);
            });
        });
    }
}
