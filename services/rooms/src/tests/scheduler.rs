use std::time::SystemTime;

use super::*;

fn ending(room: &Room) -> Option<(Mark, EndReason)> {
    room.game.as_ref()?.result.as_ref().map(|result| (result.winner(), result.reason()))
}

/// A game in which X's clock of 100 seconds has just started.
async fn with_a_running_clock(fixture: &Fixture) -> Room {
    let room = fixture.game(RoomMode::QuickMatch, Some(100)).await;
    fixture.play(&room, 0, 4).await.unwrap();
    fixture.play(&room, 1, 0).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_clock_runs_out_by_itself_and_no_sooner() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = with_a_running_clock(&fixture).await;
    let mut stream = fixture.watch(&room).await;
    advance(97 * SECOND).await;
    assert_eq!(fixture.get(&room).await, room);

    let over = next_room(&mut stream).await;
    assert_eq!(ending(&over), Some((Mark::O, EndReason::Timeout)));
    let start = SystemTime::try_from(room.game.unwrap().clocks.unwrap().turn_start_time.unwrap());
    assert_eq!(over.game.unwrap().end_time, Some((start.unwrap() + 100 * SECOND).into()));
}

#[tokio::test(start_paused = true)]
async fn an_outage_is_given_back_to_an_open_stream_and_ends_no_game() {
    let fixture = Fixture::start(30 * SECOND).await;
    let room = with_a_running_clock(&fixture).await;
    let mut stream = fixture.watch(&room).await;
    advance(1000 * SECOND).await;

    let resumed = next_room(&mut stream).await;
    assert!(matches!(
        resumed.last_event.as_ref().unwrap().kind,
        Some(room_event::Kind::TimeGivenBack(_))
    ));
    assert_eq!(ending(&fixture.play(&room, 0, 8).await.unwrap()), None);
}

#[tokio::test(start_paused = true)]
async fn a_room_closes_by_itself_a_week_after_its_last_move() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = fixture.game(RoomMode::Computer, None).await;
    let mut stream = fixture.watch(&room).await;
    advance(TIMEOUTS.close_after - 3 * SECOND).await;
    assert_eq!(fixture.get(&room).await, room);
    assert_eq!(next_room(&mut stream).await.close_time, room.expire_time);
}

#[tokio::test(start_paused = true)]
async fn the_computer_is_asked_again_after_a_failure_and_moves_once() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = fixture.game(RoomMode::Computer, None).await;
    let mut stream = fixture.watch(&fixture.play(&room, 0, 4).await.unwrap()).await;
    assert_eq!(next_room(&mut stream).await.game.unwrap().board, "....X...O");
    assert_eq!(fixture.opponent.calls.load(Relaxed), 2);
}
