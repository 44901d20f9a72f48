//! The shipped two days and seven days, with the servers' clock put forward.

use std::time::{Duration, SystemTime};

use crate::harness::{room_event::Kind, *};

in_layouts! {
    a_guest_who_moves_every_40_hours_keeps_seat_and_token: one_process;
    a_no_show_can_be_claimed_after_two_days_and_a_crash: one_process;
    with_nobody_connected_a_room_closes_once_and_the_lists_agree: one_process, replicas;
    a_watched_room_closes_by_itself_seven_days_after_its_last_move: one_process, postgres;
}

const HOUR: Duration = Duration::from_hours(1);

async fn a_guest_who_moves_every_40_hours_keeps_seat_and_token(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut table = suite.table().await;
    for square in CATS_GAME {
        suite.kill_all();
        suite.skip(40 * HOUR);
        suite.restart();
        let waiting = if table.mover().id == table.x.id { &table.o } else { &table.x };
        refused(waiting.claim_win(&table.room).await, ErrorReason::ClaimTooEarly);
        table.play(&[square]).await;
    }
    let [start, end] =
        [game(&table.room).start_time, game(&table.room).end_time].map(|it| it.unwrap().seconds);
    assert!(end - start >= 15 * 24 * 3600);
    assert_eq!(ending(&table.room), (Mark::Unspecified, EndReason::BoardFull));
    assert_eq!(table.o.me().await.unwrap().player.unwrap().id, table.room.o.unwrap().player_id);
}

async fn a_no_show_can_be_claimed_after_two_days_and_a_crash(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut table = suite.table().await;
    suite.skip(49 * HOUR);
    table.play(&[4]).await;
    let moved =
        SystemTime::try_from(table.room.last_event.as_ref().unwrap().event_time.unwrap()).unwrap();
    assert_eq!(game(&table.room).claimable_time, Some((moved + 48 * HOUR).into()));
    assert_eq!(table.room.expire_time, Some((moved + 168 * HOUR).into()));

    suite.skip(47 * HOUR);
    refused(table.x.claim_win(&table.room).await, ErrorReason::ClaimTooEarly);
    suite.restart();
    suite.skip(HOUR);
    let claimed = table.x.claim_win(&table.room).await.unwrap();
    assert_eq!(ending(&claimed), (Mark::X, EndReason::NoShow));
    assert_eq!(table.x.claim_win(&table.room).await.unwrap(), claimed);
    refused(table.o.make_move(&table.room, 0).await, ErrorReason::GameOver);
}

async fn with_nobody_connected_a_room_closes_once_and_the_lists_agree(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut table = suite.table().await;
    table.play(&[4]).await;
    let Table { x, o, room } = table;
    suite.kill_all();
    suite.skip(200 * HOUR);
    suite.restart();

    // All at once, and against the server's own timer.
    let (open, all, late_move) = tokio::join!(x.rooms(false), o.rooms(true), o.make_move(&room, 0));
    refused(late_move, ErrorReason::RoomClosed);
    suite.restart();
    let closed = x.latest(&room).await;
    assert_eq!((open.unwrap(), all.unwrap()), (vec![], vec![closed.clone()]));
    assert_eq!(
        (closed.version, closed.close_time, closed.tally),
        (room.version + 2, room.expire_time, room.tally)
    );
    assert_eq!(ending(&closed), (Mark::Unspecified, EndReason::Abandoned));
    assert_eq!(closed.last_event.unwrap().kind, Some(Kind::RoomClosed(RoomClosed::default())));
    assert_eq!(
        until(&mut suite.visitor().bearing(&x.token).inbox_stream().await, |_| true).await.rooms,
        []
    );
}

async fn a_watched_room_closes_by_itself_seven_days_after_its_last_move(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut table = suite.table().await;
    let unanswered = table.x.host().await;
    suite.skip(100 * HOUR);
    table.play(&[4]).await;
    suite.restart();
    table.x.latest(&table.room).await;
    let mut invite_stream = suite.visitor().stream(&unanswered, None).await.unwrap();
    let mut game_stream = suite.visitor().stream(&table.room, None).await.unwrap();

    let is_closed = |room: &Room| room.status() == RoomStatus::Closed;
    suite.skip(100 * HOUR);
    assert_eq!(room_until(&mut invite_stream, is_closed).await.close_time, unanswered.expire_time);
    assert_eq!(table.x.latest(&table.room).await, table.room);
    suite.skip(68 * HOUR);
    assert_eq!(room_until(&mut game_stream, is_closed).await.close_time, table.room.expire_time);
}
