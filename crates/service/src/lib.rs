//! What every Noughts service needs: listening, calling the others, identity and shutdown.
//!
//! A service is a [`Handler`]. It reaches another through a [`Link`], which either calls that
//! handler directly or speaks HTTP/2 to the process that [`serve`]s it. Nothing else differs between
//! one process and many.

mod backend;
pub mod clock;
mod cutoff;
mod deadline;
mod follow;
pub mod frame;
pub mod gzip;
mod handler;
mod identity;
mod link;
mod listen;
pub mod message;
pub mod observe;
mod remote;
mod running;
mod secret;
mod settings;
mod socket;
mod supervise;
pub mod tls;
mod token;

pub use backend::{Health, behind_the_gateway};
pub use cutoff::{cut_off, stopping};
pub use follow::follow;
pub use handler::{Answer, Handler, Request, Response, Routes, handler};
pub use identity::{CallerExt, LIMITED, SEATED, ServiceKeys, on_behalf_of, set_caller};
pub use link::Link;
pub use listen::{Reception, serve, serve_the_public};
pub use running::{Running, Tasks};
pub use secret::{SecretTooShort, Secrets};
pub use settings::Settings;
pub use supervise::supervised;
pub use token::Tokens;
/// Cancelled when the process is asked to stop.
pub use tokio_util::sync::CancellationToken as Shutdown;

/// What a method of a generated server returns.
pub type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
