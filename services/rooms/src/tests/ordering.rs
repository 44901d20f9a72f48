//! Which commands wait for which, with a real database and committer.

use std::{sync::Arc, time::Duration};

use futures_util::{FutureExt, future::join_all};
use noughts_base::Shutdown;
use noughts_proto::RoomId;
use noughts_rules::Move;
use noughts_service::Health;
use noughts_store::{Database, Location};
use tempfile::TempDir;
use tokio::{task::yield_now, time::Instant};

use crate::{
    Gateways, SCHEMA,
    announcer::Announcer,
    cache::CachedRoom,
    clock::Clock,
    committer::Committer,
    job_queue::JobQueue,
    room::{
        Action, Actor, Command, Request, Timeouts,
        tests::{Mode, START, TIMEOUTS, Who, setup},
    },
    rooms::Rooms,
    store::Store,
    uptime::{Uptime, UptimeRecorder},
};

/// With a quick match in it. No scheduler runs.
async fn start(timeouts: Timeouts) -> (Arc<Rooms>, Arc<CachedRoom>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let database = Database::open(&Location::Folder(folder.path().into()), &SCHEMA).await.unwrap();
    let started = Instant::now();
    let clock = Arc::new(Clock::new(Box::new(move || START + started.elapsed())));
    let (store, uptime) =
        (Store::new(database), Arc::new(Uptime::new(clock.clone(), Duration::from_hours(1))));
    let (commits, committer) = Committer::new(
        store.clone(),
        Arc::default(),
        JobQueue::new(clock).0,
        Announcer::new().0,
        Arc::default(),
    );
    tokio::spawn(committer.run(Shutdown::new()));
    let gateways = Gateways::InProcess(Shutdown::new());
    let recorder = UptimeRecorder::new(
        uptime.clone(),
        store.clone(),
        gateways,
        Health::default(),
        timeouts.close_after,
    );
    tokio::spawn(recorder.run());

    let (rooms, id) = (Arc::new(Rooms::new(store, uptime, commits, timeouts)), RoomId::random());
    rooms.create_with_id(id, setup(Mode::QuickMatch { rated: false })).await.unwrap();
    let cached = rooms.cache.get(id);
    (rooms, cached, folder)
}

fn first_move(who: Who) -> Command {
    let action = Action::Move { played: Some(Move::to(4)), move_number: Some(1), think_time: None };
    Command::Act(Request::new(Actor::Player(who.seat().player().unwrap()), action, Some(1)))
}

#[tokio::test]
async fn a_move_does_not_wait_for_the_reads_that_refusals_need() {
    let (rooms, cached, _folder) = start(TIMEOUTS).await;
    let slow_read = cached.read_lock.lock().await;
    let refused = [Who::Other, Who::Stranger].repeat(225).into_iter();
    let refused = join_all(refused.map(|who| rooms.execute(cached.id, first_move(who)).boxed()));
    let moving = async {
        let moved = rooms.execute(cached.id, first_move(Who::Host)).await;
        drop(slow_read);
        moved
    };
    let (refused, moved) = tokio::join!(biased; refused, moving);
    assert_eq!(moved.unwrap().room.game.as_ref().unwrap().play.moves().len(), 1);
    assert!(refused.iter().all(Result::is_err));
}

#[tokio::test]
async fn a_deadline_waits_for_a_move_that_arrived_in_time() {
    let (rooms, cached, _folder) =
        start(Timeouts { close_after: Duration::from_micros(1), ..TIMEOUTS }).await;
    let room = &cached.record().unwrap().room;
    let in_time = cached.pending_move(room.create_time);
    assert!(rooms.uptime.confirm(room.due_time().unwrap()).await);

    let mut closing = rooms.execute(cached.id, Command::PassTime).boxed();
    assert!((&mut closing).now_or_never().is_none());
    // A closing that had gone ahead would have the permit until it was stored.
    yield_now().await;
    drop(cached.write_permit().await);
    assert!(!cached.record().unwrap().room.is_closed());
    drop(in_time);
    assert!(closing.await.unwrap().room.is_closed());
}
