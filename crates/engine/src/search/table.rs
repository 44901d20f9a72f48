//! What the search has learned of positions, which it meets again by other orders of moves and at
//! each new depth.

use noughts_rules::Square;

const ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    check: u32,
    /// The true score is from `at_least` to `at_most`.
    pub at_least: i16,
    pub at_most: i16,
    pub depth: i16,
    pub best: Square,
}

/// 3 MiB. A newer entry takes the place of an older one.
pub(super) struct Table(Box<[Entry]>);

impl Table {
    pub(super) fn new() -> Self {
        Self(vec![Entry::default(); ENTRIES].into())
    }

    pub(super) fn get(&self, hash: u64) -> Option<Entry> {
        Some(self.0[hash as usize % ENTRIES]).filter(|entry| entry.check == check(hash))
    }

    pub(super) fn put(
        &mut self,
        hash: u64,
        [at_least, at_most]: [i32; 2],
        depth: i32,
        best: Square,
    ) {
        let [at_least, at_most, depth] = [at_least, at_most, depth].map(|number| number as i16);
        self.0[hash as usize % ENTRIES] =
            Entry { check: check(hash), at_least, at_most, depth, best };
    }
}

/// Never zero, as in an unused entry.
fn check(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}
