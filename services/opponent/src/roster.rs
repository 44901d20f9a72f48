//! Who the computer can be, as `roster.toml` lists them.

use noughts_engine::{Habits, Strength};
use noughts_proto::v1::{self, ErrorReason};
use serde::Deserialize;
use tonic::Status;

#[derive(Deserialize)]
pub(crate) struct Roster {
    pub opponents: Vec<Opponent>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Opponent {
    pub id: String,
    pub name: String,
    pub description: String,
    aliases: Vec<String>,
    difficulty: Difficulty,
    strength: Style,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Difficulty {
    Easy,
    Medium,
    Hard,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(tag = "style", rename_all = "snake_case", deny_unknown_fields)]
enum Style {
    Casual { takes_win: f64, blocks: Option<f64> },
    Perfect,
}

impl Roster {
    pub(crate) fn built_in() -> Self {
        toml::from_str(include_str!("../roster.toml")).expect("the tests read the roster")
    }

    pub(crate) fn find(&self, id_or_alias: &str) -> Result<&Opponent, Status> {
        let is_asked_for = |name: &String| name.eq_ignore_ascii_case(id_or_alias.trim());
        let found = self
            .opponents
            .iter()
            .find(|it| is_asked_for(&it.id) || it.aliases.iter().any(is_asked_for));
        found.ok_or_else(|| {
            let ids: Vec<_> = self.opponents.iter().map(|opponent| opponent.id.as_str()).collect();
            ErrorReason::OpponentNotFound
                .status(format!("There is no such opponent. Choose one of: {}.", ids.join(", ")))
        })
    }
}

impl Opponent {
    pub(crate) fn difficulty(&self) -> v1::Difficulty {
        match self.difficulty {
            Difficulty::Easy => v1::Difficulty::Easy,
            Difficulty::Medium => v1::Difficulty::Medium,
            Difficulty::Hard => v1::Difficulty::Hard,
        }
    }

    pub(crate) fn strength(&self) -> Strength {
        match self.strength {
            Style::Casual { takes_win, blocks } => Strength::Casual(Habits { takes_win, blocks }),
            Style::Perfect => Strength::Perfect,
        }
    }
}

#[cfg(test)]
mod tests {
    use noughts_rules::{Mark, Position, Rules};
    use rand::{SeedableRng, rngs::StdRng};

    use super::*;

    /// Checks how often an opponent, as X, plays one square.
    #[track_caller]
    fn check(id: &str, board: &str, square: u16, expected_share: f64) {
        const TRIALS: u32 = 20_000;
        let strength = Roster::built_in().find(id).unwrap().strength();
        let position = Position::parse(Rules::CLASSIC, board, Mark::X).unwrap();
        let mut rng = StdRng::seed_from_u64(7);
        let hits =
            (0..TRIALS).filter(|_| strength.choose(&position, &mut rng).unwrap().square == square);
        let share = hits.count() as f64 / f64::from(TRIALS);
        assert!((share - expected_share).abs() < 0.008, "{share}");
    }

    const WIN_AT_2_OR_BLOCK_AT_5: &str = "XX.OO....";
    const BLOCK_AT_5: &str = "X..OO...X";
    const ONLY_THE_CENTER_STOPS_A_FORK: &str = "O........";

    #[test]
    fn scribble_takes_one_win_in_four_and_blocks_only_by_luck() {
        check("scribble", WIN_AT_2_OR_BLOCK_AT_5, 2, 0.25);
        check("scribble", BLOCK_AT_5, 5, 1.0 / 5.0);
    }

    #[test]
    fn nino_mostly_wins_and_blocks_but_sees_no_double_threat() {
        check("nino", WIN_AT_2_OR_BLOCK_AT_5, 2, 0.95);
        check("nino", WIN_AT_2_OR_BLOCK_AT_5, 5, 0.05 * 0.9);
        check("nino", BLOCK_AT_5, 5, 0.9);
        check("nino", ONLY_THE_CENTER_STOPS_A_FORK, 4, 1.0 / 8.0);
    }

    #[test]
    fn granny_is_perfect_and_breaks_ties_evenly() {
        check("granny-quelonia", ONLY_THE_CENTER_STOPS_A_FORK, 4, 1.0);
        check("granny-quelonia", ".........", 8, 0.25);
    }
}
