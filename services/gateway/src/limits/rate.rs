//! Limits on how often.

use std::{num::NonZero, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota, clock::Clock};

use super::{Caller, Key, Name, Refusal};

/// So many at once, and then one for each interval.
#[derive(Clone, Copy)]
pub(super) struct Allowance(pub u32, pub Duration);

pub(crate) struct Rate {
    name: Name,
    for_a_player: Option<DefaultKeyedRateLimiter<Key>>,
    for_an_address: Option<DefaultKeyedRateLimiter<Key>>,
}

impl Rate {
    pub(super) fn new(
        name: Name,
        for_a_player: Option<Allowance>,
        for_an_address: Option<Allowance>,
    ) -> Self {
        let limiter = |Allowance(burst, interval)| {
            Some(DefaultKeyedRateLimiter::keyed(
                Quota::with_period(interval)?.allow_burst(NonZero::new(burst)?),
            ))
        };
        Self {
            name,
            for_a_player: for_a_player.and_then(limiter),
            for_an_address: for_an_address.and_then(limiter),
        }
    }

    /// The player's comes first, so that one who is over it uses up nothing of their neighbours'.
    pub(crate) fn take(&self, caller: Caller) -> Result<(), Refusal> {
        caller.keys().try_for_each(|key| self.take_from(key))
    }

    fn take_from(&self, key: Key) -> Result<(), Refusal> {
        let limiter =
            if matches!(key, Key::Player(_)) { &self.for_a_player } else { &self.for_an_address };
        let Some(limiter) = limiter else { return Ok(()) };
        let wait =
            |not_until: governor::NotUntil<_>| not_until.wait_time_from(limiter.clock().now());
        limiter.check_key(&key).map_err(|not_until| Refusal {
            limit: self.name,
            key,
            wait: wait(not_until),
        })
    }

    /// Forgets those whose allowance is whole again.
    pub(super) fn tidy(&self) {
        for limiter in self.for_a_player.iter().chain(&self.for_an_address) {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}
