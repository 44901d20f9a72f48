//! Every limit on callers, as listed in `docs/security.md`. Each gateway counts for itself.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use noughts_base::{InFlight, observe::meter};
use noughts_locales::message;
use noughts_proto::v1::ErrorReason;
use noughts_service::Tokens;
use opentelemetry::metrics::Counter;
use parking_lot::Mutex;
use strum::VariantArray;
use tonic::Status;

use super::{
    address::{Address, Addresses},
    concurrency::ConcurrencyLimit,
    costly_queue::CostlyQueue,
    rate::{Rate, RateLimit},
    refusal::{Key, Name, Refusal},
    unread::UnreadReplies,
};

const EVICTION_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct Limits {
    pub(super) addresses: Addresses,
    pub(super) connections: ConcurrencyLimit,
    pub(super) new_connections: RateLimit,
    /// Connections that are over a limit, and are served for long enough to say so.
    pub(super) refused_connections: RateLimit,
    /// The app's files. A browser asks for about a hundred, which cost little, so they count apart.
    pub(super) files: RateLimit,
    pub(super) files_in_flight: ConcurrencyLimit,
    pub(super) requests: RateLimit,
    pub(super) requests_in_flight: ConcurrencyLimit,
    /// What a player may still do once others have used up the address's requests or streams.
    pub(super) reserve: RateLimit,
    pub(super) player_reserve: ConcurrencyLimit,
    pub(super) address_reserve: ConcurrencyLimit,
    pub(super) tokens: Tokens,
    pub(super) unread_replies: UnreadReplies,
    pub(super) unread_refusals: ConcurrencyLimit,
    pub(super) address_streams: ConcurrencyLimit,
    pub(super) player_streams: ConcurrencyLimit,
    pub(super) inboxes: ConcurrencyLimit,
    pub(super) calls: RateLimit,
    pub(super) guests: RateLimit,
    pub(super) codes: RateLimit,
    pub(super) key_guesses: RateLimit,
    /// The addresses that have shown a right key.
    pub(super) key_holders: Mutex<HashSet<Address>>,
    pub(super) rooms: RateLimit,
    pub(super) player_changes: RateLimit,
    pub(super) costly: RateLimit,
    pub(super) costly_queue: CostlyQueue,
    pub(super) analysis: RateLimit,
    pub(super) exports: RateLimit,

    /// Calls that the services have yet to answer.
    pub(super) backlog: InFlight,
    /// How much of the backlog one address counts for, so that it cannot have everyone refused.
    pub(super) backlog_share: ConcurrencyLimit,
    refusals: Counter<u64>,
}

impl Limits {
    pub(crate) fn new(addresses: Addresses, tokens: Tokens) -> Self {
        let per_second = |burst, count: u32| Some(Rate(burst, Duration::from_secs(1) / count));
        let per_minute = |burst, count: u32| Some(Rate(burst, Duration::from_mins(1) / count));
        let refusals = (meter().u64_counter("noughts.refusals"))
            .with_description("Refusals by a limit")
            .build();
        // Prometheus cannot see the step that first makes a series.
        Name::VARIANTS.iter().for_each(|name| refusals.add(0, &[name.attribute()]));
        Self {
            addresses,
            connections: ConcurrencyLimit::new(Name::Connections, 4000),
            new_connections: RateLimit::new(Name::Connections, None, per_second(6000, 200)),
            refused_connections: RateLimit::new(Name::Connections, None, per_second(50, 10)),
            files: RateLimit::new(Name::Pages, None, per_second(60_000, 1000)),
            files_in_flight: ConcurrencyLimit::new(Name::Pages, 20_000),
            reserve: RateLimit::new(Name::Requests, per_second(30, 3), per_second(5000, 500)),
            player_reserve: ConcurrencyLimit::new(Name::Requests, 8),
            address_reserve: ConcurrencyLimit::new(Name::Requests, 2000),
            tokens,
            unread_replies: UnreadReplies::default(),
            requests: RateLimit::new(Name::Requests, None, per_second(5000, 500)),
            requests_in_flight: ConcurrencyLimit::new(Name::Requests, 1000),
            unread_refusals: ConcurrencyLimit::new(Name::Requests, 1000),
            address_streams: ConcurrencyLimit::new(Name::OpenStreams, 2000),
            player_streams: ConcurrencyLimit::new(Name::OpenStreams, 600),
            inboxes: ConcurrencyLimit::new(Name::OpenStreams, 20),
            calls: RateLimit::new(Name::Requests, per_second(1000, 100), None),
            guests: RateLimit::new(Name::NewPlayers, None, per_second(1000, 1)),
            codes: RateLimit::new(Name::DeviceCodes, None, per_minute(500, 12)),
            key_guesses: RateLimit::new(Name::WrongKeys, None, per_minute(20, 6)),
            key_holders: Mutex::default(),
            rooms: RateLimit::new(Name::NewRooms, per_second(100, 2), per_second(1000, 10)),
            player_changes: RateLimit::new(
                Name::PlayerChanges,
                per_second(20, 1),
                per_second(1000, 10),
            ),
            costly_queue: CostlyQueue::default(),
            costly: RateLimit::new(Name::CostlyRequests, per_second(100, 10), per_second(1500, 50)),
            analysis: RateLimit::new(
                Name::RequestsForAnalysis,
                per_second(100, 20),
                per_second(1000, 50),
            ),
            exports: RateLimit::new(Name::Exports, per_minute(5, 1), per_minute(400, 12)),

            backlog: InFlight::default(),
            backlog_share: ConcurrencyLimit::new(Name::Overload, 64),
            refusals,
        }
    }

    /// Drops idle callers, so that memory is held only for recent ones, and closes stalled readers.
    pub(crate) async fn evict_forever(&self) {
        loop {
            tokio::time::sleep(EVICTION_INTERVAL).await;
            let rate_limits = [
                &self.new_connections,
                &self.refused_connections,
                &self.files,
                &self.requests,
                &self.guests,
                &self.codes,
                &self.key_guesses,
                &self.calls,
                &self.reserve,
                &self.rooms,
                &self.player_changes,
                &self.costly,
                &self.analysis,
                &self.exports,
            ];
            rate_limits.into_iter().for_each(RateLimit::evict_idle);

            self.costly_queue.evict_idle();
            self.unread_replies.abort_stalled(Instant::now());
        }
    }

    pub(super) fn count(&self, refusal: Refusal) {
        self.refusals.add(1, &[refusal.limit.attribute()]);
    }

    /// Counts a refusal in the metrics, and turns it into a status.
    pub(super) fn refuse(&self, refusal @ Refusal { limit, key, wait }: Refusal) -> Status {
        self.count(refusal);
        let reason = match limit {
            Name::OpenStreams => ErrorReason::TooManyStreams,
            Name::Overload => ErrorReason::ServiceUnavailable,
            _ => ErrorReason::RateLimited,
        };
        let message = match key {
            Key::Player(_) => "error-too-many-from-player",
            Key::Address(_) => "error-too-many-from-network",
            Key::Everyone => "error-overload",
        };
        reason.status_with_retry(message!(message, limit = <&str>::from(limit)), wait)
    }
}
