//! The opponent service's memory cap assumes that no search needs more than `MAX_BYTES`.

use noughts_rules::{Game, Mark, Movement, Rules};
use rand::{SeedableRng, rngs::StdRng};

use crate::{Strength, coach, testing::time_limit_in_checks};

const MAX_BYTES: u64 = 8 << 20;

#[track_caller]
fn check<T>(rules: Rules, work: impl FnOnce() -> T) {
    let peak = allocation_counter::measure(|| drop(work())).bytes_max;
    assert!(peak <= MAX_BYTES, "{peak} bytes on {rules:?}");
}

#[test]
fn no_move_analysis_or_review_needs_more_than_8_mib() {
    let boards =
        [(4, 4, 3), (4, 4, 4), (5, 3, 4), (7, 6, 4), (19, 19, 5), (19, 19, 6), (19, 19, 9)];
    let boards = boards.map(|(width, height, line)| Rules::new(width, height, line).unwrap());
    for rules in boards.into_iter().chain([
        Rules::three_pieces(Movement::Anywhere),
        Rules::VANISHING,
        Rules::GRAVITY,
        Rules::ULTIMATE,
        boards[4].with_gravity(),
    ]) {
        let (mut game, rng) = (Game::new(rules, Mark::X), &mut StdRng::seed_from_u64(1));
        let mut choose = |game: &Game, time_checks| {
            Strength::Best.choose(game, rng, &time_limit_in_checks(time_checks))
        };
        for number in 0..24 {
            if number % 12 == 1 {
                check(rules, || choose(&game, 1000));
                check(rules, || coach::analyze(&game, &|| false));
            }
            let Some(next) = choose(&game, 2) else { break };
            game.play(next).unwrap();
        }
        check(rules, || coach::review(&game, &|| false));
    }
}
