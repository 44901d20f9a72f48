//! Games that are played until one side has won enough.

use std::{cmp::Ordering, time::Duration};

use noughts_base::Time;
use noughts_rules::Mark;

use super::Tally;

/// The pause between two games, unless both sides are ready sooner.
pub(super) const PAUSE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Series {
    pub wins: i32,
    pub max_games: i32,
    /// Set between two games.
    pub next_game_time: Option<Time>,
    pub verdict: Option<Verdict>,
}

/// How a series was decided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Verdict {
    pub last_game: i32,
    /// `None` for a draw.
    pub winner: Option<Mark>,
}

impl Series {
    pub(crate) fn new(wins: i32, max_games: i32) -> Self {
        Self { wins, max_games, next_game_time: None, verdict: None }
    }

    /// The verdict that the tally gives once a game has ended, if it gives one yet.
    pub(super) fn verdict_by(self, tally: Tally, last_game: i32) -> Option<Verdict> {
        let winner = match tally.x_wins.cmp(&tally.o_wins) {
            Ordering::Greater => Some(Mark::X),
            Ordering::Less => Some(Mark::O),
            Ordering::Equal => None,
        };
        let is_decided = tally.x_wins.max(tally.o_wins) >= self.wins || last_game >= self.max_games;
        is_decided.then_some(Verdict { last_game, winner })
    }

    /// The series as a game left it. `None` for a rematch after it.
    pub(crate) fn as_of(self, game_number: i32) -> Option<Self> {
        let verdict = self.verdict.filter(|verdict| verdict.last_game <= game_number);
        let is_after_it = verdict.is_some_and(|verdict| verdict.last_game < game_number);
        (!is_after_it).then_some(Self { verdict, next_game_time: None, ..self })
    }
}
