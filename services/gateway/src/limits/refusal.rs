//! Who a limit counts against, and what is known when it refuses.

use std::time::Duration;

use noughts_proto::PlayerId;
use opentelemetry::KeyValue;
use strum::{IntoStaticStr, VariantArray};

use super::address::Address;

/// A limit's name: the metric's label, and the `limit` of the caller's error.
#[derive(Clone, Copy, Debug, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Name {
    Connections,
    Pages,
    Requests,
    UnreadReplies,
    OpenStreams,
    NewPlayers,
    DeviceCodes,
    WrongKeys,
    NewRooms,
    PlayerChanges,
    CostlyRequests,
    RequestsForAnalysis,
    Exports,
    Overload,
}

/// `player` is `None` without a token, and `address` is `None` for `--unlimited-addresses`.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub player: Option<PlayerId>,
    pub address: Option<Address>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Player(PlayerId),
    Address(Address),
    Everyone,
}

#[derive(Clone, Copy)]
pub(crate) struct Refusal {
    pub(super) limit: Name,
    pub(super) key: Key,
    pub(super) wait: Duration,
}

impl Name {
    pub(super) fn attribute(self) -> KeyValue {
        KeyValue::new("noughts.limit", <&str>::from(self))
    }
}

impl Caller {
    pub(super) fn keys(self) -> impl Iterator<Item = Key> {
        self.player.map(Key::Player).into_iter().chain(self.address.map(Key::Address))
    }
}

impl From<Address> for Caller {
    fn from(address: Address) -> Self {
        Self { player: None, address: Some(address) }
    }
}
