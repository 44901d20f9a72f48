//! Glicko-2, with each game as a rating period of its own.

use noughts_rules::Mark;
use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period},
};

const TAU: f64 = 0.75;
/// Keeps the rating of even a frequent player able to move.
const MIN_DEVIATION: f64 = 45.0;
const PROVISIONAL_DEVIATION: f64 = 110.0;

/// One player's rating on one kind of board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub glicko: Glicko2Rating,
    pub games: i64,
    pub games_as_x: i64,
    /// Set once the deviation first falls low enough, and kept when a run of wins raises it again.
    pub is_established: bool,
}

impl Rating {
    pub(crate) const NEW: Self = Self {
        glicko: Glicko2Rating { rating: 1500.0, deviation: 500.0, volatility: 0.09 },
        games: 0,
        games_as_x: 0,
        is_established: false,
    };

    /// The new ratings of X and O.
    pub(crate) fn after_game([x, o]: [Self; 2], winner: Option<Mark>) -> [Self; 2] {
        let outcome = |mark| match winner {
            None => Outcomes::DRAW,
            Some(winner) if winner == mark => Outcomes::WIN,
            Some(_) => Outcomes::LOSS,
        };
        [
            Self { games_as_x: x.games_as_x + 1, ..x.after(&[(o.glicko, outcome(Mark::X))], TAU) },
            o.after(&[(x.glicko, outcome(Mark::O))], TAU),
        ]
    }

    fn after(self, games: &[(Glicko2Rating, Outcomes)], tau: f64) -> Self {
        let config = Glicko2Config { tau, ..Glicko2Config::new() };
        let mut glicko = glicko2_rating_period(&self.glicko, games, &config);
        glicko.deviation = glicko.deviation.max(MIN_DEVIATION);
        let is_established = self.is_established || !is_provisional(glicko.deviation);
        Self { glicko, games: self.games + games.len() as i64, is_established, ..self }
    }

    /// How often the player has had the first move, from 0 to 1.
    pub(crate) fn x_share(self) -> f64 {
        self.games_as_x as f64 / self.games.max(1) as f64
    }
}

pub(crate) fn is_provisional(deviation: f64) -> bool {
    deviation >= PROVISIONAL_DEVIATION
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_glickmans_example() {
        let of = |rating, deviation| Glicko2Rating::from((rating, deviation, 0.06));
        let games = [
            (of(1400.0, 30.0), Outcomes::WIN),
            (of(1550.0, 100.0), Outcomes::LOSS),
            (of(1700.0, 300.0), Outcomes::LOSS),
        ];
        let after = Rating { glicko: of(1500.0, 200.0), ..Rating::NEW }.after(&games, 0.5).glicko;
        assert!((after.rating - 1464.06).abs() < 0.01, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.01, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    #[test]
    fn a_long_run_of_wins_does_not_make_a_rating_provisional_again() {
        let mut both = (0..20).fold([Rating::NEW; 2], |both, _| Rating::after_game(both, None));
        let after_one_game = Rating::after_game([Rating::NEW; 2], None);
        assert!(both[0].is_established && !after_one_game[0].is_established);
        for _ in 0..66 {
            both = Rating::after_game(both, Some(Mark::X));
        }
        assert!(is_provisional(both[0].glicko.deviation) && both[0].is_established);
        assert_eq!(both.map(Rating::x_share), [1.0, 0.0]);
    }

    #[test]
    fn a_rating_settles_but_can_always_move() {
        let mut both = [Rating::NEW; 2];
        let mut deviations = Vec::new();
        for _ in 0..20_000 {
            both = Rating::after_game(both, None);
            deviations.push(both[0].glicko.deviation);
        }
        assert!(is_provisional(deviations[5]) && !is_provisional(deviations[20]));
        assert_eq!((deviations[19_999], both[1].glicko.rating), (MIN_DEVIATION, 1500.0));
        let [x, o] = Rating::after_game(both, Some(Mark::O));
        assert!(x.glicko.rating < 1499.0 && o.glicko.rating > 1501.0 && o.games == 20_001);
    }
}
