//! What every Noughts service needs: listening, calling the others, identity and shutdown.
//!
//! A service is a [`Handler`]. It reaches another through a [`Link`], which either calls that
//! handler directly or speaks HTTP/2 to the process that [`serve`]s it. Nothing else differs
//! between one process and many.

mod backend;
mod cutoff;
mod deadline;
mod deployment;
mod follow;
pub mod frame;
pub mod gzip;
mod handler;
mod identity;
mod language;
mod link;
mod listen;
pub mod message;
mod observed_call;
mod remote;
mod response;
mod running;
mod secret;
mod socket;
pub mod storage;
pub mod tls;
mod token;

pub use backend::{Health, backend_handler};
pub use cutoff::{end_at_deadline_or_shutdown, stopping};
pub use deployment::{Deployment, SharedSettings};
pub use follow::follow;
pub use handler::{Handler, Reply, Request, Response, Routes, handler};
pub use identity::{CallerExt, RATE_LIMITS_ON, ServiceKeys, on_behalf_of, set_caller};
pub use language::{language_of, translate_errors};
pub use link::Link;
pub use listen::{ConnectionConfig, serve, serve_public};
pub use observed_call::{Call, calls_to};
pub use response::ResponseExt;
pub use running::RunningService;
pub use secret::{SecretTooShort, Secrets};
pub use token::Tokens;
