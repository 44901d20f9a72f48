//! Other boards and rules, and the coach.

use futures_util::future::join_all;

use crate::harness::*;

in_layouts! {
    a_large_board_and_its_starter_outlast_a_crash: one_process;
    three_pieces_move_and_a_repetition_outlasts_a_crash: one_process;
    gravity_ultimate_and_vanishing_marks_outlast_a_crash: one_process, postgres;
    the_coach_gives_hints_and_reviews: one_process;
}

fn board(width: i32, height: i32, line_length: i32) -> Rules {
    Rules { width, height, line_length, ..Rules::default() }
}

fn three_pieces(movement: Movement) -> Rules {
    Rules { pieces: 3, movement: movement.into(), ..Rules::default() }
}

fn to(square: i32) -> Move {
    Move { square: Some(square), from_square: None }
}

fn slide(from: i32, square: i32) -> Move {
    Move { from_square: Some(from), ..to(square) }
}

async fn friends(suite: &Suite, rules: Rules) -> Table {
    let (x, o) = (suite.guest().await, suite.guest().await);
    let invite = x.create_invite(SeatChoice::default(), Some(rules)).await.unwrap();
    let room = o.accept_invite(&invite.url, SeatChoice::default()).await.unwrap();
    Table { x, o, room }
}

async fn a_large_board_and_its_starter_outlast_a_crash(layout: Layout) {
    let mut suite = Suite::start(layout);
    let rules = Rules { starter: Starter::Loser.into(), ..board(19, 17, 5) };
    let mut table = friends(&suite, rules).await;
    assert_eq!(table.room.rules, Some(Rules { movement: Movement::Anywhere.into(), ..rules }));
    assert_eq!(table.x.server_info().await.unwrap().max_board_side, 19);
    refused(table.x.make_move(&table.room, 19 * 17).await, ErrorReason::InvalidSquare);

    // X's five in a string wrap round the edge, and O's gap is filled last.
    table.play(&[17, 322, 18, 302, 19, 262, 20, 242, 21, 222, 100]).await;
    suite.restart();
    table.play(&[282]).await;
    assert_eq!(game(&table.room).result.as_ref().unwrap().line, [222, 242, 262, 282, 302, 322]);
    table.rematch().await;
    assert_eq!(game(&table.room).first_mark(), Mark::X);
}

async fn three_pieces_move_and_a_repetition_outlasts_a_crash(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut table = friends(&suite, three_pieces(Movement::Adjacent)).await;
    refused(table.x.play(&table.room, slide(0, 1)).await, ErrorReason::IllegalMove);
    table.play(&[0, 1, 2, 3, 7, 8]).await;
    for (played, reason) in [
        (slide(-1, 4), ErrorReason::InvalidSquare),
        (slide(9, 4), ErrorReason::InvalidSquare),
        (slide(0, 0), ErrorReason::SquareTaken),
        (to(4), ErrorReason::IllegalMove),
        (slide(1, 4), ErrorReason::IllegalMove),
        (slide(7, 5), ErrorReason::IllegalMove),
    ] {
        refused(table.x.play(&table.room, played).await, reason);
    }

    let (before, round) =
        (table.room.clone(), [slide(2, 5), slide(3, 6), slide(5, 2), slide(6, 3)]);
    for _ in 0..2 {
        for played in round {
            table.room = table.mover().play(&table.room, played).await.unwrap();
        }
        suite.restart();
    }
    assert_eq!(ending(&table.room), (Mark::Unspecified, EndReason::Repetition));
    assert_eq!(table.x.play(&before, round[0]).await.unwrap(), table.room);
    let news = table.x.stream(&table.room, Some(before.version)).await.unwrap().message().await;
    let expected = MoveMade { mark: Mark::X.into(), r#move: Some(round[0]) };
    assert_eq!(news.unwrap().unwrap().events[0].kind, Some(room_event::Kind::MoveMade(expected)));
}

async fn gravity_ultimate_and_vanishing_marks_outlast_a_crash(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut gravity = friends(&suite, Rules { gravity: true, ..Rules::default() }).await;
    let mut ultimate = friends(&suite, Rules { ultimate: true, ..Rules::default() }).await;
    let mut vanishing = friends(&suite, three_pieces(Movement::Vanish)).await;
    gravity.play(&[38, 39, 31, 32]).await;
    ultimate.play(&[30, 10, 31, 13]).await;
    vanishing.play(&[0, 3, 1, 4, 8, 6]).await;
    suite.restart();

    assert_eq!(
        game(&gravity.x.latest(&gravity.room).await).playable_squares,
        [24, 25, 35, 36, 37, 40, 41]
    );
    refused(gravity.x.make_move(&gravity.room, 17).await, ErrorReason::IllegalMove);
    gravity.play(&[24, 25, 17]).await;
    let over = game(&gravity.room);
    assert_eq!(
        (&over.result.as_ref().unwrap().line[..], over.playable_squares.len()),
        (&[17, 24, 31, 38][..], 0)
    );

    refused(ultimate.x.make_move(&ultimate.room, 80).await, ErrorReason::IllegalMove);
    ultimate.play(&[32, 16]).await;
    let freed = game(&ultimate.room);
    assert_eq!((&*freed.small_boards, freed.playable_squares.len()), ("....X....", 69));
    refused(ultimate.x.make_move(&ultimate.room, 40).await, ErrorReason::IllegalMove);

    let before = vanishing.room.clone();
    assert_eq!(game(&before).legal_moves, [2, 5, 7].map(|square| slide(0, square)));
    refused(vanishing.x.make_move(&before, 0).await, ErrorReason::SquareTaken);
    vanishing.play(&[2]).await;
    assert_eq!(
        (&*game(&vanishing.room).board, game(&vanishing.room).moves[6]),
        (".XXOO.O.X", slide(0, 2))
    );
    assert_eq!(vanishing.x.make_move(&before, 2).await.unwrap(), vanishing.room, "a retry");
    let bare = Position { recent_moves: vec![], ..vanishing.room.position().unwrap() };
    refused(vanishing.x.analyze(bare).await, ErrorReason::InvalidPosition);
    let hint = vanishing.x.analyze(vanishing.room.position().unwrap()).await.unwrap();
    assert_eq!(hint.moves[0].r#move.unwrap().from_square, Some(3));
}

#[tokio::test]
async fn each_listed_game_has_a_name_in_the_callers_language_and_its_own_ratings() {
    let suite = Suite::start(Layout::OneProcess);
    let variants = suite.visitor().with_language("es").unwrap().variants().await.unwrap();
    assert_eq!((&*variants[0].id, &*variants[0].name), ("classic", "Clásico"));
    let (x, o) = (suite.guest().await, suite.guest().await);
    for Variant { rules, description, .. } in &variants {
        assert!(description.ends_with('.') && !description.contains('{'), "{description}");
        let mut table = Table::of_strangers(*rules, x.clone(), o.clone()).await;
        assert_eq!(table.room.rules, *rules);
        for _ in 0..2 {
            let chosen =
                x.choose_move("scribble", table.room.position().unwrap(), None).await.unwrap();
            table.room = table.mover().play(&table.room, chosen).await.unwrap();
        }
        x.resign(&table.room).await.unwrap();
    }
    for Variant { rules, id, .. } in &variants {
        let entries = eventually(async || {
            Some(x.leaderboard(*rules, "").await.unwrap().entries).filter(|it| !it.is_empty())
        });
        assert_eq!(Vec::from_iter(entries.await.iter().map(|it| it.games)), [1, 1], "{id}");
    }
}

#[tokio::test]
async fn rules_that_make_no_game_are_refused_everywhere() {
    let suite = Suite::start(Layout::OneProcess);
    let (me, seat) = (suite.guest().await, SeatChoice::default);
    for rules in [
        board(2, 3, 3),
        board(19, 20, 5),
        board(5, 4, 6),
        board(-5, 5, 3),
        Rules { pieces: 3, ..board(4, 4, 3) },
        Rules { pieces: 4, ..Rules::default() },
        Rules { pieces: -3, ..Rules::default() },
        Rules { pieces: 0, ..three_pieces(Movement::Adjacent) },
        Rules { movement: 9, ..three_pieces(Movement::Anywhere) },
        Rules { pieces: 0, ..three_pieces(Movement::Vanish) },
        Rules { gravity: true, ..three_pieces(Movement::Vanish) },
        Rules { ultimate: true, ..board(9, 9, 4) },
        Rules::ULTIMATE.with_gravity(),
        Rules { starter: 9, ..Rules::default() },
    ] {
        let (rules, reason) = (Some(rules), ErrorReason::InvalidRules);
        let position = Position {
            rules,
            board: ".........".into(),
            turn: Mark::X.into(),
            recent_moves: vec![],
        };
        refused(me.create_invite(seat(), rules).await, reason);
        refused(me.start_computer_game("nino", seat(), rules).await, reason);
        refused(me.start_shared_game(seat(), seat(), rules).await, reason);
        refused(me.choose_move("nino", position.clone(), None).await, reason);
        refused(me.analyze(position).await, reason);
        refused(me.review(rules, &Game::default()).await, reason);
    }
    assert_eq!(me.rooms(true).await.unwrap(), []);
}

/// The player's moves are Scribble's, so this also asks for a move in every kind of position.
#[tokio::test]
async fn every_opponent_plays_every_kind_of_game_to_its_end_and_granny_wins_or_draws() {
    let suite = Suite::start(Layout::OneProcess);
    let me = &suite.guest().await;
    let play = async |opponent: &str, rules: Rules| {
        let room =
            me.start_computer_game(opponent, SeatChoice::default(), Some(rules)).await.unwrap();
        let mut stream = me.stream(&room, None).await.unwrap();
        loop {
            let room = room_until(&mut stream, |room| game(room).turn() != Mark::O).await;
            let Game { board, turn, moves, result: None, .. } = game(&room).clone() else {
                break room;
            };
            let position = Position { rules: room.rules, board, turn, recent_moves: vec![] };
            let chosen = me.choose_move("scribble", position, Some(moves.len() as i64)).await;
            me.play(&room, chosen.unwrap()).await.unwrap();
        }
    };
    let drawn = [three_pieces(Movement::Anywhere), board(4, 4, 4), board(3, 7, 5)];
    let others = [three_pieces(Movement::Adjacent), board(7, 6, 4), board(15, 15, 5)];
    let games = ["scribble", "nino", "granny-quelonia"]
        .map(|id| join_all(drawn.into_iter().chain(others).map(move |rules| play(id, rules))));
    let [.., grannys] = &join_all(games).await[..] else { unreachable!() };
    assert!(grannys[..drawn.len()].iter().all(|room| ending(room).0 != Mark::X));
    assert_eq!(ending(grannys.last().unwrap()), (Mark::O, EndReason::Line));
}

async fn the_coach_gives_hints_and_reviews(layout: Layout) {
    let suite = Suite::start(layout);
    let me = suite.guest().await;
    let position = |rules, board: &str| Position {
        rules,
        board: board.into(),
        turn: Mark::X.into(),
        recent_moves: vec![],
    };

    let analysis = me.analyze(position(None, "XX.OO....")).await.unwrap();
    let best = &analysis.moves[0];
    assert_eq!(
        (analysis.outcome(), best.r#move, analysis.moves.len()),
        (Outcome::Win, Some(to(2)), 5)
    );
    assert_eq!(Vec::from_iter(best.ideas()), [Idea::Wins, Idea::Corner]);
    assert!(analysis.advice.starts_with("Play the top right corner."));
    let analysis = me.analyze(position(Some(three_pieces(Movement::Anywhere)), "XX.OO.OX.")).await;
    assert_eq!(analysis.unwrap().moves[0].r#move, Some(slide(7, 2)));
    let analysis = me.analyze(position(Some(board(19, 19, 5)), &".".repeat(361))).await.unwrap();
    assert_eq!((analysis.outcome(), analysis.moves.len()), (Outcome::Unspecified, 361));

    refused(suite.visitor().analyze(position(None, ".........")).await, ErrorReason::TokenMissing);
    for (rules, board) in [
        (None, "XXXOO...O"),
        (Some(board(4, 4, 3)), "........."),
        (Some(three_pieces(Movement::Anywhere)), "XOXXOOOX."),
    ] {
        refused(me.analyze(position(rules, board)).await, ErrorReason::InvalidPosition);
    }

    let played = |moves: &[Move]| Game {
        first_mark: Mark::O.into(),
        moves: moves.into(),
        ..Game::default()
    };
    let remarks = me.review(None, &played(&[0, 3, 1, 4, 5].map(to))).await.unwrap();
    let last = &remarks[4];
    assert_eq!(
        (last.r#move, last.better_move, last.outcome()),
        (Some(to(5)), Some(to(2)), Outcome::Draw)
    );
    assert_eq!(Vec::from_iter(last.mistakes()), [Mistake::MissedWin, Mistake::WorseOutcome]);
    assert!(last.explanation.starts_with("O could have made three in a row"));
    assert_eq!(me.review(None, &played(&[])).await.unwrap(), []);
    for (moves, reason) in [
        (&[to(9)][..], ErrorReason::InvalidSquare),
        (&[Move::default()], ErrorReason::InvalidSquare),
        (&[to(4), to(4), to(99)], ErrorReason::InvalidSquare),
        (&[to(4), to(4)], ErrorReason::SquareTaken),
        (&[to(4), slide(4, 5)], ErrorReason::IllegalMove),
        (&[0, 3, 1, 4, 2, 5].map(to), ErrorReason::GameOver),
    ] {
        refused(me.review(None, &played(moves)).await, reason);
    }
}
