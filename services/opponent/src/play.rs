//! Chooses an opponent's move. If a remote opponent fails, the built-in engine moves for it.

use std::{
    collections::HashMap,
    mem,
    time::{Duration, Instant},
};

use noughts_base::{
    LogThrottle,
    observe::{describe_current_span, durations, meter},
};
use noughts_engine::{Habits, Strength, TimeIsUp};
use noughts_roster::{Opponent, Roster, Style};
use noughts_rules::{Game, Move};
use opentelemetry::{
    KeyValue,
    metrics::{Counter, Histogram},
};
use parking_lot::Mutex;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use tonic::{Status, transport};

use crate::{remote::RemoteOpponent, search_pool::SearchPool};

/// Just under 200 ms, which leaves the search time to return.
const MOVE_BUDGET: Duration = Duration::from_millis(195);

pub(crate) struct MoveChooser {
    /// By opponent id.
    remotes: HashMap<String, RemoteOpponent>,
    thinking_time: Histogram<f64>,
    fallbacks: Counter<u64>,
    /// Why the latest built-in move was played in place of a remote opponent's.
    last_cause: Mutex<String>,
    warnings: LogThrottle,
}

impl MoveChooser {
    pub(crate) fn new(roster: &Roster) -> Result<Self, transport::Error> {
        let fallbacks = (meter().u64_counter("noughts.opponent.fallbacks"))
            .with_description("Built-in moves played for an opponent whose server gave none")
            .build();
        let mut remotes = HashMap::new();
        for (id, url) in roster.urls() {
            remotes.insert(id.to_owned(), RemoteOpponent::at(url)?);
            fallbacks.add(0, &attributes(id));
        }
        let thinking_time = durations("noughts.opponent.think.duration", "Time to choose a move");
        let warnings = LogThrottle::every(Duration::from_mins(1));
        Ok(Self { remotes, thinking_time, fallbacks, last_cause: Mutex::default(), warnings })
    }

    /// `None` if the game is over.
    pub(crate) async fn choose(
        &self,
        opponent: &Opponent,
        game: Game,
        seed: Option<i64>,
        pool: &SearchPool,
    ) -> Result<Option<Move>, Status> {
        let (id, start) = (&opponent.identity.id, Instant::now());
        describe_current_span(|| attributes(id));
        let chosen = match self.ask_remote(id, &game, seed).await {
            Some(chosen) => Some(chosen),
            None => built_in_move(strength(opponent.style), game, seed, pool).await?,
        };
        self.thinking_time.record(start.elapsed().as_secs_f64(), &attributes(id));
        Ok(chosen)
    }

    async fn ask_remote(&self, id: &str, game: &Game, seed: Option<i64>) -> Option<Move> {
        let answer = self.remotes.get(id)?.ask(id, game, seed).await;
        let fall_back = |why: &String| {
            // Any player can ask for a move, so the same cause is logged only now and then.
            let is_new = mem::replace(&mut *self.last_cause.lock(), why.clone()) != *why;
            if self.warnings.allows() || is_new {
                tracing::warn!("playing a built-in move for {id}, since {why}");
            }
            self.fallbacks.add(1, &attributes(id));
        };
        answer.inspect_err(fall_back).ok()
    }
}

async fn built_in_move(
    strength: Strength,
    game: Game,
    seed: Option<i64>,
    pool: &SearchPool,
) -> Result<Option<Move>, Status> {
    // A named generator, because what `StdRng` makes of a seed may change with its version.
    let mut rng =
        Xoshiro256PlusPlus::seed_from_u64(seed.map_or_else(rand::random, i64::cast_unsigned));
    let is_instant = strength.is_instant(game.position().rules());
    let mut choose = move |time_is_up: TimeIsUp| strength.choose(&game, &mut rng, time_is_up);
    if is_instant { Ok(choose(&|| true)) } else { pool.run(MOVE_BUDGET, choose).await }
}

fn strength(style: Style) -> Strength {
    match style {
        Style::Casual { takes_win, blocks, builds } => {
            Strength::Casual(Habits { takes_win, blocks, builds })
        }
        Style::Best => Strength::Best,
    }
}

fn attributes(id: &str) -> [KeyValue; 1] {
    [KeyValue::new("noughts.opponent.id", id.to_owned())]
}

#[cfg(test)]
mod tests {
    use noughts_rules::{Mark, Position, Rules};
    use rand::rngs::StdRng;

    use super::*;

    /// Checks how often an opponent, as X, plays one square.
    #[track_caller]
    fn check(id: &str, board: &str, square: u16, expected_share: f64) {
        const TRIALS: u32 = 20_000;
        let strength = strength(Roster::built_in().opponent(id).unwrap().style);
        let rules = if board.len() == 9 { Rules::CLASSIC } else { Rules::new(7, 3, 4).unwrap() };
        let game = Position::parse(rules, &board.replace(' ', ""), Mark::X).unwrap().into();
        let mut rng = StdRng::seed_from_u64(7);
        let hits = (0..TRIALS)
            .filter(|_| strength.choose(&game, &mut rng, &|| true).unwrap().square == square);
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
    fn they_keep_their_characters_on_a_large_board() {
        const WIN_AT_3_OR_BLOCK_AT_17: &str = "XXX.... ....... OOO....";
        check("scribble", WIN_AT_3_OR_BLOCK_AT_17, 3, 0.25);
        check("nino", WIN_AT_3_OR_BLOCK_AT_17, 3, 0.95);
        check("nino", "X.X.... X...... OOO....", 17, 0.9);
        for id in ["scribble", "nino"] {
            check(id, WIN_AT_3_OR_BLOCK_AT_17, 6, 0.0);
        }
    }

    #[test]
    fn granny_is_perfect_and_breaks_ties_evenly() {
        check("granny-quelonia", ONLY_THE_CENTER_STOPS_A_FORK, 4, 1.0);
        check("granny-quelonia", ".........", 8, 0.25);
    }
}
