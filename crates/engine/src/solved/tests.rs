//! The solvers, against the known results and a plain minimax.

use std::collections::HashSet;

use noughts_rules::{Game, Mark, Movement};
use rand::{SeedableRng, rngs::StdRng};

use super::*;
use crate::{
    Strength,
    testing::{Minimax, after, random_positions},
};

/// The value of each first move, by square.
fn openings(rules: Rules) -> Vec<Value> {
    let start = Position::new(rules, Mark::X);
    let mut ranked = Solver::of(&start).unwrap().rank(&start);
    ranked.sort_by_key(|(played, _)| played.square);
    ranked.into_iter().map(|(_, value)| value).collect()
}

#[test]
fn the_openings_have_their_known_values() {
    assert_eq!(openings(Rules::CLASSIC), [Value::Draw; 9]);
    assert_eq!(openings(Rules::new(4, 4, 4).unwrap()), [Value::Draw; 16]);
    assert_eq!(openings(Rules::new(4, 4, 3).unwrap()).into_iter().max(), Some(Value::win_in(5)));
    let (edge, other) = (Value::win_in(13), Value::Draw);
    assert_eq!(
        openings(Rules::VANISHING),
        [other, edge, other, edge, other, edge, other, edge, other]
    );
    assert_eq!(openings(Rules::three_pieces(Movement::Anywhere)), [Value::Draw; 9]);
    for (square, value) in openings(Rules::three_pieces(Movement::Adjacent)).into_iter().enumerate()
    {
        match square {
            4 => assert_eq!(value, Value::win_in(9)),
            0 | 2 | 6 | 8 => assert_eq!(value, Value::Draw),
            _ => assert!(value < Value::Draw),
        }
    }
}

#[test]
fn every_move_has_the_value_that_a_plain_minimax_gives_it() {
    let mut verdicts = HashSet::new();
    for (sizes, marks) in [
        ((3, 3, 3), 0..8),
        ((4, 3, 3), 2..8),
        ((4, 4, 3), 5..10),
        ((4, 4, 4), 6..10),
        ((5, 3, 4), 6..9),
        ((5, 5, 4), 16..20),
        ((7, 6, 5), 33..38),
    ] {
        let mut minimax = Minimax::default();
        for position in random_positions(sizes, marks, 40) {
            for (played, value) in Solver::of(&position).unwrap().rank(&position) {
                assert_eq!(
                    value,
                    minimax.of_move(&position, played),
                    "{played:?} in {}",
                    position.board()
                );
                verdicts.insert(format!("{value:?}"));
            }
        }
    }
    assert!(verdicts.len() >= 7, "{verdicts:?}");
}

/// The worst outcome for `me`, playing any of the best moves against every possible reply. Games
/// that cycle have no outcome.
fn worst_result(start: Position, me: Mark) -> Option<Outcome> {
    let mut solver = Solver::of(&start).unwrap();
    let (mut seen, mut waiting, mut worst) = (HashSet::new(), vec![start], None);
    while let Some(position) = waiting.pop() {
        if !seen.insert(position.clone()) {
            continue;
        }
        match (position.turn(), position.outcome()) {
            (Some(turn), _) if turn == me => {
                waiting.extend(solver.best_moves(&position).iter().map(|&it| after(&position, it)));
            }
            (Some(_), _) => waiting.extend(position.successors().map(|(_, next)| next)),
            (_, lost @ Some(Outcome::Win(winner))) if winner != me => return lost,
            (_, outcome) if !matches!(worst, Some(Outcome::Draw(_))) => worst = outcome,
            _ => {}
        }
    }
    worst
}

#[test]
fn the_solver_never_loses_and_never_draws_a_won_game() {
    let result = |rules, me| worst_result(Position::new(rules, Mark::X), me);
    for me in Mark::BOTH {
        assert_eq!(result(Rules::three_pieces(Movement::Anywhere), me), Some(Outcome::Win(me)));
    }
    for rules in
        [Rules::three_pieces(Movement::Adjacent), Rules::VANISHING, Rules::new(4, 4, 3).unwrap()]
    {
        assert_eq!(result(rules, Mark::X), Some(Outcome::Win(Mark::X)));
    }
}

#[test]
fn perfect_play_needs_no_time() {
    let mut minimax = Minimax::default();
    for position in random_positions((4, 4, 4), 6..9, 30) {
        let chosen =
            Strength::Best
                .choose(&position.clone().into(), &mut StdRng::seed_from_u64(1), &|| true);
        assert_eq!(minimax.of_move(&position, chosen.unwrap()), minimax.value(&position));
    }
}

/// Whether the side to move can force a line within `moves`, counting draws by repetition.
fn wins_within(game: &Game, moves: u16) -> bool {
    let then = |game: &Game, played| {
        let mut next = game.clone();
        next.play(played).unwrap();
        next
    };
    game.position().legal_moves().map(|played| then(game, played)).any(|next| {
        let mut replies = next.position().legal_moves();
        match next.position().outcome() {
            Some(outcome) => matches!(outcome, Outcome::Win(_)),
            None => moves > 1 && replies.all(|reply| wins_within(&then(&next, reply), moves - 2)),
        }
    })
}

#[test]
fn with_three_pieces_a_win_is_lost_once_its_path_has_a_repeated_position() {
    let mut spoiled = 0;
    for seed in 0..60 {
        let movement = [Movement::Adjacent, Movement::Anywhere][seed % 2];
        let (mut game, mut tablebase) = (
            Game::new(Rules::three_pieces(movement), Mark::X),
            Tablebase::new(Rules::three_pieces(movement)).unwrap(),
        );
        let without_history = Tablebase::new(Rules::three_pieces(movement)).unwrap();
        while game.position().turn().is_some() && game.moves().len() < 24 {
            tablebase.update(&game);
            let best = |tablebase: &Tablebase| {
                let values =
                    game.position().successors().map(|(_, next)| tablebase.value(&next, 1));
                values.map(Value::one_move_earlier).max().unwrap()
            };
            assert_eq!(best(&tablebase) >= Value::win_in(3), wins_within(&game, 3), "{game:?}");
            spoiled += usize::from(best(&tablebase) != best(&without_history));
            // Moves are mostly taken back, so that positions repeat.
            let back = game
                .moves()
                .iter()
                .nth_back(1)
                .and_then(|it| Some(Move::slide(it.square, it.from?)));
            let quiet = game.position().successors().filter(|(_, next)| next.turn().is_some());
            let quiet = Vec::from_iter(quiet.map(|(played, _)| played));
            let any = quiet.get(seed * 7 * (game.moves().len() + 1) / 3 % quiet.len().max(1));
            let Some(played) = back.filter(|it| quiet.contains(it)).or(any.copied()) else { break };
            game.play(played).unwrap();
        }
    }
    assert!(spoiled > 0);
}
