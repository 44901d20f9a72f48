//! What a room's maker may ask for besides its rules.

use std::{collections::HashMap, time::Duration};

use noughts_proto::PlayerId;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub is_private: bool,
    /// Who may watch although the room is private.
    pub spectators: Vec<PlayerId>,
    pub turn_limit: Option<Duration>,
    /// The backend's own. It counts as personal data of both players.
    pub metadata: HashMap<String, String>,
}
