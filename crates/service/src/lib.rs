//! What every Noughts service needs: listening, calling the others, identity and shutdown.
//!
//! A service is a [`Handler`]. It reaches another through a [`Link`], which either calls that
//! handler or speaks HTTP/2 to the process that [`serve`]s it. In one process, the gateway reaches
//! the same methods of rooms with less work, through a [`DirectHandler`].

mod backend;
mod cutoff;
mod deadline;
mod deployment;
mod direct;
mod follow;
pub mod frame;
mod grpc_health;
pub mod gzip;
mod handler;
pub mod http_client;
mod identity;
mod language;
mod link;
mod listen;
pub mod message;
mod observed_call;
mod raw;
mod remote;
mod response;
mod running;
mod secret;
mod socket;
pub mod storage;
pub mod tls;
mod token;
mod upgrade;

pub use backend::{Health, backend_handler, not_ready_while};
pub use cutoff::{end_at_deadline_or_shutdown, stopping};
pub use deployment::{Deployment, FEATURES, SharedSettings};
pub use direct::DirectHandler;
pub use follow::follow;
pub use grpc_health::GrpcHealth;
pub use handler::{Handler, Reply, Request, Response, Routes, handler};
pub use identity::{
    ADMIN, API_KEY, BRIEF_REPLY, CallerExt, RATE_LIMITS_ON, ServiceKeys, on_behalf_of, set_caller,
    set_claims, set_key_holder, with_key,
};
pub use language::{language_of, translate_errors};
pub use link::Link;
pub use listen::{ConnectionConfig, serve, serve_public};
pub use observed_call::{Call, calls_to};
pub use raw::grpc_response;
pub use response::ResponseExt;
pub use running::RunningService;
pub use secret::{SecretTooShort, Secrets};
pub use token::{Claims, Standing, Tokens};
pub use upgrade::Upgrade;
