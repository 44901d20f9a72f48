//! Traces as a real OTLP receiver gets them, and the logs that lead to them.

use std::{collections::BTreeSet, net::TcpListener, process::Command, time::Duration};

use serde_json::{Value, json};

use crate::harness::*;

in_layouts! {
    a_move_its_commit_the_computers_reply_and_the_pushes_are_one_trace: one_process, four_processes, replicas;
    a_players_mistake_is_no_error_and_no_span_has_a_name_or_token: one_process, four_processes;
}

const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
const CALLERS_SPAN: &str = "b7ad6b7169203331";

/// It keeps only the traces that a caller asks for, unless `variables` say otherwise.
async fn traced(layout: Layout, variables: &[(&str, &str)]) -> (Suite, Collector) {
    let (mut suite, collector) = (Suite::stopped(layout, &[]), Collector::start().await);
    suite.set_variables(&[
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url),
        ("OTEL_BSP_SCHEDULE_DELAY", "20"),
        ("OTEL_TRACES_SAMPLER", "parentbased_always_off"),
    ]);
    suite.set_variables(variables);
    suite.restart();
    (suite, collector)
}

/// Over Connect, as a browser would send it.
fn move_in_the_trace(suite: &Suite, player: &Caller, room: &Room) -> Value {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--noproxy", "*", "--header", "content-type: application/json"]);
    curl.args(["--header", &format!("traceparent: 00-{TRACE}-{CALLERS_SPAN}-01")]);
    curl.args(["--header", &format!("authorization: Bearer {}", player.token)]);
    curl.args(["--data", &json!({ "roomId": room.id, "move": { "square": 4 } }).to_string()]);
    serde_json::from_str(&output_of(curl.arg(suite.url() + "/noughts.v1.RoomService/MakeMove")))
        .unwrap()
}

/// For each span whose ancestors have all come, the way to it from the caller's.
fn branches(spans: &[Span]) -> BTreeSet<String> {
    fn branch(span: &Span, spans: &[Span]) -> Option<String> {
        let name = match span.name.split_once('/') {
            Some((_, method)) => {
                format!("{:?} {method}@{}", span.kind, span.get("noughts.service"))
            }
            None => format!("{} {}", span.name, span.get("noughts.stream.kind")).trim().into(),
        };
        if span.parent == CALLERS_SPAN {
            return Some(name);
        }
        let parent = spans.iter().find(|it| it.id == span.parent)?;
        Some(format!("{} > {name}", branch(parent, spans)?))
    }
    spans.iter().filter(|span| span.trace == TRACE).filter_map(|span| branch(span, spans)).collect()
}

async fn has_branches(collector: &Collector, layout: Layout, below_the_move: &[&str]) {
    let the_move = "Server MakeMove@gateway > Client MakeMove@rooms > Server MakeMove@rooms";
    for rest in below_the_move {
        let wanted = format!("{the_move} > {rest}");
        // In one process a call has only its server's side.
        let steps = wanted
            .split(" > ")
            .filter(|step| layout != Layout::OneProcess || !step.starts_with("Client"));
        let wanted = Vec::from_iter(steps).join(" > ");
        eventually(async || branches(&collector.spans()).contains(&wanted).then_some(())).await;
    }
}

async fn a_move_its_commit_the_computers_reply_and_the_pushes_are_one_trace(layout: Layout) {
    let (suite, collector) = traced(layout, &[]).await;
    let me = suite.guest().await;
    let room = me.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
    let _streams = (me.stream(&room, None).await.unwrap(), me.inbox_stream().await);
    move_in_the_trace(&suite, &me, &room);
    has_branches(
        &collector,
        layout,
        &[
            "commit > UPDATE rooms",
            "computer move > Client ChooseMove@opponent > Server ChooseMove@opponent",
            "computer move > commit > UPDATE rooms",
            "computer move > push room",
            "computer move > push inbox",
        ],
    )
    .await;

    let spans = collector.spans();
    assert!(spans.iter().all(|span| span.trace == TRACE && !span.has_failed), "{spans:#?}");
    let named = |name: &str| spans.iter().find(|span| span.name == name).unwrap();
    let at_the_gateway = spans.iter().find(|span| span.parent == CALLERS_SPAN).unwrap();
    assert_eq!(
        ["rpc.system.name", "rpc.method", "rpc.response.status_code", "noughts.room.id"]
            .map(|it| at_the_gateway.get(it)),
        ["grpc", "noughts.v1.RoomService/MakeMove", "OK", &room.id]
    );
    for span in ["commit", "computer move", "push"].map(named) {
        assert_eq!([span.get("noughts.room.id"), span.get("noughts.game.number")], [&room.id, "1"]);
    }
    let database = if layout == Layout::Replicas { "postgresql" } else { "sqlite" };
    assert_eq!(named("UPDATE rooms").get("db.system.name"), database);
    let processes = BTreeSet::from_iter(spans.iter().map(|span| span.get("service.name")));
    match layout {
        Layout::OneProcess => assert_eq!(processes, ["noughts"].into()),
        _ => assert_eq!(processes, ["noughts-gateway", "noughts-opponent", "noughts-rooms"].into()),
    }
}

#[tokio::test]
async fn a_reply_made_after_a_restart_is_in_the_moves_trace() {
    let (mut suite, collector) =
        traced(Layout::FourProcesses, &[("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")]).await;
    let me = suite.guest().await;
    let room = me.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
    let _stream = me.stream(&room, None).await.unwrap();
    suite.kill("opponent");
    move_in_the_trace(&suite, &me, &room);
    has_branches(
        &collector,
        Layout::FourProcesses,
        &["push room", "computer move > Client ChooseMove@opponent"],
    )
    .await;
    let failed = collector.span(|span| span.name == "computer move").await;
    assert!(failed.has_failed && failed.get("error.type") == "SERVICE_UNAVAILABLE", "{failed:?}");

    suite.kill("rooms");
    suite.revive("opponent");
    suite.revive("rooms");
    has_branches(&collector, Layout::FourProcesses, &["computer move > commit"]).await;
    assert_eq!(collector.protocols(), ["grpc"]);
}

async fn a_players_mistake_is_no_error_and_no_span_has_a_name_or_token(layout: Layout) {
    let (suite, collector) = traced(layout, &[("OTEL_TRACES_SAMPLER", "always_on")]).await;
    let (x, o) = (suite.guest().await, suite.guest().await);
    x.rename("Zebedee").await.unwrap();
    let Table { x, o, room } = Table::seat(x, o).await;
    let _open_stream = o.stream(&room, None).await.unwrap();
    refused(
        x.start_computer_game("Zebedee", SeatChoice::default(), None).await,
        ErrorReason::OpponentNotFound,
    );
    refused(o.make_move(&room, 4).await, ErrorReason::NotYourTurn);

    for service in ["gateway", "rooms"] {
        let is_there = |span: &Span| span.get("noughts.service") == service;
        collector.span(|span| is_there(span) && span.name.ends_with("/WatchRoom")).await;
        let mistake =
            collector.span(|span| is_there(span) && span.name.ends_with("/MakeMove")).await;
        assert_eq!(mistake.get("noughts.error.reason"), "NOT_YOUR_TURN");
        assert_eq!(mistake.get("rpc.response.status_code"), "FAILED_PRECONDITION");
    }
    collector.span(|span| span.name == "UPDATE players").await;
    collector.span(|span| span.name.ends_with("/GetOpponent")).await;
    for span in collector.spans() {
        let text = format!("{span:?}");
        assert!(!span.has_failed && !text.contains("error.type"), "{text}");
        assert!(!["Zebedee", &x.token, &o.token].iter().any(|it| text.contains(it)), "{text}");
    }
}

#[tokio::test]
async fn what_is_waiting_is_sent_at_exit_by_either_protocol() {
    for protocol in ["grpc", "http/protobuf"] {
        let (mut suite, collector) = traced(
            Layout::OneProcess,
            &[
                ("OTEL_EXPORTER_OTLP_PROTOCOL", protocol),
                ("OTEL_BSP_SCHEDULE_DELAY", "3600000"),
                ("OTEL_METRIC_EXPORT_INTERVAL", "3600000"),
                ("OTEL_SERVICE_NAME", "games"),
                ("OTEL_RESOURCE_ATTRIBUTES", "deployment.environment.name=test"),
            ],
        )
        .await;
        let table = suite.table().await;
        move_in_the_trace(&suite, &table.x, &table.room);
        assert_eq!(collector.protocols(), [""; 0]);
        suite.stop("gateway").await;

        let commit = collector.spans().into_iter().find(|span| span.name == "commit").unwrap();
        assert_eq!(
            [commit.get("service.name"), commit.get("deployment.environment.name")],
            ["games", "test"]
        );
        for name in ["rpc.server.call.duration", "noughts.moves", "process.memory.usage"] {
            assert!(collector.metric_names().contains(name), "{name}");
        }
        assert_eq!(collector.protocols(), [protocol]);
    }
}

#[tokio::test]
async fn a_collector_that_is_silent_or_dead_holds_up_neither_play_nor_the_exit() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let urls = [
        format!("http://{}", silent.local_addr().unwrap()),
        format!("http://{}:14318", own_address()),
    ];
    for (url, protocol) in urls.iter().flat_map(|url| [(url, "grpc"), (url, "http/protobuf")]) {
        let (mut suite, _) = traced(
            Layout::OneProcess,
            &[
                ("OTEL_EXPORTER_OTLP_ENDPOINT", url),
                ("OTEL_EXPORTER_OTLP_PROTOCOL", protocol),
                ("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000"),
                ("OTEL_TRACES_SAMPLER", "always_on"),
                ("OTEL_BSP_MAX_QUEUE_SIZE", "8"),
            ],
        )
        .await;
        in_time(async { suite.table().await.play(&CATS_GAME).await }).await;
        if *url == urls[1] {
            suite.process("gateway").logs("ExportError").await;
        }
        assert!(suite.process("gateway").log().matches("ERROR").count() <= 1);
        suite.stop("gateway").await;
    }
}

#[tokio::test]
async fn a_failure_is_logged_with_its_traces_id_in_either_format() {
    for format in ["text", "json"] {
        let url = fresh_database();
        let settings = [
            ("NOUGHTS_LOG_FORMAT", format),
            ("NOUGHTS_DATABASE_URL", &url),
            ("NOUGHTS_SECRET", SECRET),
        ];
        let (suite, collector) = traced(Layout::OneProcess, &settings).await;
        let mut table = suite.table().await;
        let server = suite.process("gateway");
        refused(
            table.o.with_patience(Duration::ZERO).make_move(&table.room, 0).await,
            ErrorReason::NotYourTurn,
        );
        table.play(&[0, 1]).await;
        let log = server.log();
        assert!(
            log.lines().last().unwrap().contains("to play, open"),
            "play is not worth a line: {log}"
        );

        psql(&url, "ALTER TABLE noughts_rooms.rooms ADD CHECK (false) NOT VALID");
        assert_eq!(move_in_the_trace(&suite, &table.x, &table.room)["code"], "unavailable");
        server.logs("the database failed").await;
        let log = server.log();
        let line = log.lines().find(|line| line.contains("the database failed")).unwrap();
        if format == "json" {
            let line: Value = serde_json::from_str(line).unwrap();
            assert_eq!((&line["level"], &line["trace_id"]), (&json!("ERROR"), &json!(TRACE)));
            assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
        } else {
            assert!(line.ends_with(&format!(" trace_id={TRACE}")), "{line}");
        }
        let query = collector.span(|span| span.name == "UPDATE rooms").await;
        assert!(query.has_failed && query.get("db.response.status_code") == "23514", "{query:?}");
        let call = collector.span(|span| span.parent == CALLERS_SPAN).await;
        assert!(call.has_failed && call.get("error.type") == "UNAVAILABLE", "{call:?}");
    }
}

#[tokio::test]
async fn a_notice_is_in_its_moves_trace_and_carries_it_to_the_webhook() {
    let hook = Receiver::start().await;
    let variables = [
        ("NOUGHTS_WEBHOOK_URL", &*hook.url),
        ("NOUGHTS_WEBHOOK_SECRET", WEBHOOK_SECRET),
        ("NOUGHTS_NOTIFY_AFTER", "0s"),
    ];
    let (mut suite, collector) = traced(Layout::FourProcesses, &variables).await;
    let table = suite.table().await;
    move_in_the_trace(&suite, &table.x, &table.room);
    suite.revive("notifier");
    has_branches(&collector, Layout::FourProcesses, &["notice > Client CheckNotice@rooms"]).await;
    let span = collector.span(|span| span.name == "notice").await;
    let said = ["type", "channel", "outcome"].map(|it| span.get(&format!("noughts.notice.{it}")));
    assert_eq!(said, ["turn.waiting", "webhook", "delivered"]);
    assert_eq!(hook.posts()[0].header("traceparent"), format!("00-{TRACE}-{}-01", span.id));
}

#[tokio::test]
async fn an_error_and_a_players_id_each_lead_to_the_trace() {
    let (suite, collector) =
        traced(Layout::FourProcesses, &[("OTEL_TRACES_SAMPLER", "ALWAYS_ON")]).await;
    let Table { x, o, room } = suite.table().await;
    let request = MakeMoveRequest {
        room_id: room.id.clone(),
        r#move: Some(Move::default()),
        ..Default::default()
    };
    let refusal = o.raw_rooms().make_move(request).await.unwrap_err();
    let span = collector
        .span(|span| span.get("noughts.player.id") == o.id && span.name.ends_with("MakeMove"))
        .await;
    assert_eq!(noughts_proto::error_metadata(&refusal)["trace_id"], span.trace);

    suite.process("rooms").signal(rustix::process::Signal::KILL);
    let failure =
        x.with_patience(Duration::ZERO).make_move(&room, 0).await.unwrap_err().to_string();
    let span =
        collector.span(|span| span.get("noughts.player.id") == x.id && span.has_failed).await;
    assert!(failure.contains(&span.trace), "{failure}");
}

#[tokio::test]
async fn a_move_behind_a_slow_commit_shows_what_it_waited_for() {
    let (suite, collector) =
        traced(Layout::OneProcess, &[("OTEL_TRACES_SAMPLER", "always_on")]).await;
    let (first, second) = (suite.table().await, suite.table().await);
    let mut lock = suite.sqlite("rooms").await;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut lock).await.unwrap();
    let impatient = async |table: &Table| {
        let moving = table.x.clone().unary();
        tokio::time::timeout(Duration::from_millis(400), moving.make_move(&table.room, 0))
            .await
            .unwrap_err();
    };
    impatient(&first).await;
    tokio::join!(impatient(&first), impatient(&second));
    drop(lock);
    suite.process("rooms").logs("commits are slow").await;
    for wait in ["wait for the room", "wait for the commit before"] {
        collector.span(|span| span.name == wait).await;
    }
}
