//! Rate limits, for each player and each address.

use std::{num::NonZero, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};

use super::refusal::{Caller, Key, Name, Refusal};

/// A burst size, and the interval at which one more call is allowed.
#[derive(Clone, Copy)]
pub(super) struct Rate(pub u32, pub Duration);

pub(crate) struct RateLimit {
    name: Name,
    per_player: Option<DefaultKeyedRateLimiter<Key>>,
    per_address: Option<DefaultKeyedRateLimiter<Key>>,
}

impl RateLimit {
    pub(super) fn new(name: Name, per_player: Option<Rate>, per_address: Option<Rate>) -> Self {
        let limiter = |Rate(burst, interval)| {
            let quota = Quota::with_period(interval)?.allow_burst(NonZero::new(burst)?);
            Some(DefaultKeyedRateLimiter::keyed(quota))
        };
        Self {
            name,
            per_player: per_player.and_then(limiter),
            per_address: per_address.and_then(limiter),
        }
    }

    /// Charges the player first, so that one who is over the limit costs their address nothing.
    pub(crate) fn take(&self, caller: Caller) -> Result<(), Refusal> {
        caller.keys().try_for_each(|key| self.take_from(key))
    }

    fn take_from(&self, key: Key) -> Result<(), Refusal> {
        let limiter =
            if matches!(key, Key::Player(_)) { &self.per_player } else { &self.per_address };
        let Some(limiter) = limiter else { return Ok(()) };
        let Err(not_until) = limiter.check_key(&key) else { return Ok(()) };
        let wait = not_until.wait_time_from(limiter.clock().now());
        Err(Refusal { limit: self.name, key, wait })
    }

    /// Drops the keys whose allowance is full again.
    pub(super) fn evict_idle(&self) {
        for limiter in self.per_player.iter().chain(&self.per_address) {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}
