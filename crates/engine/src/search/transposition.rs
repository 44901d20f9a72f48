//! Caches search results by position, since a position recurs through other move orders and at each
//! new depth.

use noughts_rules::Square;

const ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    signature: u32,
    pub lower_bound: i16,
    pub upper_bound: i16,
    pub depth: i16,
    pub best: Square,
}

/// Takes 3 MiB. A new entry always replaces the one in its slot.
pub(super) struct TranspositionTable(Box<[Entry]>);

impl TranspositionTable {
    pub(super) fn new() -> Self {
        Self(vec![Entry::default(); ENTRIES].into())
    }

    pub(super) fn get(&self, hash: u64) -> Option<Entry> {
        Some(self.0[hash as usize % ENTRIES]).filter(|entry| entry.signature == signature(hash))
    }

    pub(super) fn put(
        &mut self,
        hash: u64,
        [lower_bound, upper_bound]: [i32; 2],
        depth: i32,
        best: Square,
    ) {
        let [lower_bound, upper_bound, depth] =
            [lower_bound, upper_bound, depth].map(|number| number as i16);
        self.0[hash as usize % ENTRIES] =
            Entry { signature: signature(hash), lower_bound, upper_bound, depth, best };
    }
}

/// Tells apart positions that share a slot. Never zero, which marks an unused entry.
fn signature(hash: u64) -> u32 {
    (hash >> 32) as u32 | 1
}
