use futures_util::{FutureExt, future::join_all};
use noughts_store::sql;
use tokio::task::yield_now;

use super::*;

/// Lets every task that is ready run, and those that they wake.
async fn settle() {
    for _ in 0..100 {
        yield_now().await;
    }
}

#[tokio::test(start_paused = true)]
async fn nobody_hears_of_a_move_before_its_commit_and_it_is_stored_though_its_caller_hangs_up() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = fixture.game(RoomMode::QuickMatch, None).await;
    let mut stream = fixture.watch(&room).await;
    let slow_disk = fixture.database.transaction(&[]).await.unwrap();

    let mut moving = fixture.play(&room, 0, 4).boxed();
    assert!((&mut moving).now_or_never().is_none());
    settle().await;
    assert!(moving.now_or_never().is_none() && stream.message().now_or_never().is_none());

    drop(slow_disk);
    let shown = stream.message().await.unwrap().unwrap().room.unwrap();
    assert_eq!((shown.version, fixture.get(&room).await), (room.version + 1, shown));
}

#[tokio::test(start_paused = true)]
async fn a_write_that_the_database_refuses_fails_no_other_in_its_batch() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let rooms = join_all((0..5).map(|_| fixture.game(RoomMode::QuickMatch, None))).await;
    let refuse = "CREATE TRIGGER refuse BEFORE UPDATE ON rooms WHEN new.told_time = 7
        BEGIN SELECT RAISE(ABORT, 'no'); END";
    for statement in
        [sql!("UPDATE rooms SET told_time = 7 WHERE id = $1", rooms[2].id), sql!(refuse)]
    {
        fixture.database.write(statement).await.unwrap();
    }
    let moved = join_all(rooms.iter().map(|room| fixture.play(room, 0, 4))).await;
    assert_eq!(Vec::from_iter(moved.iter().map(Result::is_ok)), [true, true, false, true, true]);
    assert_eq!(fixture.get(&rooms[2]).await, rooms[2]);
}

#[tokio::test(start_paused = true)]
async fn stopping_stores_the_writes_that_are_queued() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let rooms = join_all((0..2).map(|_| fixture.game(RoomMode::QuickMatch, None))).await;
    let (slow_disk, mut moves) = (fixture.database.transaction(&[]).await.unwrap(), Vec::new());
    // The first move's batch waits for the disk, and the second move waits behind it.
    for room in &rooms {
        moves.push(tokio::spawn(fixture.play(room, 0, 4)));
        settle().await;
    }
    let stopping = tokio::spawn(fixture.service.stop());
    settle().await;
    drop(slow_disk);
    stopping.await.unwrap();
    assert!(join_all(moves).await.into_iter().all(|moved| moved.unwrap().is_ok()));
}
