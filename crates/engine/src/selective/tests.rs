//! The search, against a solver and the known results.

use noughts_rules::{Mark, Outcome, Rules};
use rand::{SeedableRng, rngs::StdRng};

use super::*;
use crate::{
    Habits, Strength,
    solved::Solver,
    testing::{after, play_out, position, random_positions},
};

fn proofs(position: &Position, nodes: u64) -> Vec<(Move, Option<Value>)> {
    rank(position, None, nodes, &mut Budget::new(&|| false))
}

#[test]
fn whatever_is_proved_is_true_and_nothing_within_four_moves_is_missed() {
    let mut deep_proofs = 0;
    let boards = [
        ((4, 4, 3), 0..6),
        ((5, 3, 3), 0..6),
        ((5, 5, 4), 13..16),
        ((6, 5, 4), 18..20),
        ((7, 7, 5), 37..39),
    ];
    for position in
        boards.into_iter().flat_map(|(sizes, marks)| random_positions(sizes, marks, 150))
    {
        let truth = Solver::of(&position).unwrap().rank(&position);
        for nodes in [0, 4000] {
            for (played, proved) in proofs(&position, nodes) {
                let (_, truth) = *truth.iter().find(|(it, _)| *it == played).unwrap();
                let context = format!("{played:?} in {position:?}");
                if truth.within(4) != Value::Draw {
                    assert_eq!(proved, Some(truth), "{context}");
                } else if let Some(proved) = proved {
                    assert_eq!(
                        (proved.verdict(), proved.within(4)),
                        (truth.verdict(), Value::Draw),
                        "{context}"
                    );
                    deep_proofs += 1;
                }
            }
        }
    }
    assert!(deep_proofs > 500, "{deep_proofs}");
}

#[test]
fn a_proved_win_on_a_large_board_survives_every_reply() {
    let mut checked = 0;
    for position in random_positions((9, 9, 5), 14..26, 60) {
        let (first, Some(Value::Win(Reverse(5..)))) = proofs(&position, 4000)[0] else { continue };
        for (reply, next) in after(&position, first).successors() {
            let win =
                Prover::default().find_win(&mut Grid::new(&next), &mut Budget::new(&|| false));
            assert!(next.turn().is_some() && win.is_some(), "{first:?} {reply:?} in {position:?}");
        }
        checked += 1;
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
fn four_in_a_row_is_won_where_it_is_known_to_be_and_drawn_on_five_by_five() {
    for seed in 0..3 {
        let result = |width, height| {
            play_out(Rules::new(width, height, 4).unwrap(), [Strength::Best; 2], 200, seed)
        };
        assert!(matches!(result(5, 5), Outcome::Draw(_)));
        assert_eq!([result(6, 5), result(6, 6)], [Outcome::Win(Mark::X); 2]);
    }
    let start = Position::new(Rules::new(5, 5, 4).unwrap(), Mark::X);
    assert!(proofs(&start, 20_000).iter().all(|(_, proved)| proved < &Some(Value::Draw)));
}

#[test]
fn with_no_time_the_search_still_wins_blocks_and_stops_a_fork() {
    for (rows, expected) in [
        ("XXXX... OOOO... ....... ....... .......", &[4][..]),
        ("XXX.... OOOO... ....... ....... ......X", &[11]),
        ("X.....X .OOO... ....... ....... ......X", &[7, 11, 12]),
    ] {
        let rng = &mut StdRng::seed_from_u64(1);
        let chosen = Budget::new(&|| true)
            .with_limit(0, |budget| best_move(&position(5, rows, Mark::X), rng, budget));
        assert!(expected.contains(&chosen.square), "{chosen:?} in {rows}");
    }
}

#[test]
fn the_search_plays_boards_of_every_shape_and_beats_a_careful_beginner() {
    let beginner = Strength::Casual(Habits { takes_win: 1.0, blocks: Some(1.0), builds: 0.75 });
    for (width, height, line_length) in [(15, 15, 5), (19, 19, 6)] {
        let rules = Rules::new(width, height, line_length).unwrap();
        assert_eq!(
            play_out(rules, [beginner, Strength::Best], 8, 1),
            Outcome::Win(Mark::O),
            "{rules:?}"
        );
    }
    for (width, height, line_length) in
        [(7, 6, 4), (3, 19, 4), (19, 3, 19), (9, 9, 7), (19, 19, 19)]
    {
        let rules = Rules::new(width, height, line_length).unwrap();
        assert_ne!(
            play_out(rules, [beginner, Strength::Best], 0, 1),
            Outcome::Win(Mark::X),
            "{rules:?}"
        );
    }
}
