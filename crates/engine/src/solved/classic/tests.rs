//! Judges `best_moves` from outside, with a plain minimax and exact fractions.

use super::*;
use crate::{
    testing::{Minimax, after},
    value::Value,
};

fn lowest_terms((numerator, denominator): (u64, u64)) -> (u64, u64) {
    let (mut a, mut b) = (numerator, denominator);
    while b != 0 {
        (a, b) = (b, a % b);
    }
    (numerator / a, denominator / a)
}

/// The chance of `outcome` when `me` picks evenly among the best moves and the other among all.
fn chance_of(outcome: Outcome, position: &Position, me: Mark) -> (u64, u64) {
    let moves = match position.turn() {
        None => return (u64::from(position.outcome() == Some(outcome)), 1),
        Some(turn) if turn == me => best_moves(position),
        Some(_) => position.legal_moves().collect(),
    };
    let (numerator, denominator) = moves
        .iter()
        .map(|&next_move| chance_of(outcome, &after(position, next_move), me))
        .fold((0, 1), |(a, b), (c, d)| lowest_terms((a * d + c * b, b * d)));
    lowest_terms((numerator, denominator * moves.len() as u64))
}

fn best_squares(board: &str, turn: Mark) -> Vec<u16> {
    let position = Position::parse(Rules::CLASSIC, board, turn).unwrap();
    best_moves(&position).iter().map(|best| best.square).collect()
}

#[test]
fn wins_as_often_as_is_possible_against_random_play_and_never_loses() {
    for me in Mark::BOTH {
        for (first, wins) in [(me, (191, 192)), (me.other(), (866, 945))] {
            let start = Position::new(Rules::CLASSIC, first);
            assert_eq!(chance_of(Outcome::Win(me), &start, me), wins);
            assert_eq!(chance_of(Outcome::Win(me.other()), &start, me), (0, 1));
        }
    }
}

#[test]
fn keeps_the_outcome_everywhere_and_takes_the_quickest_forced_win() {
    let mut minimax = Minimax::default();
    for first in Mark::BOTH {
        minimax.value(&Position::new(Rules::CLASSIC, first));
    }
    for (position, best) in minimax.0.clone().iter().filter(|(it, _)| it.turn().is_some()) {
        let chosen = best_moves(position);
        assert!(!chosen.is_empty());
        for value in chosen.into_iter().map(|played| minimax.of_move(position, played)) {
            assert_eq!(value.verdict(), best.verdict(), "{}", position.board());
            assert!(*best <= Value::Draw || value == *best, "a slow win in {}", position.board());
        }
    }
}

#[test]
fn moves_that_tie_are_all_kept() {
    assert_eq!(best_squares(".........", Mark::X), [0, 2, 6, 8]);
    assert_eq!(best_squares("....X....", Mark::O), [0, 2, 6, 8]);
    assert_eq!(best_squares("X........", Mark::O), [4]);
}

#[test]
fn has_no_opinion_on_other_boards() {
    assert_eq!(best_moves(&Position::new(Rules::new(4, 4, 3).unwrap(), Mark::X)), []);
}
