use std::{sync::Arc, time::Duration};

use noughts_proto::v1::PublicNames;
use noughts_roster::Roster;

use crate::Secrets;

/// What all the services of a deployment agree on. Each reads the part that it needs.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The base of links, without a trailing slash.
    pub public_url: String,
    /// The operator gave `public_url`; otherwise it is only a guess.
    pub public_url_is_set: bool,
    pub public_names: PublicNames,
    pub claim_after: Duration,
    pub close_after: Duration,
    pub notify_after: Duration,
    pub outage_after: Duration,
    /// None keeps closed rooms and unused guests for good.
    pub delete_after: Option<Duration>,
    pub max_spectators: u16,
    pub roster: Arc<Roster>,
    pub secrets: Secrets,
}

impl Settings {
    /// Where the gateway serves the portrait of a character or an opponent.
    pub fn portrait_url(&self, id: &str) -> String {
        format!("{}/art/{id}.svg", self.public_url)
    }
}
