//! The search, against a plain minimax on the rules themselves.

use noughts_rules::{Mark, Outcome, Rules};
use rand::{SeedableRng, rngs::StdRng};

use super::{node::Node, *};
use crate::{
    Habits, Strength, Verdict,
    testing::{Minimax, play_out, positions_of},
};

#[test]
fn ultimate_has_the_known_number_of_sequences() {
    fn sequences(node: Ultimate, length: u32) -> u64 {
        let mut count = 0;
        node.for_each_move(|it| {
            count += if length == 1 { 1 } else { sequences(node.after(it), length - 1) }
        });
        count
    }
    assert_eq!(sequences(Ultimate::of(&Position::new(Rules::ULTIMATE, Mark::X)), 7), 33_782_544);
}

#[test]
fn whatever_is_proved_is_true_and_nothing_within_four_moves_is_missed() {
    let gravity = |width, height, line| Rules::new(width, height, line).unwrap().with_gravity();
    for (rules, marks) in [
        (gravity(4, 4, 3), 2..10),
        (gravity(3, 5, 4), 2..10),
        (Rules::GRAVITY, 28..36),
        (gravity(9, 8, 6), 60..64),
        (Rules::ULTIMATE, 60..66),
    ] {
        let (mut minimax, mut deep_proofs) = (Minimax::default(), 0);
        for position in positions_of(rules, marks, 25) {
            for nodes in [0, 30, 1_000_000] {
                for (played, proved) in rank(&position, None, nodes, &mut Budget::new(&|| false)) {
                    let (truth, context) =
                        (minimax.of_move(&position, played), format!("{played:?} in {position:?}"));
                    if truth.within(4) != Value::Draw {
                        assert_eq!(proved, Some(truth), "{context}");
                    } else if proved.is_some() || nodes > 30 {
                        assert_eq!(proved.map(Value::verdict), Some(truth.verdict()), "{context}");
                        deep_proofs += 1;
                    }
                }
            }
        }
        assert!(deep_proofs > 10, "{rules:?}");
    }
}

#[test]
fn a_trap_never_gives_up_a_draw() {
    let (mut minimax, mut draws) = (Minimax::default(), 0);
    for position in positions_of(Rules::new(5, 4, 4).unwrap().with_gravity(), 8..14, 40) {
        let chosen =
            best_move(&position, &mut StdRng::seed_from_u64(1), &mut Budget::new(&|| false));
        let verdicts = position.legal_moves().map(|it| minimax.of_move(&position, it).verdict());
        let best = verdicts.max();
        assert_eq!(Some(minimax.of_move(&position, chosen).verdict()), best, "{position:?}");
        draws += u32::from(best == Some(Verdict::Draw));
    }
    assert!(draws > 5);
}

#[test]
fn it_beats_a_careful_beginner_as_the_second_player() {
    let beginner = Strength::Casual(Habits { takes_win: 1.0, blocks: Some(1.0), builds: 0.75 });
    for rules in [Rules::GRAVITY, Rules::ULTIMATE, Rules::new(19, 19, 5).unwrap().with_gravity()] {
        assert_eq!(
            play_out(rules, [beginner, Strength::Best], 20, 1),
            Outcome::Win(Mark::O),
            "{rules:?}"
        );
    }
}
