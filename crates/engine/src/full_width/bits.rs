//! Sets of squares that can be shifted: one word for the usual boards, and six for the largest.

use std::{
    array,
    ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr},
};

use crate::transposition::scramble;

pub(super) trait Bits:
    Copy
    + Default
    + PartialEq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const CAPACITY: u32;

    fn single(index: u32) -> Self;
    fn count(self) -> i32;
    /// Removes the lowest bit, and gives its index.
    fn pop(&mut self) -> Option<u32>;
    fn key(self) -> u64;

    fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl Bits for u64 {
    const CAPACITY: u32 = 64;

    fn single(index: u32) -> Self {
        1 << index
    }

    fn count(self) -> i32 {
        self.count_ones() as i32
    }

    fn pop(&mut self) -> Option<u32> {
        let index = (*self != 0).then(|| self.trailing_zeros())?;
        *self &= *self - 1;
        Some(index)
    }

    fn key(self) -> u64 {
        scramble(self)
    }
}

/// Shifts by 1 to 63 only.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Wide([u64; 6]);

impl Bits for Wide {
    const CAPACITY: u32 = 6 * 64;

    fn single(index: u32) -> Self {
        Self(array::from_fn(|word| u64::from(word as u32 == index / 64) << (index % 64)))
    }

    fn count(self) -> i32 {
        self.0.into_iter().map(Bits::count).sum()
    }

    fn pop(&mut self) -> Option<u32> {
        (0..).zip(&mut self.0).find_map(|(index, word)| Some(64 * index + word.pop()?))
    }

    fn key(self) -> u64 {
        self.0.into_iter().fold(0, |key, word| scramble(key ^ word))
    }
}

macro_rules! word_by_word {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Wide {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Wide {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl Shl<u32> for Wide {
    type Output = Self;

    fn shl(self, bits: u32) -> Self {
        let carry =
            |word: usize| word.checked_sub(1).map_or(0, |lower| self.0[lower] >> (64 - bits));
        Self(array::from_fn(|word| self.0[word] << bits | carry(word)))
    }
}

impl Shr<u32> for Wide {
    type Output = Self;

    fn shr(self, bits: u32) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |higher| higher << (64 - bits));
        Self(array::from_fn(|word| self.0[word] >> bits | carry(word)))
    }
}
