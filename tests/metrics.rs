//! What Prometheus reads.

use std::process::Command;

use rustix::process::Signal;

use crate::harness::*;

in_layouts! {
    they_count_what_happened_and_name_no_room_or_player: one_process, replicas;
}

fn measured(layout: Layout) -> Suite {
    let mut suite = Suite::stopped(layout, &[]);
    suite.has_metrics = true;
    suite.restart();
    suite
}

async fn they_count_what_happened_and_name_no_room_or_player(layout: Layout) {
    let suite = measured(layout);
    let mut table = suite.table().await;
    refused(table.o.make_move(&table.room, 0).await, ErrorReason::NotYourTurn);
    table.play(&FIRST_WINS).await;
    let solo = table.x.start_computer_game("easy", SeatChoice::default(), None).await.unwrap();
    let mut own_stream = table.x.stream(&solo, None).await.unwrap();
    table.x.make_move(&solo, 4).await.unwrap();
    table
        .x
        .resign(&room_until(&mut own_stream, |room| game(room).moves.len() == 2).await)
        .await
        .unwrap();
    let others =
        (suite.visitor().stream(&table.room, None).await.unwrap(), table.o.inbox_stream().await);
    for made_up in ["One", "Two"] {
        let mut curl = Command::new("curl");
        curl.args([
            "--silent",
            "--noproxy",
            "*",
            "--data",
            "",
            "-H",
            "content-type: application/grpc-web",
        ]);
        output_of(curl.arg(format!("{}/noughts.v1.RoomService/MadeUp{made_up}", suite.url())));
    }

    let replicas = if layout == Layout::Replicas { 2.0 } else { 1.0 };
    let shows = async |expected: &[(&str, &[&str], f64)]| {
        for &(name, labels, expected) in expected {
            println!("waiting for {name} {labels:?} to be {expected}");
            let sum = || suite.metric_if_any(name, labels);
            eventually(async || (sum() == Some(expected)).then_some(())).await;
        }
    };
    let calls = "rpc_server_call_duration_seconds_count";
    shows(&[
        (calls, &["gateway", "/MakeMove", "OK"], 6.0),
        (calls, &["rooms", "/MakeMove", "FAILED_PRECONDITION", "NOT_YOUR_TURN"], 1.0),
        (calls, &["gateway", "_OTHER"], 2.0),
        ("noughts_moves_total", &["invite"], 5.0),
        ("noughts_moves_total", &["computer"], 2.0),
        ("noughts_games_started_total", &[], 2.0),
        ("noughts_games_ended_total", &["invite", "line"], 1.0),
        ("noughts_games_ended_total", &["computer", "resignation"], 1.0),
        ("noughts_games_ended_total", &["no_show"], 0.0),
        ("noughts_commit_batch_size_sum", &[], 11.0),
        ("noughts_commit_duration_seconds_count", &[], 11.0),
        ("noughts_opponent_think_duration_seconds_count", &["scribble"], 1.0),
        ("noughts_rooms_open", &[], 2.0 * replicas),
        ("noughts_rooms_watched", &[], 2.0),
        ("noughts_streams_open", &["room"], 2.0),
        ("noughts_streams_open", &["inbox"], 1.0),
        ("noughts_spectators", &[], 1.0),
        ("noughts_work_oldest_age_seconds", &[], 0.0),
    ])
    .await;
    if layout != Layout::OneProcess {
        shows(&[("rpc_client_call_duration_seconds_count", &["opponent", "/ChooseMove"], 1.0)])
            .await;
    }
    drop((own_stream, others));
    shows(&[("noughts_streams_open", &[], 0.0), ("noughts_spectators", &[], 0.0)]).await;

    let metrics = suite.metrics();
    for name in ["process_memory_usage_bytes", "process_cpu_time_seconds_total"] {
        assert!(suite.metric(name, &[]) > 0.0, "{name}");
    }
    for unbounded in [&table.room.id, &table.room.x.as_ref().unwrap().player_id, "MadeUp"] {
        assert!(!metrics.contains(unbounded), "{unbounded}");
    }
    assert!(http_get(&format!("{}/metrics", suite.url())).starts_with("HTTP/1.1 404"));
    suite.assert_that_the_manual_has_every_metric();
}

#[tokio::test]
async fn a_move_that_the_computer_cannot_make_grows_old_despite_its_leases() {
    let mut suite = measured(Layout::FourProcesses);
    let me = suite.guest().await;
    let room = me.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
    suite.kill("opponent");
    me.make_move(&room, 4).await.unwrap();
    let age = |suite: &Suite| suite.metric("noughts_work_oldest_age_seconds", &[]);
    eventually(async || (age(&suite) > 3.0).then_some(())).await;
    suite.revive("opponent");
    eventually(async || (age(&suite) == 0.0).then_some(())).await;
}

#[tokio::test]
async fn they_show_the_queue_and_a_result_that_waits_to_be_counted() {
    let mut suite = measured(Layout::FourProcesses);
    let shows = async |suite: &Suite, name, wanted: fn(f64) -> bool| {
        eventually(async || wanted(suite.metric(name, &[])).then_some(())).await
    };
    let unrated = suite.guest().await.search(FindMatchRequest::default()).await;
    let mut table = Table::of_strangers(None, suite.guest().await, suite.guest().await).await;
    shows(&suite, "noughts_queue_searching", |count| count == 1.0).await;
    shows(&suite, "noughts_queue_wait_duration_seconds_count", |count| count == 2.0).await;
    drop(unrated);
    shows(&suite, "noughts_queue_searching", |count| count == 0.0).await;
    // Nobody is left to be paired with.
    let _next = suite.guest().await.search(FindMatchRequest::default()).await;
    shows(&suite, "noughts_queue_searching", |count| count == 1.0).await;

    suite.kill("matchmaking");
    table.play(&FIRST_WINS).await;
    shows(&suite, "noughts_outbox_oldest_age_seconds", |age| age > 0.0).await;
    suite.revive("matchmaking");
    shows(&suite, "noughts_games_rated_total", |count| count == 1.0).await;
    shows(&suite, "noughts_outbox_oldest_age_seconds", |age| age == 0.0).await;
}

#[tokio::test]
async fn they_show_a_clock_running_out_with_nobody_connected() {
    let suite = measured(Layout::OneProcess);
    let clock = Some(Clock { initial: "1s".parse().ok(), increment: None });
    let rules = Some(Rules { clock, ..Rules::default() });
    Table::playing_by(rules, suite.guest().await, suite.guest().await).await.play(&[4, 0]).await;
    let timeouts = || suite.metric("noughts_games_ended_total", &["timeout"]);
    eventually(async || (timeouts() == 1.0).then_some(())).await;
}

#[tokio::test]
async fn they_show_a_stall_a_lagging_feed_and_the_first_failure() {
    let hook = Receiver::start().await;
    let mut suite =
        Suite::stopped(Layout::FourProcesses, &["--webhook-results", &hook.webhook_flags()[0]]);
    suite.set_variables(&[("NOUGHTS_WEBHOOK_SECRET", WEBHOOK_SECRET)]);
    (suite.has_metrics, suite.has_notifier) = (true, true);
    suite.restart();
    let failures = |suite: &Suite| {
        suite.metric_if_any("noughts_calls_failed_total", &["gateway", "UNAVAILABLE"])
    };
    assert_eq!(failures(&suite), Some(0.0));
    let mut table = suite.table().await;

    suite.kill("notifier");
    table.play(&FIRST_WINS).await;
    eventually(async || {
        (suite.metric("noughts_feed_lag_seconds", &["webhook"]) > 0.0).then_some(())
    })
    .await;
    assert_eq!(suite.metric_if_any("noughts_feed_lag_seconds", &["api"]), Some(0.0));

    // The gateway gives up on a silent replica after longer than a stall has to last.
    suite.process("opponent").signal(Signal::STOP);
    suite.process("gateway").logs("waiting for opponent").await;
    suite.process("opponent").signal(Signal::CONT);
    suite.process("opponent").logs("this process stalled for").await;
    assert!(suite.metric("noughts_process_stall_time_seconds_total", &[]) >= 0.5);

    suite.kill("rooms");
    table.x.raw_rooms().list_rooms(ListRoomsRequest::default()).await.unwrap_err();
    assert_eq!(failures(&suite), Some(1.0));
}
