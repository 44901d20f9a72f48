//! Walks whole game trees and compares them with the known counts.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    iter,
};

use super::*;
use crate::{Game, Movement, Variant};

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

fn sequences(position: &Position, length: u32) -> usize {
    match length {
        1 => position.legal_moves().count(),
        _ => position.successors().map(|(_, next)| sequences(&next, length - 1)).sum(),
    }
}

#[test]
fn sequences_of_moves_match_the_known_counts() {
    for (rules, first_length, counts) in [
        (Rules::new(4, 4, 3).unwrap(), 6, &[5_518_656][..]),
        (Rules::ULTIMATE, 1, &[81, 720, 6_336, 55_080, 473_256, 4_020_960]),
        (Rules::VANISHING, 6, &[54_720, 148_176, 396_576, 1_059_984]),
    ] {
        for (length, &count) in (first_length..).zip(counts) {
            assert_eq!(sequences(&Position::new(rules, Mark::X), length), count, "{rules:?}");
        }
    }
}

#[test]
fn positions_with_gravity_match_the_known_counts() {
    let mut reached = HashSet::from([Position::new(Rules::GRAVITY, Mark::X)]);
    for count in [7, 49, 238, 1_120, 4_263, 16_422, 54_859, 184_275] {
        reached = reached.iter().flat_map(Position::successors).map(|(_, next)| next).collect();
        assert_eq!(reached.len(), count);
    }
}

/// Plays out every game, and checks `can_still_win` at each position on the way.
fn possible_winners(position: &Position, cache: &mut HashMap<Position, [bool; 2]>) -> [bool; 2] {
    if let Some(outcome) = position.outcome() {
        return Mark::BOTH.map(|mark| outcome == Outcome::Win(mark));
    }
    if let Some(&winners) = cache.get(position) {
        return winners;
    }
    let winners = position.successors().fold([false; 2], |[x, o], (_, next)| {
        let [next_x, next_o] = possible_winners(&next, cache);
        [x || next_x, o || next_o]
    });
    assert_eq!(Mark::BOTH.map(|mark| position.can_still_win(mark)), winners, "{position:?}");
    cache.insert(position.clone(), winners);
    winners
}

/// A game of moves that a hash of the seed picks, as it stands after each of them.
fn random_game(rules: Rules, seed: usize) -> Vec<Game> {
    let next = |game: &Game| {
        let (mut game, mut hasher) = (game.clone(), DefaultHasher::new());
        (seed, game.moves().len()).hash(&mut hasher);
        let moves = Vec::from_iter(game.position().legal_moves());
        let index = (hasher.finish() as usize).checked_rem(moves.len())?;
        game.play(moves[index]).ok().map(|_| game)
    };
    iter::successors(Some(Game::new(rules, Mark::BOTH[seed % 2])), next).collect()
}

#[test]
fn can_still_win_agrees_with_playing_out_every_game() {
    let mut starts = vec![
        Position::new(Rules::CLASSIC, Mark::X),
        Position::new(Rules::new(4, 3, 4).unwrap().with_gravity(), Mark::X),
        Position::parse(Rules::new(4, 4, 4).unwrap(), "XO.....X.O..X..O", Mark::X).unwrap(),
    ];
    let drawn = (0..40).map(|seed| random_game(Rules::ULTIMATE, seed));
    let drawn = drawn.filter(|game| {
        game[game.len() - 1].position().outcome() == Some(Outcome::Draw(Draw::BoardFull))
    });
    starts.extend(drawn.map(|game| game[game.len() - 3].position().clone()));
    let mut cache = HashMap::new();
    starts.iter().for_each(|start| _ = possible_winners(start, &mut cache));
    for variant in [Variant::Free, Variant::Gravity, Variant::Ultimate] {
        assert!(
            cache
                .iter()
                .any(|(it, &winners)| it.rules().variant() == variant && winners == [false; 2])
        );
    }
    let blocked = Position::parse(THREE_PIECES[1], "XOXO..OX.", Mark::X).unwrap();
    assert!(blocked.can_still_win(Mark::O));
}

#[test]
fn a_game_is_resumed_from_its_board_and_its_recent_moves() {
    let all = SMALL_GAMES.into_iter().chain([Rules::GRAVITY, Rules::ULTIMATE, Rules::VANISHING]);
    for game in all.flat_map(|rules| (0..20).flat_map(move |seed| random_game(rules, seed))) {
        let (position, moves) = (game.position(), game.moves());
        let Some(turn) = position.turn() else { continue };
        let resume =
            |recent| Game::resume(position.rules(), &position.board().to_string(), turn, recent);
        let resumed = resume(game.recent_moves()).unwrap();
        assert_eq!((resumed.position(), resumed.repeated_keys()), (position, game.repeated_keys()));
        assert_eq!(resume(&moves[moves.len().saturating_sub(6)..]).unwrap().position(), position);
    }
}

#[test]
fn impossible_positions_of_the_other_games_are_refused() {
    use InvalidPosition::*;
    let small_gravity = Rules::CLASSIC.with_gravity();
    let ultimate = |start: &str| format!("{start:.<81}");
    for (rules, board, turn, recent, why) in [
        (small_gravity, "....X....".into(), Mark::O, &[][..], Floating),
        (small_gravity, "...O...X.".into(), Mark::X, &[], Floating),
        (small_gravity, "...X..O..".into(), Mark::X, &[], Impossible(Mark::X)),
        (Rules::ULTIMATE, ultimate("X"), Mark::O, &[], NeedsMoves(1)),
        (Rules::ULTIMATE, ultimate("X"), Mark::O, &[1], OtherMoves),
        (Rules::ULTIMATE, ultimate("X"), Mark::O, &[81], OtherMoves),
        (Rules::ULTIMATE, ultimate("XO"), Mark::X, &[0], OtherMoves),
        (Rules::ULTIMATE, ultimate("X..O"), Mark::X, &[3], Impossible(Mark::X)),
        (Rules::ULTIMATE, ultimate("XXX......OOO"), Mark::X, &[9], Impossible(Mark::X)),
        (Rules::VANISHING, "XO.X.....".into(), Mark::O, &[3], NeedsMoves(3)),
        (Rules::VANISHING, "XO.X.....".into(), Mark::O, &[0, 3, 1], OtherMoves),
        (Rules::VANISHING, "XOXXOOOX.".into(), Mark::X, &[], TooManyPieces),
    ] {
        let recent = Vec::from_iter(recent.iter().map(|&square| Move::to(square)));
        assert_eq!(Game::resume(rules, &board, turn, &recent), Err(why), "{board}");
    }
}

#[test]
fn the_oldest_mark_goes_before_a_line_is_judged_and_the_order_counts_for_repetition() {
    let after = |squares: &[Square]| {
        let mut game = Game::new(Rules::VANISHING, Mark::X);
        squares.iter().for_each(|&square| _ = game.play(Move::to(square)).unwrap());
        game
    };
    let mut game = after(&[0, 3, 1, 4, 8, 6]);
    assert_eq!(game.play(Move::to(0)), Err(IllegalMove::SquareTaken));
    assert_eq!(game.play(Move::slide(1, 2)), Err(IllegalMove::NotOldest));
    assert_eq!(game.play(Move::to(2)), Ok(Move::slide(0, 2)));
    assert_eq!(
        (&*game.position().board().to_string(), game.position().outcome()),
        (".XXOO.O.X", None)
    );
    let [one, other] =
        [[0, 3, 1], [1, 3, 0]].map(|squares| after(&squares).position().repetition_key());
    assert_ne!(one, other);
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
    for rules in SMALL_GAMES.into_iter().chain([Rules::CLASSIC.with_gravity()]) {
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
    for position in SMALL_GAMES
        .into_iter()
        .chain([Rules::CLASSIC.with_gravity()])
        .flat_map(|rules| positions(rules, Mark::X))
    {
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
