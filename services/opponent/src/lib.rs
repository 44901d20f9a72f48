//! The service that plays for the computer, and coaches. It stores nothing.

mod api;
mod coaching;
mod guest;
mod play;
mod thinkers;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::roster_service_server::RosterServiceServer,
    v1::opponent_service_server::OpponentServiceServer,
};
use noughts_service::{Handler, Health, Routes, Settings, behind_the_gateway};
use tonic::transport;

use crate::api::Api;

/// # Errors
/// If an opponent's URL is `https` and this machine's root certificates cannot be read.
pub fn start(settings: &Settings) -> Result<Handler, transport::Error> {
    let api = Arc::new(Api::new(settings)?);
    let routes = Routes::default()
        .with(OpponentServiceServer::from_arc(api.clone()))
        .with(RosterServiceServer::from_arc(api));
    Ok(behind_the_gateway("opponent", routes, &settings.secrets, Health::default()))
}
