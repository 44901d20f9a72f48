//! Clocks and draw offers.

use std::time::{Duration, SystemTime};

use crate::harness::{room_event::Kind, *};

in_every_layout![
    a_clock_runs_out_by_itself_and_the_rematch_has_fresh_ones,
    a_clock_that_ran_out_in_an_outage_costs_nobody_and_others_run_on,
    a_draw_is_offered_declined_lapses_and_is_agreed,
];

fn timed(initial: f64, increment: f64) -> Option<Rules> {
    let seconds = |count: f64| format!("{count}s").parse().ok();
    let clock = Clock { initial: seconds(initial), increment: seconds(increment) };
    Some(Rules { clock: Some(clock), ..Rules::default() })
}

async fn timed_table(suite: &Suite, initial: f64, increment: f64) -> Table {
    Table::playing_by(timed(initial, increment), suite.guest().await, suite.guest().await).await
}

fn left(room: &Room) -> [Duration; 2] {
    let clocks = game(room).clocks.unwrap();
    [clocks.x_remaining, clocks.o_remaining].map(|left| left.unwrap().try_into().unwrap())
}

async fn a_clock_runs_out_by_itself_and_the_rematch_has_fresh_ones(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = timed_table(&suite, 1.0, 0.5).await;
    let mut stream = suite.visitor().stream(&table.room, None).await.unwrap();
    table.play(&[4]).await;
    assert_eq!(game(&table.room).clocks.unwrap().turn_start_time, None);
    table.play(&[0]).await;
    let started =
        SystemTime::try_from(game(&table.room).clocks.unwrap().turn_start_time.unwrap()).unwrap();

    let over = room_until(&mut stream, |room| room.status() == RoomStatus::GameOver).await;
    let allowed = Duration::from_millis(1500);
    assert_eq!(
        (ending(&over), left(&over)),
        ((Mark::O, EndReason::Timeout), [Duration::ZERO, allowed])
    );
    assert_eq!(game(&over).end_time, Some((started + allowed).into()));
    refused(table.x.make_move(&table.room, 8).await, ErrorReason::GameOver);
    table.rematch().await;
    assert_eq!(left(&table.room), [Duration::from_secs(1); 2]);
}

async fn a_clock_that_ran_out_in_an_outage_costs_nobody_and_others_run_on(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut tables =
        [timed_table(&suite, 600.0, 0.0).await, timed_table(&suite, 3600.0, 0.0).await];
    for table in &mut tables {
        table.play(&[4, 0]).await;
    }
    suite.kill_all();
    suite.skip(Duration::from_secs(611));
    suite.restart();
    let [ran_out, mut runs_on] = tables;
    let found = ran_out.x.latest(&ran_out.room).await;
    assert_eq!(ending(&found), (Mark::Unspecified, EndReason::Abandoned));
    assert_eq!((found.status(), found.tally), (RoomStatus::GameOver, ran_out.room.tally));

    runs_on.play(&[8]).await;
    assert!(left(&runs_on.room)[0] <= Duration::from_secs(3600 - 611));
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
