//! The gRPC handlers. The gateway has checked that the caller's token or key may call the method.

mod backend_service;
mod matchmaking_service;
mod moderation_service;
mod player_service;
mod result_service;

use std::sync::Arc;

use noughts_service::{Deployment, Link, Tokens};

use crate::{
    invites::Invites,
    personal_data::{Eraser, Exporter},
    players::{PlayerStore, Provider},
    queue::QuickMatch,
    ratings::RatingStore,
};

pub(crate) struct Api {
    pub deployment: Deployment,
    pub players: PlayerStore,
    pub tokens: Tokens,
    pub provider: Option<Provider>,
    pub eraser: Arc<Eraser>,
    pub exporter: Exporter,
    pub invites: Invites,
    pub quick_match: QuickMatch,
    pub ratings: RatingStore,
    pub rooms: Link,
}
