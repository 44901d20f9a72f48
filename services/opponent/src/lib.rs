//! The service that plays for the computer, and coaches. It stores nothing.

mod api;
mod coaching;
mod play;
mod remote;
mod search_pool;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::roster_service_server::RosterServiceServer,
    v1::opponent_service_server::OpponentServiceServer,
};
use noughts_service::{Deployment, Handler, Health, Routes, backend_handler};
use tonic::transport;

use crate::api::Api;

/// Fails if an opponent's URL is `https` and this machine's root certificates cannot be read.
pub fn start(deployment: &Deployment) -> Result<Handler, transport::Error> {
    let api = Arc::new(Api::new(deployment)?);
    let routes = Routes::default()
        .with(OpponentServiceServer::from_arc(api.clone()))
        .with(RosterServiceServer::from_arc(api));
    Ok(backend_handler("opponent", routes, &deployment.secrets, Health::default()))
}
