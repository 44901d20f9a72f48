//! What the coach says, on examples and on every classic position.

use noughts_locales::{Locales, Message};
use noughts_rules::{Game, Mark, Move, Movement, Rules, Square};

use super::{Idea::*, Mistake::*, *};
use crate::{
    Verdict,
    testing::{Minimax, after, position},
};

fn english(sentences: &[Message]) -> String {
    Locales::original().say_all(sentences)
}

fn analysis(position: &Position) -> Analysis {
    analyze(position, &|| false).unwrap()
}

fn reviewed(rules: Rules, squares: &[Square]) -> Vec<MoveReview> {
    let mut game = Game::new(rules, Mark::X);
    squares.iter().for_each(|&square| game.play(Move::to(square)).unwrap());
    review(&game, &|| false)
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
        &[MissedBlock, WorseOutcome],
        "Now X can make three in a row, at the top right corner. O could have stayed safe by playing the top right corner.",
    );
    check(
        &[0, 4, 8, 2],
        &[AllowedFork, WorseOutcome],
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
        &[WorseOutcome],
        "Now X can force a win. O could have stayed safe by playing the center.",
    );
    check(&[0, 1, 4, 8], &[], "O blocks X's line, but X can still force a win.");
    check(&[0, 1, 4, 8, 6, 5], &[], "No move could stop X from forcing a win.");
    check_last(
        Rules::three_pieces(Movement::Adjacent),
        &[1],
        &[EdgeOpening, WorseOutcome],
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
            let is_won =
                |it: &Position| matches!(it.outcome(), Some(noughts_rules::Outcome::Win(_)));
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
        [&[][..], &[], &[], &[], &[], &[AllowedFork], &[], &[], &[MissedWin], &[]]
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
        assert_eq!((hint.verdict, a.abs_diff(c).max(b.abs_diff(d))), (Some(Verdict::Loss), 1));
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
    moves.for_each(|played| game.play(played).unwrap());
    let reviews = review(&game, &|| true);
    let (second_time, third_time) = (&reviews[9], &reviews[13]);
    assert_eq!(
        (second_time.verdict, third_time.verdict),
        (Some(Verdict::Loss), Some(Verdict::Draw))
    );
}
