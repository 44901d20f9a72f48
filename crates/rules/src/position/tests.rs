//! Walks whole game trees and compares them with the known counts.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::*;
use crate::Movement;

fn walk(position: &Position, length: u32, visit: &mut impl FnMut(&Position, u32)) {
    visit(position, length);
    for (_, next) in position.successors() {
        walk(&next, length + 1, visit);
    }
}

const THREE_PIECES: [Rules; 2] =
    [Rules::three_pieces(Movement::Anywhere), Rules::three_pieces(Movement::Adjacent)];
const SMALL_GAMES: [Rules; 3] = [Rules::CLASSIC, THREE_PIECES[0], THREE_PIECES[1]];

fn positions(rules: Rules, first: Mark) -> HashSet<Position> {
    let (mut seen, mut waiting) = (HashSet::new(), vec![Position::new(rules, first)]);
    while let Some(position) = waiting.pop() {
        if seen.insert(position.clone()) {
            waiting.extend(position.successors().map(|(_, next)| next));
        }
    }
    seen
}

/// The smallest of a classic board's eight rotations and reflections.
fn canonical(position: &Position) -> Vec<u8> {
    let rearranged = |board: &[u8], order: [usize; 9]| order.map(|square| board[square]).to_vec();
    let mut board = position.board().to_string().into_bytes();
    let mut images = Vec::new();
    for _ in 0..4 {
        board = rearranged(&board, [6, 3, 0, 7, 4, 1, 8, 5, 2]);
        images.extend([board.clone(), rearranged(&board, [2, 1, 0, 5, 4, 3, 8, 7, 6])]);
    }
    images.into_iter().min().unwrap()
}

#[test]
fn classic_games_match_the_known_counts() {
    for first in Mark::BOTH {
        let (mut by_outcome, mut by_length) = (HashMap::new(), BTreeMap::new());
        walk(&Position::new(Rules::CLASSIC, first), 0, &mut |position, length| {
            if let Some(outcome) = position.outcome() {
                *by_outcome.entry(outcome).or_insert(0) += 1;
                *by_length.entry(length).or_insert(0) += 1;
            }
        });
        assert_eq!(by_outcome.values().sum::<u32>(), 255_168);
        assert_eq!(by_outcome[&Outcome::Win(first)], 131_184);
        assert_eq!(by_outcome[&Outcome::Win(first.other())], 77_904);
        assert_eq!(by_outcome[&Outcome::Draw(Draw::BoardFull)], 46_080);
        assert_eq!(
            Vec::from_iter(by_length),
            [(5, 1_440), (6, 5_328), (7, 47_952), (8, 72_576), (9, 127_872)]
        );
    }
}

#[test]
fn classic_positions_match_the_known_counts() {
    let positions = positions(Rules::CLASSIC, Mark::X);
    assert_eq!(positions.len(), 5_478);
    assert_eq!(positions.iter().map(canonical).collect::<HashSet<_>>().len(), 765);
    assert_eq!(positions.iter().filter(|position| position.outcome().is_some()).count(), 958);
}

#[test]
fn four_by_four_with_lines_of_three_matches_the_known_count() {
    fn sequences(position: &Position, length: u32) -> usize {
        match length {
            1 => position.legal_moves().count(),
            _ => position.successors().map(|(_, next)| sequences(&next, length - 1)).sum(),
        }
    }
    assert_eq!(sequences(&Position::new(Rules::new(4, 4, 3).unwrap(), Mark::X), 6), 5_518_656);
}

#[test]
fn three_pieces_match_the_known_count_and_always_leave_a_move() {
    for rules in THREE_PIECES {
        let positions = positions(rules, Mark::X);
        assert_eq!(positions.len(), 5_390);
        assert!(
            positions.iter().all(|it| it.outcome().is_none() == (it.legal_moves().count() > 0))
        );
    }
}

#[test]
fn exactly_the_reachable_games_in_progress_parse() {
    for rules in SMALL_GAMES {
        let mut reachable = &positions(rules, Mark::X) | &positions(rules, Mark::O);
        reachable.retain(|position| position.outcome().is_none());
        let boards = (0..3_usize.pow(9)).map(|code| {
            (0..9).map(|square| ['.', 'X', 'O'][code / 3_usize.pow(square) % 3]).collect::<String>()
        });
        let parsed: HashSet<_> = boards
            .flat_map(|board| Mark::BOTH.map(|turn| Position::parse(rules, &board, turn)))
            .flatten()
            .collect();
        assert!(parsed == reachable, "{rules:?}");
    }
}

#[test]
fn malformed_boards_do_not_parse() {
    for board in ["", "........", "..........", "x........", "X...O...é"] {
        let parsed = Position::parse(Rules::CLASSIC, board, Mark::O);
        assert_eq!(parsed, Err(InvalidPosition::Malformed(9)), "{board}");
    }
}

#[test]
fn exactly_the_listed_moves_can_be_played() {
    let slides = (0..10).flat_map(|from| (0..10).map(move |square| Move::slide(from, square)));
    let attempts: Vec<_> = (0..11).map(Move::to).chain(slides).collect();
    for position in SMALL_GAMES.into_iter().flat_map(|rules| positions(rules, Mark::X)) {
        let listed: HashMap<_, _> = position.successors().collect();
        for &attempt in &attempts {
            let mut played = position.clone();
            assert_eq!(played.play(attempt).is_ok(), listed.contains_key(&attempt));
            assert_eq!(&played, listed.get(&attempt).unwrap_or(&position));
        }
    }
}

#[test]
fn a_piece_that_leaves_a_line_is_no_longer_part_of_it() {
    let position = Position::parse(THREE_PIECES[0], "XX.OO.OX.", Mark::X).unwrap();
    let winning = position.successors().filter(|(_, next)| next.outcome().is_some());
    assert_eq!(Vec::from_iter(winning.map(|(played, _)| played)), [Move::slide(7, 2)]);
    assert_eq!(position.board().threats(Mark::O), [2, 5]);
    let position = Position::parse(THREE_PIECES[1], "XX.OO.OX.", Mark::X).unwrap();
    assert_eq!(Mark::BOTH.map(|mark| position.board().threats(mark).len()), [0, 0]);
}
