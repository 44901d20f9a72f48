//! The gRPC handlers.

mod matchmaking_service;
mod player_service;

pub(crate) use self::{matchmaking_service::MatchmakingApi, player_service::PlayerApi};
