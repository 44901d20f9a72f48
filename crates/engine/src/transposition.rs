//! Caches search results by position, since a position recurs through other move orders and at each
//! new depth.

use noughts_rules::Square;

use crate::score::{WIN_SCORE, WIN_THRESHOLD};

/// 4 MiB.
const MAX_BUCKETS: u64 = 1 << 17;

#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    key: u64,
    lower_bound: i16,
    upper_bound: i16,
    pub depth: i16,
    pub best: Square,
}

/// Each bucket keeps its deepest entry and its latest.
pub(crate) struct TranspositionTable(Box<[[Entry; 2]]>);

impl Entry {
    /// The score, if it settles a search to `depth`. A win holds at any depth.
    pub(crate) fn cutoff(self, depth: i32, alpha: i32, beta: i32) -> Option<i32> {
        let (lower, upper) = (self.lower_bound.into(), self.upper_bound.into());
        let is_deep_enough = i32::from(self.depth) >= depth;
        if lower >= beta && (is_deep_enough || lower > WIN_THRESHOLD) {
            Some(lower)
        } else if upper <= alpha && (is_deep_enough || upper < -WIN_THRESHOLD) {
            Some(upper)
        } else {
            (is_deep_enough && lower == upper).then_some(lower)
        }
    }
}

impl TranspositionTable {
    /// For a search of about so many nodes.
    pub(crate) fn new(nodes: u64) -> Self {
        let buckets = (nodes / 2).clamp(256, MAX_BUCKETS).next_power_of_two();
        Self(vec![Default::default(); buckets as usize].into())
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<Entry> {
        self.0[key as usize & (self.0.len() - 1)].into_iter().find(|entry| entry.key == key)
    }

    /// Stores the `score` that a search between `alpha` and `beta` gave.
    #[inline]
    pub(crate) fn put(
        &mut self,
        key: u64,
        score: i32,
        [alpha, beta]: [i32; 2],
        depth: i32,
        best: Square,
    ) {
        let lower_bound = if score > alpha { score } else { -WIN_SCORE } as i16;
        let upper_bound = if score < beta { score } else { WIN_SCORE } as i16;
        let entry = Entry { key, lower_bound, upper_bound, depth: depth as i16, best };
        let [deepest, latest] = &mut self.0[key as usize & (self.0.len() - 1)];
        if deepest.key == key {
            *deepest = entry;
        } else if entry.depth >= deepest.depth {
            *latest = std::mem::replace(deepest, entry);
        } else {
            *latest = entry;
        }
    }
}

/// SplitMix64's finaliser, which makes a key of any number. Different numbers get different keys.
pub(crate) fn scramble(number: u64) -> u64 {
    let number = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}
