//! An outage counts towards no deadline, whatever its cause.

use std::time::{Duration, SystemTime};

use rustix::process::Signal;
use sqlx::Executor;
use tokio::time::sleep;

use crate::harness::{room_event::Kind, *};

in_layouts! {
    after_eight_days_down_everyone_has_the_time_that_they_had: one_process, replicas;
    clocks_run_on_when_the_wall_clock_steps_back_and_stand_when_it_jumps: one_process, replicas;
}

const HOUR: Duration = Duration::from_hours(1);
const CLOCK: Duration = Duration::from_secs(5);
/// How long a fault lasts, so that the clock and its allowance for lag would run out during it.
const FAULT: Duration = Duration::from_secs(7);

fn suite(layout: Layout, prepare: impl FnOnce(&mut Suite)) -> Suite {
    let mut suite = Suite::stopped(layout, &[]);
    suite.has_outages = true;
    prepare(&mut suite);
    suite.restart();
    suite
}

/// X is to move and win, with its clock running.
async fn about_to_win(suite: &Suite) -> Table {
    let mut table = suite.timed_table(CLOCK.as_secs_f64(), 0.0).await;
    table.play(&FIRST_WINS[..4]).await;
    table
}

async fn given_back(caller: &Caller, room: &Room) -> Duration {
    // Each gateway finds out in its own time that the fault is over.
    let mut stream = eventually(async || caller.stream(room, Some(0)).await.ok()).await;
    let events = until(&mut stream, |_| true).await.events;
    let duration = |event: RoomEvent| match event.kind? {
        Kind::TimeGivenBack(given) => Duration::try_from(given.duration?).ok(),
        _ => None,
    };
    events.into_iter().filter_map(duration).sum()
}

async fn expect_the_win(table: Table) {
    let won = in_time(table.x.make_move(&table.room, FIRST_WINS[4])).await.unwrap();
    assert_eq!(ending(&won), (Mark::X, EndReason::Line));
    assert!(given_back(&table.x, &won).await >= FAULT);
}

#[tokio::test]
async fn a_frozen_server_tells_the_streams_that_stayed_open() {
    let suite = suite(Layout::OneProcess, |_| {});
    let (table, untimed) = (about_to_win(&suite).await, suite.table().await);
    let (mut stream, mut inbox) =
        (table.o.stream(&table.room, None).await.unwrap(), untimed.x.inbox_stream().await);
    suite.process("rooms").signal(Signal::STOP);
    sleep(FAULT).await;
    suite.process("rooms").signal(Signal::CONT);

    let is_put_off = |room: &Room, before: &Room| {
        system_time(room.expire_time) > system_time(before.expire_time) + FAULT
    };
    in_time(room_until(&mut stream, |room| is_put_off(room, &table.room))).await;
    expect_the_win(table).await;
    in_time(until(&mut inbox, |news| {
        news.rooms.iter().any(|room| is_put_off(room, &untimed.room))
    }))
    .await;
}

#[tokio::test]
async fn no_clock_runs_while_only_the_gateway_is_down() {
    let mut suite = suite(Layout::FourProcesses, |_| {});
    let table = about_to_win(&suite).await;
    suite.kill("gateway");
    sleep(FAULT).await;
    suite.revive("gateway");
    expect_the_win(table).await;
}

#[tokio::test]
async fn no_clock_runs_while_postgres_is_frozen() {
    let postgres = Cluster::start(&[]);
    let suite =
        suite(Layout::Replicas, |suite| suite.database_url = Some(postgres.url("postgres")));
    let table = about_to_win(&suite).await;
    postgres.signal(Signal::STOP);
    sleep(FAULT).await;
    postgres.signal(Signal::CONT);
    expect_the_win(table).await;
}

#[tokio::test]
async fn while_nothing_can_be_written_no_deadline_is_shown_as_passed() {
    let suite = suite(Layout::OneProcess, |_| {});
    let table = about_to_win(&suite).await;
    let mut other_program = suite.sqlite("rooms").await;
    other_program.execute("BEGIN IMMEDIATE").await.unwrap();
    sleep(FAULT).await;

    let asked = SystemTime::now();
    let shown = table.x.latest(&table.room).await;
    assert!(system_time(game(&shown).clocks.unwrap().turn_start_time) > asked, "{shown:?}");
    other_program.execute("ROLLBACK").await.unwrap();
    expect_the_win(table).await;
}

async fn after_eight_days_down_everyone_has_the_time_that_they_had(layout: Layout) {
    let mut suite = suite(layout, Suite::fake_the_clock);
    let (mut friends, mut timed) = (suite.table().await, suite.timed_table(600.0, 0.0).await);
    friends.play(&[4]).await;
    timed.play(&[4, 0]).await;
    let mut strangers = Table::of_strangers(None, suite.guest().await, suite.guest().await).await;
    for _ in 0..2 {
        suite.kill_all();
        suite.skip(4 * 24 * HOUR);
        suite.restart();
        eventually(async || {
            (suite.sql("rooms", "SELECT '' || count(*) FROM uptime").await != ["1"]).then_some(())
        })
        .await;
    }
    strangers.play(&[4]).await;
    timed.play(&[8]).await;
    assert!(time_left(&timed.room)[0] > Duration::from_secs(480));

    let listed = friends.o.rooms(false).await.unwrap().remove(0);
    refused(friends.x.claim_win(&listed).await, ErrorReason::ClaimTooEarly);
    let (listed, given) = (friends.x.latest(&listed).await, given_back(&friends.x, &listed).await);
    assert!(given > 8 * 24 * HOUR && given < (8 * 24 + 1) * HOUR, "{given:?}");
    let deadlines = |room: &Room| [room.expire_time, game(room).claimable_time].map(system_time);
    assert!(
        deadlines(&listed)
            .iter()
            .zip(deadlines(&friends.room))
            .all(|(&now, was)| now > was + 8 * 24 * HOUR)
    );
}

async fn clocks_run_on_when_the_wall_clock_steps_back_and_stand_when_it_jumps(layout: Layout) {
    let mut suite = suite(layout, Suite::fake_the_clock);
    let mut long = suite.timed_table(600.0, 0.0).await;
    long.play(&[4, 0]).await;
    suite.skip(HOUR);
    long.play(&[8]).await;
    assert!(given_back(&long.x, &long.room).await >= HOUR);

    // The second time, the processes start with their clocks behind what is stored.
    for restarts in [false, true] {
        let mut short = suite.timed_table(1.0, 0.0).await;
        short.play(&[4]).await;
        suite.shift_the_clock(-3600);
        if restarts {
            suite.restart();
        }
        short.play(&[0]).await;
        let over = eventually(async || {
            Some(short.x.latest(&short.room).await).filter(|it| game(it).result.is_some())
        });
        assert_eq!(ending(&over.await), (Mark::O, EndReason::Timeout));
    }
    long.play(&[1]).await;

    // The correction brings the wall clock up to the time of rooms, and does not push that on.
    suite.shift_the_clock(2 * 3600);
    let mut short = suite.timed_table(1.0, 0.0).await;
    short.play(&[4, 0]).await;
    let over = room_until(&mut short.x.stream(&short.room, None).await.unwrap(), |it| {
        game(it).result.is_some()
    })
    .await;
    assert!(system_time(game(&over).end_time) < SystemTime::now() + HOUR + HOUR / 10);
}

#[tokio::test]
async fn notices_go_out_after_the_wall_clock_has_stepped_back() {
    let hook = Receiver::start().await;
    let mut suite = suite(Layout::OneProcess, |suite| {
        suite.fake_the_clock();
        suite.flags.extend(hook.webhook_flags().into_iter().chain(["--notify-after=0s".into()]));
    });
    suite.guest().await.host().await;
    suite.shift_the_clock(-3600);
    let table = suite.table().await;
    let told = eventually(async || hook.accepted().pop()).await;
    assert_eq!(told, ["player.joined", &table.x.id, &table.room.id]);
}

#[tokio::test]
async fn idle_replicas_write_one_heartbeat_a_second_and_losing_one_of_them_is_no_outage() {
    // Longer than the default, so that a busy machine is no outage either.
    let mut suite = suite(Layout::Replicas, |suite| suite.flags.push("--outage-after=5s".into()));
    let table = suite.table().await;
    let heartbeat = async |suite: &Suite| {
        let times = suite.sql("rooms", "SELECT alive_time FROM uptime ORDER BY number").await;
        times.last().unwrap().parse::<i64>().unwrap() as f64 / 1e6
    };
    let mut times = vec![heartbeat(&suite).await];
    while times.len() < 8 {
        if times.len() == 3 {
            drop(suite.take("rooms", 0));
        }
        let last = *times.last().unwrap();
        times.push(
            eventually(async || Some(heartbeat(&suite).await).filter(|&time| time != last)).await,
        );
    }
    assert!(times[1..].is_sorted_by(|one, next| next - one >= 0.999), "{times:?}");
    assert_eq!(table.x.latest(&table.room).await, table.room);
}
