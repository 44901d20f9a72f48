//! Evaluates a position with a small network, from the patterns that a mark on each free square would
//! make in its four directions. [`tuning`](super::tuning) makes its weights.
//!
//! Each mix of four patterns has a row of features. A side's features are summed over the board, and
//! kept up to date move by move. One hidden layer turns the two sums into a score.

use std::{array, sync::LazyLock};

use super::pattern::Pattern;

/// A square's four patterns, as indexes into [`Pattern::ALL`] at four bits each.
pub(super) type Patterns = u16;
pub(super) type Features = [i16; FEATURES];

pub(super) const FEATURES: usize = 16;
pub(super) const HIDDEN: usize = 16;
/// A power of two, so that an index needs no check.
const MAX_MIXES: usize = 2048;
/// A row has features, and then four weights for ordering moves.
pub(super) const ROW: usize = FEATURES + 4;
/// A hidden unit has a weight for each input, a bias, and its own weight in the score.
pub(super) const UNIT: usize = 2 * FEATURES + 2;
/// The ways in which a square can lie to an earlier move.
pub(super) const RELATIONS: usize = 6;
/// What stands for 1 in a feature, in a hidden unit's weight, and in a weight for ordering.
pub(super) const FEATURE_SCALE: i32 = 1024;
pub(super) const UNIT_SCALE: i32 = 256;
pub(super) const ORDER_SCALE: i32 = 64;
/// The score at which the odds of winning are e to 1.
pub(super) const SCORE_SCALE: i32 = 200;

/// The strongest threat that a mark on a square would make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Threat {
    #[default]
    None,
    /// Threatens a fork.
    Three,
    /// Threatens forks in two directions.
    DoubleThree,
    /// Threatens a line.
    Four,
    /// Threatens a line, and has a follow-up in another direction.
    FourAndMore,
    /// Threatens a line on two squares.
    Fork,
    /// Makes a line.
    Win,
}

impl Threat {
    pub(super) const COUNT: usize = Self::Win as usize + 1;

    fn of([first, second, ..]: [Pattern; 4]) -> Self {
        match (first, second) {
            (Pattern::Five, _) => Self::Win,
            (Pattern::OpenFour, _) | (Pattern::Four, Pattern::Four) => Self::Fork,
            (Pattern::Four, second) if second >= Pattern::OpenTwo => Self::FourAndMore,
            (Pattern::Four, _) => Self::Four,
            (_, second) if second >= Pattern::OpenThree => Self::DoubleThree,
            (first, _) if first >= Pattern::OpenThree => Self::Three,
            _ => Self::None,
        }
    }
}

/// What a mix of patterns is worth to the side that has it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(super) struct Evaluation {
    pub features: Features,
    /// As a move of its own side's, and as one of the other's. Each is a pair: for when the mover is
    /// free, and for when it must stop a fork.
    pub as_attack: [i16; 2],
    pub as_defence: [i16; 2],
    pub threat: Threat,
}

/// Every mix of four patterns, each with its strongest first.
pub(super) static MIXES: LazyLock<Vec<[Pattern; 4]>> = LazyLock::new(|| {
    let descending =
        (0..=Patterns::MAX).map(digits).filter(|digits| digits.is_sorted_by(|a, b| a >= b));
    let known = descending.filter(|digits| digits[0] < Pattern::ALL.len());
    let mut mixes = Vec::from_iter(known.map(|digits| digits.map(|it| Pattern::ALL[it])));
    mixes.sort();
    mixes
});

/// By [`Patterns`], the index into [`MIXES`].
pub(super) static MIX_OF: LazyLock<Box<[u16; 1 << Patterns::BITS]>> = LazyLock::new(|| {
    let mix = |patterns| {
        let mut mix = digits(patterns).map(|it| *Pattern::ALL.get(it).unwrap_or(&Pattern::Dead));
        mix.sort_by(|a, b| b.cmp(a));
        MIXES.binary_search(&mix).expect("every mix is listed") as u16
    };
    Box::from_iter((0..=Patterns::MAX).map(mix)).try_into().expect("there is one for each number")
});

pub(super) static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::read(include_bytes!("weights.bin")));

pub(super) struct Network {
    /// By index into [`MIXES`].
    evaluations: Box<[Evaluation; MAX_MIXES]>,
    inputs: [[Features; 2]; HIDDEN],
    biases: [i32; HIDDEN],
    outputs: [i32; HIDDEN],
    /// For ordering, by how a square lies to the last move and to the one before it.
    pub relations: [[i16; RELATIONS]; 2],
}

impl Network {
    /// Reads little-endian 16-bit numbers: a row for each mix, the hidden units, and the relations.
    pub(super) fn read(bytes: &[u8]) -> Self {
        let mut numbers = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        let mut next = || numbers.next().expect("the weights are complete");
        let evaluation = |&mix| Evaluation {
            features: array::from_fn(|_| next()),
            as_attack: [next(), next()],
            as_defence: [next(), next()],
            threat: Threat::of(mix),
        };
        let mut evaluations = Box::new([Evaluation::default(); MAX_MIXES]);
        evaluations.iter_mut().zip(MIXES.iter().map(evaluation)).for_each(|(slot, it)| *slot = it);
        let units: [[i16; UNIT]; HIDDEN] = array::from_fn(|_| array::from_fn(|_| next()));
        Self {
            evaluations,
            inputs: units
                .map(|unit| [0, FEATURES].map(|start| array::from_fn(|it| unit[start + it]))),
            biases: units.map(|unit| i32::from(unit[UNIT - 2]) * FEATURE_SCALE),
            outputs: units.map(|unit| unit[UNIT - 1].into()),
            relations: array::from_fn(|_| array::from_fn(|_| next())),
        }
    }

    #[inline]
    pub(super) fn evaluation(&self, mix: u16) -> &Evaluation {
        &self.evaluations[usize::from(mix) % MAX_MIXES]
    }

    /// The score for the side to move, given its sums and then the other side's.
    pub(super) fn score(&self, sums: [Features; 2]) -> i32 {
        let product = |(&a, &b): (&i16, &i16)| i32::from(a) * i32::from(b);
        let unit = |index: usize| {
            let products =
                self.inputs[index].as_flattened().iter().zip(sums.as_flattened()).map(product);
            (products.fold(self.biases[index], i32::wrapping_add).max(0) / FEATURE_SCALE)
                * self.outputs[index]
        };
        (0..HIDDEN).map(unit).sum::<i32>() / (UNIT_SCALE * UNIT_SCALE / SCORE_SCALE)
    }
}

fn digits(patterns: Patterns) -> [usize; 4] {
    [0, 4, 8, 12].map(|shift| usize::from(patterns >> shift & 0xf))
}
