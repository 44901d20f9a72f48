//! Fits the network by gradient descent: its score to the chance of winning, and its order of moves to
//! the search's choice.
//!
//! Most mixes of patterns are rare. So a mix's row is learnt as a sum: of a row for each of its
//! patterns, one for each pair of them, and one of its own that is pulled towards zero.

use std::array;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use super::{
    GameRecord,
    samples::{Sample, samples_of, sigmoid},
};
use crate::selective::{
    evaluation::{
        FEATURE_SCALE, FEATURES, HIDDEN, MIXES, ORDER_SCALE, RELATIONS, ROW, UNIT, UNIT_SCALE,
    },
    pattern::Pattern,
};

const BATCH_SIZE: usize = 256;
const LEARNING_RATE: f32 = 0.003;
const OWN_ROW_DECAY: f32 = 0.3;
/// A sum has many rows in it, so a feature is learnt in smaller steps than the other weights.
const FEATURE_STEP: f32 = 0.1;
/// One game in so many is kept out of the fit, to measure it by.
const GAMES_PER_TEST_GAME: usize = 20;
const SHARED_ROWS: usize = Pattern::ALL.len() * (1 + Pattern::ALL.len());

/// The weights, or their gradients.
#[derive(Clone)]
struct Weights {
    rows: Vec<[f32; ROW]>,
    units: [[f32; UNIT]; HIDDEN],
    relations: [[f32; RELATIONS]; 2],
}

/// Weights to play the first games with, which only prefer longer patterns.
pub fn first_weights() -> Vec<u8> {
    let mut weights = Weights::zero(MIXES.len());
    for (row, mix) in weights.rows.iter_mut().zip(MIXES.iter()) {
        let points =
            mix.iter().map(|&it| (it as usize).saturating_sub(2).pow(2)).sum::<usize>() as f32;
        row[0] = points / 400.0;
        row[FEATURES..].fill(points / 12.0);
    }
    for (unit, sign) in weights.units.iter_mut().zip([1.0, -1.0]) {
        (unit[0], unit[FEATURES], unit[UNIT - 1]) = (1.3 * sign, -sign, 2.0 * sign);
    }
    weights.to_bytes()
}

/// Gives the weights. `report` gets the two losses on the test games after each epoch.
pub fn fit(games: &[GameRecord], epochs: usize, report: impl Fn([f32; 2])) -> Vec<u8> {
    let (test, training) = games.split_at(games.len() / GAMES_PER_TEST_GAME);
    let [test, mut training] =
        [test, training].map(|games| Vec::from_iter(games.iter().flat_map(samples_of)));
    let (mut rng, size) = (StdRng::seed_from_u64(1), SHARED_ROWS + MIXES.len());
    let (mut parts, mut moments) =
        (Weights::zero(size), [Weights::zero(size), Weights::zero(size)]);
    for row in &mut parts.rows[..SHARED_ROWS] {
        row[..FEATURES].fill_with(|| rng.random_range(-0.05..0.05));
    }
    parts.units.as_flattened_mut().fill_with(|| rng.random_range(-0.2..0.2));

    let (steps, mut step) = (epochs * training.len().div_ceil(BATCH_SIZE), 0);
    for _ in 0..epochs {
        training.shuffle(&mut rng);
        for batch in training.chunks(BATCH_SIZE) {
            let (weights, mut gradient) = (parts.summed(), Weights::zero(MIXES.len()));
            batch.iter().for_each(|sample| _ = weights.learn(sample, &mut gradient));
            let rate =
                LEARNING_RATE * (1.0 - step as f32 / steps as f32) * (step as f32 / 200.0).min(1.0);
            parts.descend(gradient.spread(), &mut moments, rate);
            step += 1;
        }
        let (weights, mut unused) = (parts.summed(), Weights::zero(MIXES.len()));
        let losses = test.iter().map(|sample| weights.learn(sample, &mut unused));
        report(
            losses.fold([0.0; 2], |sum, loss| {
                [0, 1].map(|it| sum[it] + loss[it] / test.len() as f32)
            }),
        );
    }
    parts.summed().to_bytes()
}

/// The rows that are summed for a mix.
fn parts_of(index: usize) -> impl Iterator<Item = usize> {
    let mix = MIXES[index].map(|pattern| pattern as usize);
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
        .map(|(a, b)| (1 + mix[a]) * Pattern::ALL.len() + mix[b]);
    mix.into_iter().chain(pairs).chain([SHARED_ROWS + index])
}

/// A square with no mark in line has no features, so that a score does not depend on the board's size.
fn scales_of(index: usize) -> [f32; ROW] {
    let step = if MIXES[index][0] >= Pattern::Two { FEATURE_STEP } else { 0.0 };
    array::from_fn(|column| if column < FEATURES { step } else { 1.0 })
}

fn add_scaled(sums: &mut [f32], row: &[f32], scale: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, number)| *sum += scale * number);
}

impl Weights {
    fn zero(rows: usize) -> Self {
        Self {
            rows: vec![[0.0; ROW]; rows],
            units: [[0.0; UNIT]; HIDDEN],
            relations: Default::default(),
        }
    }

    /// From the parts to a row for each mix.
    fn summed(&self) -> Self {
        let row = |index| {
            let (mut sum, scales) = ([0.0; ROW], scales_of(index));
            parts_of(index).for_each(|part| add_scaled(&mut sum, &self.rows[part], 1.0));
            array::from_fn(|column| sum[column] * scales[column])
        };
        Self { rows: (0..MIXES.len()).map(row).collect(), ..*self }
    }

    /// From a gradient for each mix to one for each part.
    fn spread(&self) -> Self {
        let mut rows = vec![[0.0; ROW]; SHARED_ROWS + MIXES.len()];
        for (index, row) in self.rows.iter().enumerate() {
            let scales = scales_of(index);
            let row: [f32; ROW] = array::from_fn(|column| row[column] * scales[column]);
            parts_of(index).for_each(|part| add_scaled(&mut rows[part], &row, 1.0));
        }
        Self { rows, ..*self }
    }

    fn slices(&mut self) -> [&mut [f32]; 3] {
        [
            self.rows.as_flattened_mut(),
            self.units.as_flattened_mut(),
            self.relations.as_flattened_mut(),
        ]
    }

    /// One step of Adam.
    fn descend(&mut self, mut gradient: Self, [means, squares]: &mut [Self; 2], rate: f32) {
        let state = means.slices().into_iter().zip(squares.slices());
        for ((weights, slopes), (means, squares)) in
            self.slices().into_iter().zip(gradient.slices()).zip(state)
        {
            for ((weight, slope), (mean, square)) in
                weights.iter_mut().zip(slopes).zip(means.iter_mut().zip(squares))
            {
                // The offset keeps an unused row's moments from becoming subnormal, which is slow.
                let slope = *slope + 1e-12;
                *mean += 0.1 * (slope - *mean);
                *square += 0.002 * (slope * slope - *square);
                *weight -= rate * *mean / (square.sqrt() + 0.05);
            }
        }
        self.rows[SHARED_ROWS..]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|it| *it *= 1.0 - rate * OWN_ROW_DECAY);
    }

    /// Adds a sample's gradient, and gives its losses of score and of order.
    fn learn(&self, sample: &Sample, gradient: &mut Self) -> [f32; 2] {
        [self.learn_score(sample, gradient), self.learn_order(sample, gradient)]
    }

    fn learn_score(&self, sample: &Sample, gradient: &mut Self) -> f32 {
        let mut inputs = [[0.0; FEATURES]; 2];
        for square in &sample.squares {
            (0..2).for_each(|side| {
                add_scaled(&mut inputs[side], &self.rows[usize::from(square.mixes[side])], 1.0)
            });
        }
        let inputs = inputs.as_flattened();
        let hidden = self.units.map(|unit| {
            (unit.iter().zip(inputs).map(|(a, b)| a * b).sum::<f32>() + unit[UNIT - 2]).max(0.0)
        });
        let chance = sigmoid(
            hidden.iter().zip(&self.units).map(|(level, unit)| level * unit[UNIT - 1]).sum(),
        );
        let (error, mut slopes) = (chance - sample.target, [[0.0; FEATURES]; 2]);
        for index in (0..HIDDEN).filter(|&index| hidden[index] > 0.0) {
            let (unit, slope) = (&mut gradient.units[index], error * self.units[index][UNIT - 1]);
            add_scaled(unit, inputs, slope);
            unit[UNIT - 2] += slope;
            unit[UNIT - 1] += error * hidden[index];
            add_scaled(slopes.as_flattened_mut(), &self.units[index], slope);
        }
        for square in &sample.squares {
            (0..2).for_each(|side| {
                add_scaled(&mut gradient.rows[usize::from(square.mixes[side])], &slopes[side], 1.0)
            });
        }
        error * error
    }

    fn learn_order(&self, sample: &Sample, gradient: &mut Self) -> f32 {
        let moves = &sample.squares[..sample.move_count];
        let columns =
            [FEATURES, FEATURES + 2].map(|column| column + usize::from(sample.is_threatened));
        let odds = Vec::from_iter(moves.iter().map(|square| {
            let part = |side: usize| {
                self.rows[usize::from(square.mixes[side])][columns[side]]
                    + self.relations[side][usize::from(square.relations[side])]
            };
            (part(0) + part(1)).exp()
        }));
        let total: f32 = odds.iter().sum();
        for (index, (square, odds)) in moves.iter().zip(&odds).enumerate() {
            let slope = odds / total - f32::from(index == 0);
            for (side, column) in columns.into_iter().enumerate() {
                gradient.rows[usize::from(square.mixes[side])][column] += slope;
                gradient.relations[side][usize::from(square.relations[side])] += slope;
            }
        }
        odds.first().map_or(0.0, |chosen| -(chosen / total).ln())
    }

    /// As [`Network::read`](crate::selective::evaluation::Network::read) takes them.
    fn to_bytes(&self) -> Vec<u8> {
        let rows = self.rows.iter().flat_map(|row| row.iter().zip(0..));
        let rows = rows.map(|(number, column)| {
            (number, if column < FEATURES { FEATURE_SCALE } else { ORDER_SCALE })
        });
        let units = self.units.as_flattened().iter().map(|number| (number, UNIT_SCALE));
        let relations = self.relations.as_flattened().iter().map(|number| (number, ORDER_SCALE));
        let numbers = rows.chain(units).chain(relations);
        numbers
            .flat_map(|(number, scale)| ((number * scale as f32).round() as i16).to_le_bytes())
            .collect()
    }
}
