//! Every limit on callers, as the table in `docs/security.md` has them. Each gateway counts for itself.
//!
//! The `door` applies those that need only an address, and `calls` those that need the player or the method.

mod address;
mod calls;
mod door;
mod guarded_body;
mod guesses;
mod places;
mod rate;
mod turns;
mod unread;

use std::{
    sync::atomic::AtomicU32,
    time::{Duration, Instant},
};

use http::HeaderValue;
use noughts_proto::{PlayerId, v1::ErrorReason};
use noughts_service::{Tokens, observe::meter};
use opentelemetry::{KeyValue, metrics::Counter};
use strum::{IntoStaticStr, VariantArray};
use tonic::Status;

pub(crate) use self::{address::Address, calls::Kind, places::Place, unread::ReplyMeter};
pub use self::{
    address::{Addresses, Networks},
    door::Door,
};
use self::{
    guesses::Guesses,
    places::Places,
    rate::{Allowance, Rate},
    turns::Turns,
    unread::UnreadReplies,
};

const TIDY_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct Limits {
    addresses: Addresses,
    connections: Places,
    connecting: Rate,
    /// Connections that are over a limit, and are served for long enough to say so.
    turning_away: Rate,
    /// The app's files. A browser asks for about a hundred, which cost little, so they count apart.
    files: Rate,
    files_under_way: Places,
    requests: Rate,
    unanswered: Places,
    /// What a player may still do once their neighbours have used up the address's requests or streams.
    reserve: Rate,
    reserve_of_a_player: Places,
    reserve_of_an_address: Places,
    tokens: Tokens,
    unread_replies: UnreadReplies,
    unread_refusals: Places,
    streams_of_an_address: Places,
    streams_of_a_player: Places,
    inboxes: Places,
    calls: Rate,
    guests: Rate,
    codes: Rate,
    rooms: Rate,
    player_changes: Rate,
    costly: Rate,
    costly_turns: Turns,
    analysis: Rate,
    exports: Rate,
    guesses: Guesses,
    /// Calls that the services have yet to answer.
    backlog: AtomicU32,
    /// How many of them count for one address, so that it cannot have everyone refused.
    share_of_the_backlog: Places,
    refusals: Counter<u64>,
}

/// It is the metric's label, and with spaces the caller's word for it.
#[derive(Clone, Copy, Debug, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Name {
    Connections,
    Pages,
    Requests,
    UnreadReplies,
    OpenStreams,
    NewPlayers,
    DeviceCodes,
    NewRooms,
    PlayerChanges,
    CostlyRequests,
    RequestsForAnalysis,
    Exports,
    WrongLinks,
    Overload,
}

/// A visitor has no player, and an unlimited address is none.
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
    limit: Name,
    key: Key,
    wait: Duration,
}

impl Limits {
    pub(crate) fn new(addresses: Addresses, tokens: Tokens) -> Self {
        let a_second = |burst, count: u32| Some(Allowance(burst, Duration::from_secs(1) / count));
        let a_minute = |burst, count: u32| Some(Allowance(burst, Duration::from_mins(1) / count));
        let refusals = (meter().u64_counter("noughts.refusals"))
            .with_description("Refusals by a limit")
            .build();
        // Prometheus cannot see the step that first makes a series.
        Name::VARIANTS.iter().for_each(|name| refusals.add(0, &[name.attribute()]));
        Self {
            addresses,
            connections: Places::new(Name::Connections, 4000),
            connecting: Rate::new(Name::Connections, None, a_second(6000, 200)),
            turning_away: Rate::new(Name::Connections, None, a_second(50, 10)),
            files: Rate::new(Name::Pages, None, a_second(60_000, 1000)),
            files_under_way: Places::new(Name::Pages, 20_000),
            reserve: Rate::new(Name::Requests, a_second(30, 3), a_second(5000, 500)),
            reserve_of_a_player: Places::new(Name::Requests, 8),
            reserve_of_an_address: Places::new(Name::Requests, 2000),
            tokens,
            unread_replies: UnreadReplies::default(),
            requests: Rate::new(Name::Requests, None, a_second(5000, 500)),
            unanswered: Places::new(Name::Requests, 1000),
            unread_refusals: Places::new(Name::Requests, 1000),
            streams_of_an_address: Places::new(Name::OpenStreams, 2000),
            streams_of_a_player: Places::new(Name::OpenStreams, 600),
            inboxes: Places::new(Name::OpenStreams, 20),
            calls: Rate::new(Name::Requests, a_second(1000, 100), None),
            guests: Rate::new(Name::NewPlayers, None, a_second(1000, 1)),
            codes: Rate::new(Name::DeviceCodes, None, a_minute(500, 12)),
            rooms: Rate::new(Name::NewRooms, a_second(100, 2), a_second(1000, 10)),
            player_changes: Rate::new(Name::PlayerChanges, a_second(20, 1), a_second(1000, 10)),
            costly_turns: Turns::default(),
            costly: Rate::new(Name::CostlyRequests, a_second(100, 10), a_second(1500, 50)),
            analysis: Rate::new(Name::RequestsForAnalysis, a_second(100, 20), a_second(1000, 50)),
            exports: Rate::new(Name::Exports, a_minute(5, 1), a_minute(400, 12)),
            guesses: Guesses::new(Rate::new(Name::WrongLinks, a_minute(30, 12), a_second(200, 1))),
            backlog: AtomicU32::new(0),
            share_of_the_backlog: Places::new(Name::Overload, 64),
            refusals,
        }
    }

    /// So that memory follows the callers of the last while. Runs until it is dropped.
    pub(crate) async fn keep_tidy(&self) {
        loop {
            tokio::time::sleep(TIDY_INTERVAL).await;
            let by_address = [
                &self.connecting,
                &self.turning_away,
                &self.files,
                &self.requests,
                &self.guests,
                &self.codes,
            ];
            let by_player = [
                &self.calls,
                &self.reserve,
                &self.rooms,
                &self.player_changes,
                &self.costly,
                &self.analysis,
                &self.exports,
            ];
            by_address.into_iter().chain(by_player).for_each(Rate::tidy);
            self.guesses.tidy();
            self.costly_turns.tidy();
            self.unread_replies.abort_the_overdue(Instant::now());
        }
    }

    fn count(&self, refusal: Refusal) {
        self.refusals.add(1, &[refusal.limit.attribute()]);
    }

    /// Counts it, and puts it in words.
    fn refuse(&self, refusal @ Refusal { limit, key, wait }: Refusal) -> Status {
        self.count(refusal);
        let reason = match limit {
            Name::OpenStreams => ErrorReason::TooManyStreams,
            Name::Overload => ErrorReason::ServiceUnavailable,
            _ => ErrorReason::RateLimited,
        };
        let things = <&str>::from(limit).replace('_', " ");
        let sentence = match key {
            Key::Player(_) => format!("There are too many {things} from you."),
            Key::Address(_) => format!("There are too many {things} from your network."),
            Key::Everyone => "The server is too busy to begin anything new.".into(),
        };
        reason.status_for_now(&sentence, wait)
    }
}

pub(crate) fn bearer_token(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, token) = authorization.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl Name {
    fn attribute(self) -> KeyValue {
        KeyValue::new("noughts.limit", <&str>::from(self))
    }
}

impl Caller {
    fn keys(self) -> impl Iterator<Item = Key> {
        self.player.map(Key::Player).into_iter().chain(self.address.map(Key::Address))
    }
}

impl From<Address> for Caller {
    fn from(address: Address) -> Self {
        Self { player: None, address: Some(address) }
    }
}
