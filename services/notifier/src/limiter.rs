//! Limits each receiver's concurrent tries, so that no number of slow receivers delays the others.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use crate::store::WEBHOOK;

/// For all the push receivers that are not slow, together.
const MAX_FAST_TRIES: usize = 1024;
const MAX_TRIES_PER_RECEIVER: usize = 128;
/// For all the slow receivers together.
const MAX_SLOW_TRIES: usize = 256;
const SLOW_THRESHOLD: Duration = Duration::from_secs(3);
const MAX_SLOW_RECEIVERS: usize = 10_000;

#[derive(Default)]
pub(crate) struct ReceiverLimiter {
    /// The receivers whose latest try was slow.
    slow: HashSet<String>,
}

impl ReceiverLimiter {
    pub(crate) fn record(&mut self, receiver: &str, took: Duration) {
        if took < SLOW_THRESHOLD {
            self.slow.remove(receiver);
            return;
        }
        if self.slow.len() >= MAX_SLOW_RECEIVERS {
            self.slow.clear();
        }
        self.slow.insert(receiver.into());
    }

    /// How many more tries each `due` receiver may start. `in_flight` has each try's receiver.
    pub(crate) fn allocate<'a>(
        &self,
        due: Vec<String>,
        in_flight: impl Iterator<Item = &'a str>,
    ) -> Vec<(String, usize)> {
        let mut busy = HashMap::<&str, usize>::new();
        in_flight.for_each(|receiver| *busy.entry(receiver).or_default() += 1);
        let mut free = [MAX_TRIES_PER_RECEIVER, MAX_SLOW_TRIES, MAX_FAST_TRIES];
        for (receiver, count) in &busy {
            free[self.pool_of(receiver)] = free[self.pool_of(receiver)].saturating_sub(*count);
        }
        let share = |receiver: String| {
            let running = busy.get(&*receiver).copied().unwrap_or(0);
            let free = &mut free[self.pool_of(&receiver)];
            // A receiver may hold a quarter of what is free, so some is left for the next one.
            let limit = free.div_ceil(4).min(MAX_TRIES_PER_RECEIVER);
            let share = if receiver == WEBHOOK { *free } else { limit.saturating_sub(running) };
            *free -= share;
            (share > 0).then_some((receiver, share))
        };
        due.into_iter().filter_map(share).collect()
    }

    /// An index into the free tries of the webhook, the slow receivers and the rest.
    fn pool_of(&self, receiver: &str) -> usize {
        match receiver {
            WEBHOOK => 0,
            _ if self.slow.contains(receiver) => 1,
            _ => 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;

    #[test]
    fn silent_receivers_take_nothing_from_the_webhook_and_only_one_round_from_the_rest() {
        let silent = Vec::from_iter((0..100).map(|port| format!("https://example.com:{port}")));
        let due = [silent.clone(), vec![WEBHOOK.into(), "sound".into()]].concat();
        let mut limiter = ReceiverLimiter::default();
        let first = limiter.allocate(due.clone(), iter::empty());
        assert_eq!(first.last(), Some(&(WEBHOOK.into(), 128)));

        silent.iter().for_each(|receiver| limiter.record(receiver, Duration::from_secs(10)));
        let second = limiter.allocate(due.clone(), iter::empty());
        assert_eq!(second.last(), Some(&("sound".into(), 128)));
        assert_eq!(second.iter().map(|(_, share)| share).sum::<usize>(), 256 + 128 + 128);
        let in_flight =
            second.iter().flat_map(|(receiver, share)| iter::repeat_n(&**receiver, *share));
        assert_eq!(limiter.allocate(due, in_flight), []);

        limiter.record(&silent[99], Duration::from_millis(50));
        assert_eq!(limiter.allocate(vec![silent[99].clone()], iter::empty())[0].1, 128);
    }
}
