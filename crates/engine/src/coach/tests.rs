//! What the coach says, on examples and on every classic position.

use noughts_locales::{Locales, Message};
use noughts_rules::{Game, Mark, Move, Movement, Outcome, Position, Rules, Square};

use super::{Idea::*, Mistake::*, *};
use crate::{
    Habits, Strength, Verdict,
    testing::{Minimax, after, game_of, play_game, position},
};

fn english(sentences: &[Message]) -> String {
    Locales::original().say_all(sentences)
}

fn analysis(position: &Position) -> Analysis {
    analyze(&position.clone().into(), &|| false).unwrap()
}

fn reviewed(rules: Rules, squares: &[Square]) -> Vec<MoveReview> {
    review(&game_of(rules, squares), &|| false)
}

#[track_caller]
fn check_last(rules: Rules, squares: &[Square], mistakes: &[Mistake], explanation: &str) {
    let last = reviewed(rules, squares).pop().unwrap();
    assert_eq!((&last.mistakes[..], &*english(&last.explanation)), (mistakes, explanation));
}

#[test]
fn a_hint_says_why() {
    for (rows, turn, ideas, advice) in [
        (
            "XX. OO. ...",
            Mark::X,
            &[Wins, Corner][..],
            "Play the top right corner. That makes three in a row, and you win!",
        ),
        (
            "XX. .O. ...",
            Mark::O,
            &[Blocks, Corner],
            "Play the top right corner. That blocks X, who is about to make three in a row.",
        ),
        (
            "X.O .O. ..X",
            Mark::X,
            &[Blocks, Forks, Corner],
            "Play the bottom left corner. That gives you two ways to make three in a row, and O can block only one.",
        ),
        (
            "X.. .O. ..X",
            Mark::O,
            &[BlocksFork],
            "Play the top edge. That stops X from getting two ways to win at once.",
        ),
        (
            "XO. .X. ...",
            Mark::O,
            &[Blocks, Corner],
            "Play the bottom right corner. That blocks X for now, though X can still force a win.",
        ),
        ("XOX O.X OXO", Mark::O, &[Center], "Play the center. It is the only move left."),
        ("X.. ... ...", Mark::O, &[Center], "Play the center. After any other move, X can win."),
        (
            "... ... ...",
            Mark::O,
            &[Corner],
            "Play the top left corner. A corner is on three lines, so it is good for setting traps.",
        ),
        (
            "XXO X.. .O.",
            Mark::O,
            &[Blocks, Forks, Corner],
            "Play the bottom left corner. That gives you two ways to make three in a row, and X can block only one.",
        ),
    ] {
        let analysis = analysis(&position(3, rows, turn));
        assert_eq!((&analysis.moves[0].ideas[..], &*english(&analysis.advice)), (ideas, advice));
    }
}

#[test]
fn the_replies_that_hold_the_draw_are_the_known_ones() {
    for (rows, expected) in
        [("X.. ... ...", &[4][..]), ("... .X. ...", &[0, 2, 6, 8]), (".X. ... ...", &[0, 2, 4, 7])]
    {
        let moves = analysis(&position(3, rows, Mark::O)).moves;
        let safe = moves.iter().take_while(|it| it.verdict == Some(Verdict::Draw));
        let mut safe = Vec::from_iter(safe.map(|it| it.played.square));
        safe.sort();
        assert_eq!(safe, expected);
    }
}

#[test]
fn a_review_names_the_mistakes_of_beginners() {
    let check = |squares: &[Square], mistakes: &[Mistake], words| {
        check_last(Rules::CLASSIC, squares, mistakes, words)
    };
    check(
        &[1],
        &[EdgeOpening],
        "An edge is on only two lines, so it is a weak start. It is still a draw with good play, but playing the top left corner is stronger.",
    );
    check(
        &[0, 4, 1, 8],
        &[MissedBlock, WorseOutcome, LosingMove],
        "Now X can make three in a row, at the top right corner. O could have stayed safe by playing the top right corner.",
    );
    check(
        &[0, 4, 8, 2],
        &[AllowedFork, WorseOutcome, LosingMove],
        "Now X can get two ways to win at once, by playing the bottom left corner. O could have stayed safe by playing the top edge.",
    );
    check(
        &[0, 1, 4, 8, 2],
        &[MissedFork, WorseOutcome],
        "X missed a fork: playing the bottom left corner gives two ways to make three in a row, and O can block only one.",
    );
    check(
        &[0, 3, 1, 4, 5],
        &[MissedWin, WorseOutcome],
        "X could have made three in a row right away, by playing the top right corner. Winning beats blocking.",
    );
    check(
        &[0, 1],
        &[WorseOutcome, LosingMove],
        "Now X can force a win. O could have stayed safe by playing the center.",
    );
    check(&[0, 1, 4, 8], &[], "O blocks X's line, but X can still force a win.");
    check(&[0, 1, 4, 8, 6, 5], &[], "No move could stop X from forcing a win.");
    check_last(
        Rules::three_pieces(Movement::Adjacent),
        &[1],
        &[EdgeOpening, WorseOutcome, LosingMove],
        "An edge is on only two lines, so it is a weak start. Now O can force a win. X could have won by playing the center.",
    );
}

/// Checks each mistake against its definition, with none of the coach's shortcuts.
#[test]
fn on_the_classic_board_every_move_is_judged_exactly() {
    let forks = |position: &Position, played| {
        let (me, next) = (position.turn().unwrap(), after(position, played));
        next.turn().is_some()
            && next.board().threats(me).len() > 1
            && next.board().threats(me.other()).is_empty()
    };
    let can_win = |it: &Position| it.turn().is_some_and(|me| !it.board().threats(me).is_empty());
    let can_fork = |it: &Position| !can_win(it) && it.legal_moves().any(|played| forks(it, played));

    let (mut minimax, mut games) = (Minimax::default(), vec![Game::new(Rules::CLASSIC, Mark::O)]);
    let mut seen = std::collections::HashSet::new();
    while let Some(game) = games.pop() {
        let before = game.position();
        if before.turn().is_none() || !seen.insert(before.clone()) {
            continue;
        }
        let mut solver = Solver::of(before);
        let ranking =
            Ranking::new(before, solver.as_mut(), None, 0, &mut Budget::new(&|| true)).unwrap();
        let options = Vec::from_iter(before.successors().map(|(_, next)| next));
        for (played, next) in before.successors() {
            let verdict = minimax.of_move(before, played).verdict();
            let is_won = |it: &Position| matches!(it.outcome(), Some(Outcome::Win(_)));
            let expected = [
                (MissedWin, can_win(before) && !is_won(&next)),
                (
                    MissedBlock,
                    can_win(&next) && options.iter().any(|it| !can_win(it) && !is_won(it)),
                ),
                (MissedFork, can_fork(before) && !forks(before, played)),
                (
                    AllowedFork,
                    can_fork(&next) && options.iter().any(|it| !can_win(it) && !can_fork(it)),
                ),
                (EdgeOpening, game.moves().is_empty() && played.square % 2 == 1),
                (WorseOutcome, verdict < minimax.value(before).verdict()),
                (LosingMove, verdict == Verdict::Loss && verdict < minimax.value(before).verdict()),
            ];
            let expected = Vec::from_iter(expected.into_iter().filter(|it| it.1).map(|it| it.0));
            let judged = review::review_move(&ranking, played, game.moves().is_empty());
            assert_eq!(
                (judged.verdict, &judged.mistakes),
                (Some(verdict), &expected),
                "{played:?} in {}",
                before.board()
            );
            assert_eq!(judged.better_move.is_some(), !expected.is_empty());
            if let Some(better) = judged.better_move {
                assert_eq!(
                    review::review_move(&ranking, better, game.moves().is_empty()).mistakes,
                    []
                );
                assert!(english(&judged.explanation).ends_with('.'));
            }
            games.push(game.clone());
            games.last_mut().unwrap().play(played).unwrap();
        }
    }
    assert_eq!(seen.len(), 5_478 - 958);
}

#[test]
fn on_a_large_board_the_coach_claims_only_what_it_has_proved() {
    let rules = Rules::new(15, 15, 5).unwrap();
    let opening = analysis(&Position::new(rules, Mark::X));
    assert_eq!((opening.verdict, opening.moves.len()), (None, 225));
    assert_eq!(
        english(&opening.advice),
        "Play row 8, column 8. The middle has the most room for lines."
    );
    assert!(opening.moves.iter().all(|it| it.verdict.is_none()));

    let reviews = reviewed(rules, &[112, 97, 113, 98, 114, 0, 115, 111, 1, 116]);
    let mistakes = Vec::from_iter(reviews.iter().map(|it| &it.mistakes[..]));
    assert_eq!(
        mistakes,
        [&[][..], &[], &[], &[], &[], &[AllowedFork, LosingMove], &[], &[], &[MissedWin], &[]]
    );
    assert!([111, 115].contains(&reviews[5].better_move.unwrap().square));
    let verdicts = Vec::from_iter(reviews.iter().map(|it| it.verdict));
    assert_eq!(
        (verdicts[0], &verdicts[5..8]),
        (None, &[Verdict::Loss, Verdict::Win, Verdict::Loss].map(Some)[..])
    );
    assert_eq!(
        english(&reviews[8].explanation),
        "X could have made five in a row right away, by playing row 8, column 12."
    );
}

#[test]
fn a_lost_position_gets_a_nearby_hint_and_marks_the_move_before_as_a_win() {
    let rules = Rules::new(7, 6, 4).unwrap();
    for opening in [10, 17] {
        let hint = analysis(&after(&Position::new(rules, Mark::X), Move::to(opening)));
        let [(a, b), (c, d)] =
            [opening, hint.moves[0].played.square].map(|it| rules.coordinates(it));
        assert!(hint.verdict == Some(Verdict::Loss) && a.abs_diff(c).max(b.abs_diff(d)) <= 2);
    }
    let first = &reviewed(rules, &[17, 0])[0];
    assert_eq!(
        (first.verdict, &*english(&first.explanation)),
        (Some(Verdict::Win), "X can force a win from here.")
    );
}

#[test]
fn a_losing_move_is_a_draw_when_it_repeats_a_position_for_the_third_time() {
    let mut game = Game::new(Rules::three_pieces(Movement::Adjacent), Mark::X);
    let round = [(2, 5), (3, 6), (5, 2), (6, 3)].map(|(from, to)| Move::slide(from, to));
    let moves = [4, 0, 2, 3, 7, 8].map(Move::to).into_iter().chain(round).chain(round);
    moves.for_each(|played| _ = game.play(played).unwrap());
    let reviews = review(&game, &|| true);
    let (second_time, third_time) = (&reviews[9], &reviews[13]);
    assert_eq!(
        (second_time.verdict, third_time.verdict),
        (Some(Verdict::Loss), Some(Verdict::Draw))
    );
}

#[test]
fn a_loss_at_five_in_a_row_has_its_losing_move_and_a_defence() {
    let places = [
        (1, 1),
        (8, 8),
        (1, 15),
        (8, 9),
        (15, 1),
        (9, 7),
        (15, 15),
        (10, 7),
        (1, 8),
        (8, 7),
        (8, 6),
        (11, 7),
        (12, 7),
        (7, 7),
    ];
    let squares = places.map(|(row, column)| (row - 1) * 15 + column - 1);
    let reviews = reviewed(Rules::new(15, 15, 5).unwrap(), &squares);
    let losing = reviews.iter().step_by(2).find(|it| it.mistakes.contains(&LosingMove)).unwrap();
    let defence = losing.better_move.unwrap().square;
    assert!((4..=10).contains(&(defence / 15)) && (4..=10).contains(&(defence % 15)), "{losing:?}");
    assert!(english(&losing.explanation).starts_with("Now O can force a win."));
}

#[test]
fn every_lost_game_of_every_kind_has_a_losing_move_whose_better_move_is_not_proved_to_lose() {
    let beginner = Strength::Casual(Habits { takes_win: 0.95, blocks: Some(0.9), builds: 0.75 });
    for rules in [Rules::GRAVITY, Rules::ULTIMATE, Rules::VANISHING, Rules::new(15, 15, 5).unwrap()]
    {
        let game = play_game(rules, [beginner, Strength::Best], 10, 3);
        assert_eq!(game.position().outcome(), Some(Outcome::Win(Mark::O)), "{rules:?}");
        let reviews = review(&game, &|| false);
        let index = (0..reviews.len())
            .step_by(2)
            .rfind(|&it| reviews[it].mistakes.contains(&LosingMove))
            .unwrap();
        assert!(reviews[index..].iter().step_by(2).all(|it| it.verdict == Some(Verdict::Loss)));
        let mut instead = Game::new(rules, Mark::X);
        game.moves()[..index]
            .iter()
            .chain(&reviews[index].better_move)
            .for_each(|&it| _ = instead.play(it).unwrap());
        assert_ne!(analyze(&instead, &|| true).unwrap().verdict, Some(Verdict::Win), "{rules:?}");
    }
}

#[test]
fn in_a_lost_game_a_better_move_only_delays_and_a_hint_blocks_something() {
    let rules = Rules::new(7, 6, 4).unwrap();
    let sixth = &reviewed(rules, &[17, 10, 23, 11, 9, 16, 25, 33, 1])[5];
    assert!(english(&sixth.explanation).ends_with("would only have delayed that."), "{sixth:?}");
    let hint = analyze(&game_of(rules, &[17, 36, 18, 37, 10, 38]), &|| false).unwrap();
    assert!([35, 39].contains(&hint.moves[0].played.square));
}

#[test]
fn a_move_that_opens_a_line_is_no_missed_block() {
    let mut game = game_of(Rules::three_pieces(Movement::Anywhere), &[4, 0, 1, 7, 8, 2]);
    game.play(Move::slide(1, 3)).unwrap();
    let last = review(&game, &|| false).pop().unwrap();
    assert_eq!(last.mistakes, [WorseOutcome, LosingMove]);
    assert!(english(&last.explanation).starts_with("That frees a square that O needs."));

    // With time to search, the coach would prove that the game was lost earlier.
    let game = game_of(Rules::GRAVITY, &[38, 31, 39, 37, 35, 32, 24, 30, 40]);
    let last = review(&game, &|| true).pop().unwrap();
    assert!(!last.mistakes.contains(&MissedBlock));
    assert!(
        english(&last.explanation).starts_with(
            "That mark lets O play on top of it. Now O can make four in a row, at column 6."
        ),
        "{last:?}"
    );
}

#[test]
fn a_hint_knows_which_positions_have_been_repeated() {
    let mut game = game_of(Rules::three_pieces(Movement::Anywhere), &[1, 6, 4, 2, 5, 3]);
    for (from, to) in [(5, 0), (2, 8), (0, 5), (8, 2), (5, 0), (2, 8), (4, 5), (8, 2)] {
        game.play(Move::slide(from, to)).unwrap();
    }
    let hint = analyze(&game, &|| false).unwrap();
    assert_ne!(hint.moves, analysis(game.position()).moves);
    assert_eq!(hint.moves[0].played, Move::slide(1, 4), "5>4 would end the game, and sets no trap");
    let ranking = Ranking::new(
        game.position(),
        Solver::of_game(&game).as_mut(),
        None,
        0,
        &mut Budget::new(&|| false),
    );
    let repeating = hint.moves.iter().find(|it| it.played == Move::slide(5, 4)).unwrap();
    let advice = english(&wording::advice(&game, &ranking.unwrap(), repeating));
    assert!(advice.ends_with("for the third time, which is a draw."), "{advice}");
    for MoveAnalysis { played, verdict, .. } in hint.moves {
        let mut next = game.clone();
        next.play(played).unwrap();
        assert_eq!(review(&next, &|| false).pop().unwrap().verdict, verdict);
    }
}
