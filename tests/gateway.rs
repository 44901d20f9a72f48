//! The public port: who gets in, and what is refused at the door.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use tonic::{Code, codec::CompressionEncoding};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};

use crate::harness::*;

in_layouts! {
    health_and_reflection_show_only_the_public_services: one_process, four_processes;
    malformed_and_oversized_requests_are_refused: one_process;
    a_deadline_ends_a_stream: one_process, four_processes;
    every_portrait_is_served: one_process;
    tokens_outlast_a_change_of_secret_while_both_are_listed: one_process, four_processes;
    a_secret_changes_one_process_at_a_time_while_a_game_goes_on: replicas;
}

const GET_ME: &str = "/noughts.v1.PlayerService/GetMe";
const CREATE_GUEST: &str = "/noughts.v1.PlayerService/CreateGuest";

async fn health_and_reflection_show_only_the_public_services(layout: Layout) {
    let suite = Suite::start(layout);
    let question = MessageRequest::ListServices(String::new());
    let question = ServerReflectionRequest { host: String::new(), message_request: Some(question) };
    let mut reflection = ServerReflectionClient::new(suite.visitor().wire());
    let mut answers =
        reflection.server_reflection_info(futures_util::stream::iter([question])).await.unwrap();
    let answer = answers.get_mut().message().await.unwrap().unwrap().message_response;
    let Some(MessageResponse::ListServicesResponse(list)) = answer else { panic!("{answer:?}") };
    let mut ours: Vec<_> =
        list.service.into_iter().map(|it| it.name).filter(|it| !it.starts_with("grpc.")).collect();
    ours.sort();
    assert_eq!(
        ours,
        [
            "Backend",
            "Info",
            "Matchmaking",
            "Moderation",
            "Notification",
            "Opponent",
            "Player",
            "Result",
            "Room"
        ]
        .map(|it| format!("noughts.v1.{it}Service"))
    );

    for service in ours.into_iter().chain([String::new()]) {
        let health =
            HealthClient::new(suite.visitor().wire()).check(HealthCheckRequest { service }).await;
        assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
    }
}

#[tokio::test]
async fn health_takes_gzip_and_keeps_a_watch_of_an_unknown_service_open() {
    let suite = Suite::start(Layout::OneProcess);
    let mut health =
        HealthClient::new(suite.visitor().wire()).send_compressed(CompressionEncoding::Gzip);
    let unknown = HealthCheckRequest { service: "chess".into() };
    assert_eq!(health.check(unknown.clone()).await.unwrap_err().code(), Code::NotFound);
    let mut request = tonic::Request::new(unknown);
    request.set_timeout(Duration::from_secs(2));
    let (statuses, ending) = drain(health.watch(request).await.unwrap().get_mut()).await;
    assert_eq!(
        Vec::from_iter(statuses.iter().map(|it| it.status())),
        [ServingStatus::ServiceUnknown]
    );
    assert_eq!(ending.unwrap_err().code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn headers_have_the_same_limit_over_http_2_as_over_http_1() {
    let suite = Suite::start(Layout::OneProcess);
    for version in ["--http1.1", "--http2-prior-knowledge"] {
        let mut curl = std::process::Command::new("curl");
        curl.args(["--silent", "--noproxy", "*", version, &format!("{}/healthz", suite.url())]);
        assert_eq!(
            output_of(curl.args(["--header", &format!("cookie: a={}", "b".repeat(50_000))])),
            "ok"
        );
    }
}

#[tokio::test]
async fn near_the_limit_on_open_files_new_connections_are_shed_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut limited = std::process::Command::new(program("prlimit"));
    limited.args([
        "--nofile=300:300",
        env!("CARGO_BIN_EXE_noughts"),
        "--listen=0",
        "--rate-limit=off",
    ]);
    let server = Process::serve(limited.env_clear().current_dir(&folder));
    server.logs("allows only 100 connections").await;
    let (x, o) = tokio::join!(Caller::guest(&server.url), Caller::guest(&server.url));
    let address = server.url.replace("http://", "");
    let mut crowd = Vec::from_iter((0..400).map(|_| TcpStream::connect(&address).unwrap()));
    assert_eq!(crowd[399].read(&mut [0]).unwrap(), 0);
    server.logs("new connections are shed").await;
    let mut table = Table::seat(x, o).await;
    table.play(&FIRST_WINS).await;
    assert_eq!(table.x.rooms(true).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_token_is_read_only_as_a_bearer_token() {
    let suite = Suite::start(Layout::OneProcess);
    let (line, me) = (Line::to(&suite.url()), suite.guest().await);
    let (bare_id, basic) = (format!("Bearer {}", me.id), format!("Basic {}", me.token));
    for bad in ["", "Bearer", &me.token, &bare_id, &basic, "Bearer é"] {
        refused(
            line.with("authorization", bad).send(GET_ME, EMPTY).await,
            ErrorReason::TokenInvalid,
        );
    }
    line.with("authorization", &format!("bearer  {}", me.token)).send(GET_ME, EMPTY).await.unwrap();
}

async fn malformed_and_oversized_requests_are_refused(layout: Layout) {
    let suite = Suite::start(layout);
    let of_size = |bytes: usize| framed(&CreateGuestRequest { name: Some("x".repeat(bytes - 4)) });
    for (body, reason) in [
        (&of_size(65_536)[..], ErrorReason::InvalidName),
        (&of_size(65_537), ErrorReason::RequestTooLarge),
        (&of_size(5_000_000), ErrorReason::RequestTooLarge),
        (b"\0\xff\xff\xff\xff", ErrorReason::RequestTooLarge),
        (b"\0\0\0\0\x09short", ErrorReason::InvalidRequest),
        (b"\x07\0\0\0\0", ErrorReason::InvalidRequest),
        (b"\0\0\0\0\x02\xff\xff", ErrorReason::InvalidRequest),
        (b"\0\0\0\0\x03\x0a\x01\xff", ErrorReason::InvalidRequest),
    ] {
        refused(Line::to(&suite.url()).send(CREATE_GUEST, body).await, reason);
    }
    // No message, two, and one that is compressed unannounced: the Connect conformance suite names these codes.
    for (body, code) in [
        (&b""[..], Code::Unimplemented),
        (&[0; 10], Code::Unimplemented),
        (b"\x01\0\0\0\0", Code::Internal),
    ] {
        assert_eq!(Line::to(&suite.url()).send(CREATE_GUEST, body).await.unwrap_err().code(), code);
    }
    let with_unknown_field = b"\0\0\0\0\x02\x78\x01";
    Line::to(&suite.url()).send(CREATE_GUEST, with_unknown_field).await.unwrap();
}

async fn a_deadline_ends_a_stream(layout: Layout) {
    let suite = Suite::start(layout);
    let Table { x, room, .. } = suite.table().await;
    x.stream(&room, None).await.unwrap();
    let mut request = tonic::Request::new(WatchRoomRequest {
        room_id: room.id,
        after_version: None,
        brief: false,
    });
    request.set_timeout(Duration::from_secs(3));
    let mut stream = x.raw_rooms().watch_room(request).await.unwrap().into_inner();
    assert_eq!(drain(&mut stream).await.1.unwrap_err().code(), Code::DeadlineExceeded);
}

async fn every_portrait_is_served(layout: Layout) {
    let suite = Suite::start(layout);
    let characters =
        suite.visitor().characters().await.unwrap().into_iter().map(|it| (it.name, it.image_url));
    let opponents =
        suite.visitor().opponents().await.unwrap().into_iter().map(|it| (it.name, it.image_url));
    for (name, url) in characters.chain(opponents) {
        let mut socket = TcpStream::connect(suite.url().trim_start_matches("http://")).unwrap();
        write!(socket, "GET {} HTTP/1.0\r\n\r\n", url.strip_prefix(&suite.url()).unwrap()).unwrap();
        let mut page = String::new();
        socket.read_to_string(&mut page).unwrap();
        assert!(
            page.contains("image/svg+xml") && page.contains(&format!("<title>{name}")),
            "{page}"
        );
    }
}

async fn tokens_outlast_a_change_of_secret_while_both_are_listed(layout: Layout) {
    let mut suite = Suite::with_flags(layout, &["--secret", SECRET]);
    let me = suite.guest().await;
    suite.flags[1] = format!("new-{SECRET},{SECRET}");
    suite.restart();
    let renewed = me.bearing(&me.me().await.unwrap().token);
    suite.flags[1] = format!("new-{SECRET}");
    suite.restart();
    refused(me.me().await, ErrorReason::TokenInvalid);
    assert_eq!(renewed.host().await.x.unwrap().player_id, me.id);

    suite.flags.push("--data-dir=elsewhere".into());
    suite.restart();
    refused(renewed.create_invite(SeatChoice::default(), None).await, ErrorReason::TokenInvalid);
}

/// The steps in `docs/security.md`.
async fn a_secret_changes_one_process_at_a_time_while_a_game_goes_on(layout: Layout) {
    let (old, new) = (SECRET, format!("new-{SECRET}"));
    let mut suite = Suite::with_flags(layout, &["--secret", old]);
    let (mut table, absent) = (suite.table().await, suite.guest().await);
    let mut squares = CATS_GAME.chunks(1);
    for secrets in [format!("{old},{new}"), format!("{new},{old}"), new] {
        suite.flags[1] = secrets;
        for replica in [0, 1] {
            for service in suite.services() {
                suite.take(service, replica).unwrap().terminate().await;
                suite.revive(service);
            }
            table.play(squares.next().unwrap()).await;
        }
        for player in [&mut table.x, &mut table.o] {
            *player = player.bearing(&player.me().await.unwrap().token);
        }
    }
    assert_eq!(game(&table.room).moves.len(), 6);
    refused(absent.me().await, ErrorReason::TokenInvalid);
}
