//! The service that plays for the computer. It stores nothing.

mod api;
mod roster;

use std::sync::Arc;

use noughts_proto::{
    internal::v1::roster_service_server::RosterServiceServer,
    v1::opponent_service_server::OpponentServiceServer,
};
use noughts_service::{Handler, Health, Settings, behind_the_gateway, observe::durations};
use tonic::service::Routes;

use crate::{api::Api, roster::Roster};

pub fn start(settings: &Settings) -> Handler {
    let thinking_time = durations("noughts.opponent.think.duration", "Time to choose a move");
    let api =
        Arc::new(Api { roster: Roster::built_in(), settings: settings.clone(), thinking_time });
    let routes = Routes::new(OpponentServiceServer::from_arc(api.clone()))
        .add_service(RosterServiceServer::from_arc(api));
    behind_the_gateway("opponent", routes, &settings.secrets, Health::default())
}
