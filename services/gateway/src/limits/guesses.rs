//! Slows the guessing of room ids. Only a wrong id counts, which is known only afterwards.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{Caller, Key, Name, Rate, Refusal};

/// Guesses that are sent together all get through, and are paid for with a longer bar.
const LONGEST_BAR: Duration = Duration::from_mins(1);

pub(crate) struct Guesses {
    wrong_ids: Rate,
    barred_until: Mutex<HashMap<Key, Instant>>,
}

impl Guesses {
    pub(super) fn new(wrong_ids: Rate) -> Self {
        Self { wrong_ids, barred_until: Mutex::default() }
    }

    pub(crate) fn check(&self, caller: Caller) -> Result<(), Refusal> {
        let barred_until = self.barred_until.lock();
        caller.keys().try_for_each(|key| {
            let wait =
                barred_until.get(&key).and_then(|it| it.checked_duration_since(Instant::now()));
            wait.map_or(Ok(()), |wait| Err(Refusal { limit: Name::WrongLinks, key, wait }))
        })
    }

    pub(crate) fn note_wrong(&self, caller: Caller) {
        if let Err(Refusal { key, wait, .. }) = self.wrong_ids.take(caller) {
            let (now, mut barred_until) = (Instant::now(), self.barred_until.lock());
            let until = barred_until.entry(key).or_insert(now);
            *until = (now.max(*until) + wait).min(now + LONGEST_BAR);
        }
    }

    pub(super) fn tidy(&self) {
        self.wrong_ids.tidy();
        self.barred_until.lock().retain(|_, until| *until > Instant::now());
    }
}
