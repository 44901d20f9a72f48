//! Clocks and draw offers.

use std::time::{Duration, Instant};

use crate::harness::{room_event::Kind, *};

in_layouts! {
    a_clock_runs_out_by_itself_and_the_rematch_has_fresh_ones: one_process, postgres;
    a_draw_is_offered_declined_lapses_and_is_agreed: one_process;
}

async fn a_clock_runs_out_by_itself_and_the_rematch_has_fresh_ones(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = suite.timed_table(1.0, 0.5).await;
    let mut stream = suite.visitor().stream(&table.room, None).await.unwrap();
    table.play(&[4]).await;
    assert_eq!(game(&table.room).clocks.unwrap().turn_start_time, None);
    table.play(&[0]).await;
    let started = system_time(game(&table.room).clocks.unwrap().turn_start_time);

    let over = room_until(&mut stream, |room| room.status() == RoomStatus::GameOver).await;
    let allowed = Duration::from_millis(1500);
    assert_eq!(
        (ending(&over), time_left(&over)),
        ((Mark::O, EndReason::Timeout), [Duration::ZERO, allowed])
    );
    assert_eq!(game(&over).end_time, Some((started + allowed).into()));
    refused(table.x.make_move(&table.room, 8).await, ErrorReason::GameOver);
    table.rematch().await;
    assert_eq!(time_left(&table.room), [Duration::from_secs(1); 2]);
}

async fn a_draw_is_offered_declined_lapses_and_is_agreed(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut table = suite.table().await;
    let offered = table.o.offer_draw(&table.room).await.unwrap();
    suite.restart();
    assert_eq!(game(&table.x.latest(&offered).await).draw_offered_by(), Mark::O);
    let declined = table.x.decline_draw(&offered).await.unwrap();
    let said_no = Kind::DrawDeclined(DrawDeclined { mark: Mark::X.into() });
    assert_eq!(declined.last_event.unwrap().kind, Some(said_no));

    table.x.offer_draw(&table.room).await.unwrap();
    table.play(&[4]).await;
    let standing = table.room.clone();
    table.play(&[0]).await;
    assert_eq!(
        [&standing, &table.room].map(|it| game(it).draw_offered_by()),
        [Mark::X, Mark::Unspecified]
    );
    refused(table.o.offer_draw(&standing).await, ErrorReason::StaleRequest);
    refused(suite.guest().await.offer_draw(&table.room).await, ErrorReason::NotSeated);

    let (x, o) = tokio::join!(table.x.offer_draw(&table.room), table.o.offer_draw(&table.room));
    let drawn = std::cmp::max_by_key(x.unwrap(), o.unwrap(), |room| room.version);
    assert_eq!(
        (ending(&drawn), drawn.tally.unwrap().draws),
        ((Mark::Unspecified, EndReason::Agreement), 1)
    );
    assert_eq!(table.x.offer_draw(&table.room).await.unwrap(), drawn);
}

#[tokio::test]
async fn the_client_sends_its_think_time_so_that_lag_is_given_back() {
    let mut suite = Suite::with_fake_clock(Layout::OneProcess);
    // Such a clock's allowance is 4 seconds after the first move.
    let mut table = suite.timed_table(600.0, 0.0).await;
    table.room = table.x.latest(&table.room).await;
    table.play(&[4, 0]).await;
    let (room, noted) = (table.x.latest(&table.room).await, Instant::now());
    suite.skip(Duration::from_secs(100));
    let moved = table.x.make_move(&room, 8).await.unwrap();
    let [start, end] = [game(&room).clocks, game(&moved).clocks]
        .map(|it| system_time(it.unwrap().turn_start_time));
    let refund =
        time_left(&moved)[0] + end.duration_since(start).unwrap() - Duration::from_secs(600);
    assert!(
        (4.0..=4.0 + noted.elapsed().as_secs_f64()).contains(&refund.as_secs_f64()),
        "{refund:?}"
    );

    let think_time = "-1s".parse().ok();
    let request = MakeMoveRequest {
        room_id: room.id,
        r#move: Some(Move::place(1)),
        think_time,
        ..Default::default()
    };
    refused(table.o.raw_rooms().make_move(request).await, ErrorReason::InvalidRequest);
}

#[tokio::test]
async fn each_call_of_the_client_is_a_new_offer_and_a_request_sent_again_is_not() {
    let suite = Suite::start(Layout::OneProcess);
    let Table { x, o, room } = suite.table().await;
    let (room_id, request_id) = (room.id.clone(), "once".into());
    let request = OfferDrawRequest { room_id, game_number: 1, move_number: 1, request_id };
    for _ in 0..3 {
        x.raw_rooms().offer_draw(request.clone()).await.unwrap();
        assert_eq!(o.decline_draw(&room).await.unwrap().version, room.version + 2);
    }
    for _ in 0..2 {
        o.decline_draw(&x.offer_draw(&room).await.unwrap()).await.unwrap();
    }
    refused(x.offer_draw(&room).await, ErrorReason::TooManyOffers);
    assert_eq!(game(&x.latest(&room).await).draw_offers, Some(OfferCounts { x: 3, o: 0 }));

    x.resign(&room).await.unwrap();
    for _ in 0..3 {
        o.withdraw_rematch(&o.offer_rematch(&room).await.unwrap()).await.unwrap();
    }
    refused(o.offer_rematch(&room).await, ErrorReason::TooManyOffers);
    x.offer_rematch(&room).await.unwrap();
    assert_eq!(game(&o.offer_rematch(&room).await.unwrap()).number, 2);
}

#[tokio::test]
async fn both_are_only_for_two_people_and_a_clock_has_its_range() {
    let suite = Suite::start(Layout::OneProcess);
    let (me, anyone) = (suite.guest().await, SeatChoice::default);
    for (initial, increment) in [(1.0, 0.0), (86_400.0, 3600.0)] {
        let room = me.create_invite(anyone(), timed(initial, increment)).await.unwrap();
        assert_eq!(room.rules.unwrap().clock, timed(initial, increment).unwrap().clock);
    }
    for (initial, increment) in
        [(0.0, 5.0), (0.999, 0.0), (-5.0, 0.0), (86_400.001, 0.0), (5.0, -0.1), (5.0, 3600.001)]
    {
        refused(
            me.create_invite(anyone(), timed(initial, increment)).await,
            ErrorReason::InvalidRules,
        );
        refused(
            me.find_match(anyone(), timed(initial, increment), false).next().await,
            ErrorReason::InvalidRules,
        );
    }
    refused(
        me.start_computer_game("easy", anyone(), timed(60.0, 0.0)).await,
        ErrorReason::InvalidRules,
    );
    refused(
        me.start_shared_game(anyone(), anyone(), timed(60.0, 0.0)).await,
        ErrorReason::InvalidRules,
    );
    let solo = me.start_computer_game("easy", anyone(), None).await.unwrap();
    refused(me.offer_draw(&solo).await, ErrorReason::InvalidRequest);
}
