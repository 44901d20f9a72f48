//! How many tries each receiver may have at once, so that slow ones hold up no other, however many they are.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use crate::store::WEBHOOK;

const MOST_AT_ONCE: usize = 1024;
const MOST_FOR_ONE_RECEIVER: usize = 128;
/// For all the slow receivers together.
const MOST_FOR_THE_SLOW: usize = 256;
const SLOW: Duration = Duration::from_secs(3);
const MOST_REMEMBERED: usize = 10_000;

#[derive(Default)]
pub(crate) struct Shares {
    /// Those whose latest try was slow.
    slow: HashSet<String>,
}

impl Shares {
    pub(crate) fn note(&mut self, receiver: &str, took: Duration) {
        if took < SLOW {
            self.slow.remove(receiver);
            return;
        }
        if self.slow.len() >= MOST_REMEMBERED {
            self.slow.clear();
        }
        self.slow.insert(receiver.into());
    }

    /// How many more each of the receivers that are `due` may have. `under_way` has a receiver for each try.
    pub(crate) fn deal<'a>(
        &self,
        due: Vec<String>,
        under_way: impl Iterator<Item = &'a str>,
    ) -> Vec<(String, usize)> {
        let mut busy = HashMap::<&str, usize>::new();
        under_way.for_each(|receiver| *busy.entry(receiver).or_default() += 1);
        let mut free = [MOST_FOR_ONE_RECEIVER, MOST_FOR_THE_SLOW, MOST_AT_ONCE];
        for (receiver, count) in &busy {
            free[self.pool_of(receiver)] = free[self.pool_of(receiver)].saturating_sub(*count);
        }
        let share = |receiver: String| {
            let (has, free) =
                (busy.get(&*receiver).copied().unwrap_or(0), &mut free[self.pool_of(&receiver)]);
            // The less is free, the less that any one may hold, so some is left for whoever comes next.
            let most = free.div_ceil(4).min(MOST_FOR_ONE_RECEIVER);
            let share = if receiver == WEBHOOK { *free } else { most.saturating_sub(has) };
            *free -= share;
            (share > 0).then_some((receiver, share))
        };
        due.into_iter().filter_map(share).collect()
    }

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
    fn a_crowd_of_silent_receivers_takes_nothing_from_the_webhook_and_only_one_round_from_the_rest()
    {
        let silent = Vec::from_iter((0..100).map(|port| format!("https://example.com:{port}")));
        let due = [silent.clone(), vec![WEBHOOK.into(), "sound".into()]].concat();
        let mut shares = Shares::default();
        let first = shares.deal(due.clone(), iter::empty());
        assert_eq!(first.last(), Some(&(WEBHOOK.into(), 128)));

        silent.iter().for_each(|receiver| shares.note(receiver, Duration::from_secs(10)));
        let second = shares.deal(due.clone(), iter::empty());
        assert_eq!(second.last(), Some(&("sound".into(), 128)));
        assert_eq!(second.iter().map(|(_, share)| share).sum::<usize>(), 256 + 128 + 128);
        let under_way =
            second.iter().flat_map(|(receiver, share)| iter::repeat_n(&**receiver, *share));
        assert_eq!(shares.deal(due, under_way), []);

        shares.note(&silent[99], Duration::from_millis(50));
        assert_eq!(shares.deal(vec![silent[99].clone()], iter::empty())[0].1, 128);
    }
}
