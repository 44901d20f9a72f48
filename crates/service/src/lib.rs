//! What every Noughts service needs: listening, calling the others, identity and shutdown.
//!
//! A service is a [`Handler`]. It reaches another through a [`Link`], which either calls that
//! handler directly or speaks HTTP/2 to the process that [`serve`]s it. Nothing else differs between
//! one process and many.

mod backend;
pub mod clock;
mod cutoff;
mod deadline;
pub mod frame;
pub mod gzip;
mod identity;
mod link;
mod listen;
pub mod message;
pub mod observe;
mod remote;
mod secret;
mod settings;
mod socket;
pub mod tls;
mod token;

use std::{convert::Infallible, sync::Arc};

use tonic::{Status, body::Body, service::Routes};
use tower::{ServiceExt, util::BoxCloneSyncService};

pub use backend::{Health, behind_the_gateway};
pub use cutoff::cut_off;
pub use identity::{CallerExt, SEATED, ServiceKeys, on_behalf_of, set_caller};
pub use link::Link;
pub use listen::{Reception, serve, serve_the_public};
pub use secret::{SecretTooShort, Secrets};
pub use settings::Settings;
pub use token::Tokens;
/// Cancelled when the process is asked to stop.
pub use tokio_util::sync::CancellationToken as Shutdown;

pub type Request = http::Request<Body>;
pub type Response = http::Response<Body>;

/// Answers gRPC calls. A failure is a response with a status, never an error.
pub type Handler = BoxCloneSyncService<Request, Response, Infallible>;

/// Makes a handler of an async function.
pub fn handler<F>(answer: impl Fn(Request) -> F + Send + Sync + 'static) -> Handler
where
    F: Future<Output = Result<Response, Status>> + Send + 'static,
{
    // A handler is cloned for each call, which would otherwise clone every handler inside it.
    let answer = Arc::new(answer);
    Handler::new(tower::service_fn(move |request| {
        let answer = answer(request);
        async { Ok(answer.await.unwrap_or_else(Status::into_http)) }
    }))
}

/// Makes a handler of generated servers.
pub fn routes_handler(routes: Routes) -> Handler {
    Handler::new(routes.prepare())
}

/// Calls a handler once.
pub async fn call(handler: Handler, request: Request) -> Response {
    let Ok(response) = handler.oneshot(request).await;
    response
}
