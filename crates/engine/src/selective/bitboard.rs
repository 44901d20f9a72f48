//! A set of squares, as bits.

use std::{
    array, iter,
    ops::{BitAnd, BitOr, Not},
};

use noughts_rules::{Rules, Square};

const WORDS: usize = (Rules::MAX_SIDE as usize).pow(2).div_ceil(64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Bitboard([u64; WORDS]);

impl Bitboard {
    pub(super) const ALL: Self = Self([u64::MAX; WORDS]);

    pub(super) fn toggle(&mut self, square: Square) {
        self.0[usize::from(square / 64)] ^= 1 << (square % 64);
    }

    pub(super) fn insert(&mut self, square: Square) {
        self.0[usize::from(square / 64)] |= 1 << (square % 64);
    }

    pub(super) fn contains(&self, square: Square) -> bool {
        self.0[usize::from(square / 64)] & 1 << (square % 64) != 0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The squares in ascending order.
    pub(super) fn iter(mut self) -> impl Iterator<Item = Square> {
        let mut index = 0;
        iter::from_fn(move || {
            while *self.0.get(index)? == 0 {
                index += 1;
            }
            let word = &mut self.0[index];
            let square = 64 * index as Square + word.trailing_zeros() as Square;
            *word &= *word - 1;
            Some(square)
        })
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<T: IntoIterator<Item = Square>>(squares: T) -> Self {
        let mut set = Self::default();
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Not for Bitboard {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
