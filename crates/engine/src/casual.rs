//! Play that sees no further than the next move, so a double threat always comes as a surprise.

use noughts_rules::{Move, Position};
use rand::{Rng, RngExt};

/// How often a casual player does the obvious thing. Each chance is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// The chance of taking a winning square when there is one.
    pub takes_win: f64,
    /// The chance of blocking a line, when not taking a win. With none, threats go unnoticed and
    /// are blocked only by luck.
    pub blocks: Option<f64>,
}

impl Habits {
    /// The moves to pick from evenly this time.
    pub(crate) fn candidates(self, position: &Position, rng: &mut impl Rng) -> Vec<Move> {
        let Some(me) = position.turn() else { return Vec::new() };
        let mut candidates: Vec<_> = position.legal_moves().collect();
        for (chance, whose_line) in [(Some(self.takes_win), me), (self.blocks, me.other())] {
            let Some(chance) = chance else { continue };
            let (obvious, rest): (Vec<_>, Vec<_>) = candidates
                .iter()
                .partition(|next| position.board().makes_line(next.square, whose_line));
            if !obvious.is_empty() && (rest.is_empty() || rng.random::<f64>() < chance) {
                return obvious;
            }
            // A square that was passed over stays out, or luck would add to the stated chance.
            candidates = rest;
        }
        candidates
    }
}

#[cfg(test)]
mod tests {
    use noughts_rules::{Mark, Rules};
    use rand::{SeedableRng, rngs::StdRng};

    use super::*;
    use crate::Strength;

    /// Checks the share of X's choices that falls on each square.
    #[track_caller]
    fn check(habits: Habits, board: &str, expected: [f64; 9]) {
        const TRIALS: u32 = 20_000;
        let position = Position::parse(Rules::CLASSIC, board, Mark::X).unwrap();
        let mut rng = StdRng::seed_from_u64(1);
        let mut shares = [0.0; 9];
        for _ in 0..TRIALS {
            let chosen = Strength::Casual(habits).choose(&position, &mut rng).unwrap();
            shares[usize::from(chosen.square)] += 1.0 / f64::from(TRIALS);
        }
        let near = |(share, expected): (&f64, f64)| (share - expected).abs() < 0.01;
        assert!(shares.iter().zip(expected).all(near), "{shares:?}");
    }

    #[test]
    fn a_win_that_is_passed_over_is_not_taken_by_luck() {
        let habits = Habits { takes_win: 0.2, blocks: None };
        check(habits, "XX.OO....", [0., 0., 0.2, 0., 0., 0.2, 0.2, 0.2, 0.2]);
        let habits = Habits { takes_win: 0.6, blocks: None };
        check(habits, "XX.OO....", [0., 0., 0.6, 0., 0., 0.1, 0.1, 0.1, 0.1]);
    }

    #[test]
    fn blocking_comes_after_winning() {
        let habits = Habits { takes_win: 0.5, blocks: Some(0.4) };
        check(habits, "XX.OO....", [0., 0., 0.5, 0., 0., 0.2, 0.1, 0.1, 0.1]);
    }

    #[test]
    fn the_only_free_square_is_played_whatever_the_habits() {
        let habits = Habits { takes_win: 0.0, blocks: Some(0.0) };
        check(habits, "XX.OOXXOO", [0., 0., 1., 0., 0., 0., 0., 0., 0.]);
    }
}
