//! Whole games in each kind of room.

use futures_util::future::join_all;

use crate::harness::*;

in_layouts! {
    friends_play_rematch_resign_and_stop: one_process, replicas;
    a_refusal_has_its_reason_and_changes_nothing: one_process, four_processes;
    of_two_tabs_sending_different_squares_one_lands: one_process, replicas;
    a_repeat_succeeds_even_after_later_games_and_closing: one_process, postgres;
    the_computer_replies_and_opens_its_games: one_process, replicas;
    two_share_a_device: one_process;
    games_come_in_pages: one_process, postgres;
    the_opponents_choose_moves_outside_rooms: one_process;
}

async fn friends_play_rematch_resign_and_stop(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = suite.table().await;
    table.play(&FIRST_WINS).await;
    let won = game(&table.room);
    assert_eq!(
        (won.board.as_str(), won.turn(), won.claimable_time),
        ("XXXOO....", Mark::Unspecified, None)
    );
    assert_eq!(
        won.result,
        Some(GameResult {
            winner: Mark::X.into(),
            reason: EndReason::Line.into(),
            line: vec![0, 1, 2]
        })
    );
    assert_eq!(
        (table.room.status(), won.end_time),
        (RoomStatus::GameOver, table.room.last_event.as_ref().unwrap().event_time)
    );

    assert_eq!(table.o.offer_rematch(&table.room).await.unwrap().rematch_offered_by(), Mark::O);
    assert_eq!(
        table.o.withdraw_rematch(&table.room).await.unwrap().rematch_offered_by(),
        Mark::Unspecified
    );
    assert_eq!(table.x.decline_rematch(&table.room).await.unwrap().rematch_declined_by(), Mark::X);
    table.rematch().await;
    assert_eq!((game(&table.room).number, game(&table.room).first_mark()), (2, Mark::O));
    table.play(&CATS_GAME).await;
    assert_eq!(ending(&table.room), (Mark::Unspecified, EndReason::BoardFull));
    table.rematch().await;
    assert_eq!(
        ending(&table.o.resign(&table.room).await.unwrap()),
        (Mark::X, EndReason::Resignation)
    );

    let closed = table.x.close_room(&table.room.id).await.unwrap();
    assert_eq!(
        closed.tally,
        Some(Tally { x_wins: 2, o_wins: 0, draws: 1, x_streak: 1, o_streak: 0 })
    );
    assert_eq!(
        (closed.status(), closed.expire_time, closed.close_time.is_some()),
        (RoomStatus::Closed, None, true)
    );
    assert_eq!(table.o.close_room(&table.room.id).await.unwrap(), closed);
    let games = suite.visitor().games(&closed.url).await.unwrap();
    assert_eq!(
        Vec::from_iter(games.iter().map(|game| &game.board)),
        ["XXXOO....", "OXOOXXXOO", "........."]
    );
}

async fn a_refusal_has_its_reason_and_changes_nothing(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = suite.table().await;
    table.play(&[4]).await;
    let (Table { x, o, room }, stranger) = (table, suite.guest().await);
    for (caller, room_id, square, game_number, move_number, reason) in [
        (&suite.visitor(), "nowhere", Some(9), 0, 0, ErrorReason::TokenMissing),
        (&stranger, "nowhere", Some(9), 0, 0, ErrorReason::RoomNotFound),
        (&stranger, "000000000000", Some(9), 0, 0, ErrorReason::RoomNotFound),
        (&stranger, &room.id, Some(9), 0, 0, ErrorReason::NotSeated),
        (&o, &room.id, None, 0, 0, ErrorReason::InvalidSquare),
        (&o, &room.id, Some(-1), 0, 0, ErrorReason::InvalidSquare),
        (&o, &room.id, Some(65_536), 0, 0, ErrorReason::InvalidSquare),
        (&o, &room.id, Some(0), 0, 2, ErrorReason::InvalidRequest),
        (&o, &room.id, Some(0), i32::MIN, 0, ErrorReason::InvalidRequest),
        (&o, &room.id, Some(0), i32::MAX, i32::MAX, ErrorReason::StaleRequest),
        (&x, &room.id, Some(0), 0, 0, ErrorReason::NotYourTurn),
        (&o, &room.id, Some(4), 1, 2, ErrorReason::SquareTaken),
    ] {
        let request = MakeMoveRequest {
            room_id: room_id.into(),
            r#move: Some(Move { square, from_square: None }),
            game_number,
            move_number,
            think_time: None,
        };
        refused(caller.raw_rooms().make_move(request).await, reason);
    }
    let unknown_mark =
        ResignRequest { room_id: room.id.clone(), game_number: 0, mark: 7, whole_series: false };
    refused(x.raw_rooms().resign(unknown_mark).await, ErrorReason::InvalidRequest);
    refused(x.claim_win(&room).await, ErrorReason::ClaimTooEarly);
    refused(o.claim_win(&room).await, ErrorReason::ClaimNotAllowed);
    refused(o.offer_rematch(&room).await, ErrorReason::GameInProgress);
    refused(o.close_room(&room.id).await, ErrorReason::GameInProgress);
    assert_eq!(x.latest(&room).await, room);
}

async fn of_two_tabs_sending_different_squares_one_lands(layout: Layout) {
    let suite = Suite::start(layout);
    for (numbers, reason) in
        [(1, ErrorReason::StaleRequest), (0, ErrorReason::NotYourTurn)].repeat(5)
    {
        let Table { x, room, .. } = suite.table().await;
        let tabs = [0, 8].map(|square| {
            let (r#move, tab) = (
                Some(Move { square: Some(square), from_square: None }),
                suite.visitor().bearing(&x.token),
            );
            let request = MakeMoveRequest {
                room_id: room.id.clone(),
                r#move,
                game_number: numbers,
                move_number: numbers,
                think_time: None,
            };
            async move { tab.raw_rooms().make_move(request).await }
        });
        let mut answers = join_all(tabs).await;
        answers.sort_by_key(Result::is_err);
        refused(answers.remove(1), reason);
        let landed = answers.remove(0).unwrap().into_inner().room.unwrap();
        assert_eq!(landed.version, room.version + 1);
        assert_eq!(x.latest(&room).await, landed);
    }
}

async fn a_repeat_succeeds_even_after_later_games_and_closing(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut table = suite.table().await;
    let at_the_start = table.room.clone();
    table.play(&[4]).await;
    table.room = table.o.resign(&table.room).await.unwrap();
    table.rematch().await;
    let closed = table.x.close_room(&table.room.id).await.unwrap();
    suite.restart();

    assert_eq!(table.x.make_move(&at_the_start, 4).await.unwrap(), closed);
    assert_eq!(table.o.resign(&at_the_start).await.unwrap(), closed);
    assert_eq!(table.o.offer_rematch(&at_the_start).await.unwrap(), closed);
    refused(table.x.make_move(&at_the_start, 5).await, ErrorReason::StaleRequest);
    refused(table.x.resign(&at_the_start).await, ErrorReason::StaleRequest);
    refused(table.o.make_move(&closed, 5).await, ErrorReason::RoomClosed);
}

async fn the_computer_replies_and_opens_its_games(layout: Layout) {
    let suite = Suite::start(layout);
    let me = suite.guest().await;
    let room = me.start_computer_game("Unbeatable", SeatChoice::default(), None).await.unwrap();
    let granny = Seat {
        name: "Granny Quelonia".into(),
        opponent_id: "granny-quelonia".into(),
        ..Seat::default()
    };
    assert_eq!(
        (room.mode(), room.o.as_ref(), game(&room).claimable_time),
        (RoomMode::Computer, Some(&granny), None)
    );

    let mut stream = me.stream(&room, None).await.unwrap();
    assert_eq!(
        until(&mut stream, |_| true).await.presence,
        Some(Presence { spectators: 0, x_online: true, o_online: true, claimable_time: None })
    );
    me.make_move(&room, 0).await.unwrap();
    let room = room_until(&mut stream, |room| game(room).moves.len() == 2).await;
    assert_eq!(game(&room).board, "X...O....");
    refused(me.claim_win(&room).await, ErrorReason::ClaimNotAllowed);

    me.offer_rematch(&me.resign(&room).await.unwrap()).await.unwrap();
    let room =
        room_until(&mut stream, |room| game(room).number == 2 && game(room).moves.len() == 1).await;
    assert_eq!((game(&room).first_mark(), game(&room).turn()), (Mark::O, Mark::X));
    let closed = me.close_room(&room.id).await.unwrap();
    assert_eq!(ending(&closed), (Mark::Unspecified, EndReason::Abandoned));
    assert_eq!(closed.tally, Some(Tally { o_wins: 1, o_streak: 1, ..Tally::default() }));
}

async fn two_share_a_device(layout: Layout) {
    let suite = Suite::start(layout);
    let both = suite.guest().await;
    let room =
        both.start_shared_game(SeatChoice::default(), SeatChoice::default(), None).await.unwrap();
    assert_eq!(Vec::from_iter(both.room(&room.id).await.unwrap().my_marks()), [Mark::X, Mark::O]);
    let mut table = Table { x: both.clone(), o: both.clone(), room };
    table.play(&[0, 3, 1, 4, 8, 5]).await;
    assert_eq!(ending(&table.room), (Mark::O, EndReason::Line));
    let room = both.offer_rematch(&table.room).await.unwrap();
    assert_eq!(ending(&both.resign(&room).await.unwrap()), (Mark::X, EndReason::Resignation));
    assert_eq!(both.rooms(false).await.unwrap().len(), 1);
}

async fn games_come_in_pages(layout: Layout) {
    let suite = Suite::start(layout);
    let both = suite.guest().await;
    let mut room =
        both.start_shared_game(SeatChoice::default(), SeatChoice::default(), None).await.unwrap();
    while game(&room).number < 202 {
        room = both.offer_rematch(&both.resign(&room).await.unwrap()).await.unwrap();
    }
    let page = async |page_size, page_token: &str| {
        let request =
            ListGamesRequest { room_id: room.id.clone(), page_size, page_token: page_token.into() };
        both.raw_rooms().list_games(request).await.map(tonic::Response::into_inner)
    };
    assert_eq!(page(0, "").await.unwrap().games.len(), 50);
    let first = page(i32::MAX, "").await.unwrap();
    let last = page(2, &first.next_page_token).await.unwrap();
    assert_eq!(
        (first.games.len(), last.games.last(), last.next_page_token.as_str()),
        (200, room.game.as_ref(), "")
    );
    refused(page(-1, "").await, ErrorReason::InvalidRequest);
    refused(page(0, "nonsense").await, ErrorReason::InvalidRequest);
    assert!(both.games(&room.id).await.unwrap().iter().map(|game| game.number).eq(1..=202));
}

async fn the_opponents_choose_moves_outside_rooms(layout: Layout) {
    let suite = Suite::start(layout);
    let me = suite.guest().await;
    let roster = suite.visitor().opponents().await.unwrap();
    assert_eq!(
        Vec::from_iter(roster.iter().map(|it| (it.id.as_str(), it.difficulty()))),
        [
            ("scribble", Difficulty::Easy),
            ("nino", Difficulty::Medium),
            ("granny-quelonia", Difficulty::Hard)
        ]
    );
    let position = |board: &str, turn: Mark| Position {
        rules: None,
        board: board.into(),
        turn: turn.into(),
        recent_moves: vec![],
    };
    assert_eq!(
        me.choose_move("HARD", position("O........", Mark::X), None).await.unwrap().square,
        Some(4)
    );

    let seeded = || {
        join_all(
            (-4..4).map(|seed| me.choose_move("easy", position(".........", Mark::O), Some(seed))),
        )
    };
    let [once, again] = [seeded().await, seeded().await]
        .map(|moves| Vec::from_iter(moves.into_iter().map(Result::unwrap)));
    assert!(once == again && once.iter().any(|chosen| *chosen != once[0]));

    refused(
        me.choose_move("nobody", position("", Mark::X), None).await,
        ErrorReason::OpponentNotFound,
    );
    for (board, turn) in [
        ("X", Mark::O),
        ("XX.......", Mark::O),
        ("XXXOO....", Mark::O),
        (".........", Mark::Unspecified),
    ] {
        refused(
            me.choose_move("nino", position(board, turn), None).await,
            ErrorReason::InvalidPosition,
        );
    }
}
