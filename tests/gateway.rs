//! The public port: who gets in, and what is refused at the door.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use noughts_proto::METHODS;
use prost::Message;
use tonic::{Code, Status, body::Body, transport::Endpoint};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};
use tower::ServiceExt;

use crate::harness::*;

in_every_layout![
    health_and_reflection_show_only_the_public_services,
    only_the_open_methods_work_without_a_token_and_none_with_a_bad_one,
    a_caller_cannot_bring_an_identity_or_reach_internal_methods,
    malformed_and_oversized_requests_are_refused,
    a_deadline_ends_a_stream,
    every_portrait_is_served,
    tokens_outlast_a_change_of_secret_while_both_are_listed,
];

const GET_ME: &str = "/noughts.v1.PlayerService/GetMe";
const EMPTY: &[u8] = &[0; 5];

fn framed(message: &impl Message) -> Vec<u8> {
    [&[0][..], &(message.encoded_len() as u32).to_be_bytes(), &message.encode_to_vec()].concat()
}

/// Sends any bytes as a gRPC call, and gives its status unless a message comes first.
async fn send(url: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Result<(), Status> {
    let mut request = http::Request::post(path).header("content-type", "application/grpc");
    for &(name, value) in headers {
        request = request.header(name, value.as_bytes());
    }
    let request = request.body(Body::new(Full::new(Bytes::copy_from_slice(body)))).unwrap();
    let channel = Endpoint::from_shared(url.to_owned()).unwrap().connect_lazy();
    let mut response = channel.oneshot(request).await.unwrap();
    match Status::from_header_map(response.headers()) {
        Some(status) => Err(status),
        None => response.frame().await.unwrap().map(|frame| assert!(frame.is_data())),
    }
}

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
        ["Info", "Matchmaking", "Notification", "Opponent", "Player", "Room"]
            .map(|it| format!("noughts.v1.{it}Service"))
    );

    for service in ours.into_iter().chain([String::new()]) {
        let health =
            HealthClient::new(suite.visitor().wire()).check(HealthCheckRequest { service }).await;
        assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
    }
}

async fn only_the_open_methods_work_without_a_token_and_none_with_a_bad_one(layout: Layout) {
    let mut suite = Suite::stopped(layout, &[]);
    suite.has_notifier = true;
    suite.restart();
    let (url, me) = (suite.url(), suite.guest().await);
    let forged = format!("Bearer {}", me.token.replace(&me.id, &suite.guest().await.id));
    let mut open = Vec::new();
    for method in METHODS {
        let answer = send(&url, method.path, &[], EMPTY).await;
        if answer.err().and_then(|status| status.reason()) != Some(ErrorReason::TokenMissing) {
            open.push(method.path.rsplit('/').next().unwrap());
        }
        refused(
            send(&url, method.path, &[("authorization", &forged)], EMPTY).await,
            ErrorReason::TokenInvalid,
        );
    }
    open.sort_unstable();
    assert_eq!(
        open,
        [
            "CreateGuest",
            "GetInvite",
            "GetLeaderboard",
            "GetPushKey",
            "GetRatingChanges",
            "GetRoom",
            "GetServerInfo",
            "ListCharacters",
            "ListGames",
            "ListOpponents",
            "WatchRoom"
        ]
    );

    for bad in [
        "",
        "Bearer",
        &me.token,
        &format!("Bearer {}", me.id),
        &format!("Basic {}", me.token),
        "Bearer é",
    ] {
        refused(
            send(&url, GET_ME, &[("authorization", bad)], EMPTY).await,
            ErrorReason::TokenInvalid,
        );
    }
    send(&url, GET_ME, &[("authorization", &format!("bearer  {}", me.token))], EMPTY)
        .await
        .unwrap();
}

async fn a_caller_cannot_bring_an_identity_or_reach_internal_methods(layout: Layout) {
    let suite = Suite::start(layout);
    let Table { x, room, .. } = suite.table().await;
    let mut request = tonic::Request::new(GetRoomRequest { room_id: room.id });
    request.metadata_mut().insert("noughts-player", x.id.parse().unwrap());
    assert!(
        suite
            .visitor()
            .raw_rooms()
            .get_room(request)
            .await
            .unwrap()
            .into_inner()
            .my_marks
            .is_empty()
    );

    let token = format!("Bearer {}", x.token);
    let headers =
        [("authorization", token.as_str()), ("noughts-player", &x.id), ("noughts-key", SECRET)];
    let internal =
        send(&suite.url(), "/noughts.internal.v1.SeatingService/CreateRoom", &headers, EMPTY).await;
    assert_eq!(internal.unwrap_err().code(), Code::Unimplemented);
    if layout != Layout::OneProcess {
        for (service, path) in [
            ("rooms", "/noughts.v1.RoomService/ListRooms"),
            ("matchmaking", GET_ME),
            ("opponent", "/noughts.v1.OpponentService/ListOpponents"),
        ] {
            let url = suite.url_of(service);
            assert_eq!(
                send(&url, path, &headers, EMPTY).await.unwrap_err().code(),
                Code::Unauthenticated
            );
            send(&url, "/grpc.health.v1.Health/Check", &[], EMPTY).await.unwrap();
        }
    }
}

async fn malformed_and_oversized_requests_are_refused(layout: Layout) {
    let suite = Suite::start(layout);
    let of_size = |bytes: usize| framed(&CreateGuestRequest { name: Some("x".repeat(bytes - 4)) });
    for (body, reason) in [
        (&of_size(65_536)[..], ErrorReason::InvalidName),
        (&of_size(65_537), ErrorReason::RequestTooLarge),
        (&of_size(5_000_000), ErrorReason::RequestTooLarge),
        (b"\0\xff\xff\xff\xff", ErrorReason::RequestTooLarge),
        (b"", ErrorReason::InvalidRequest),
        (b"\0\0\0\0\x09short", ErrorReason::InvalidRequest),
        (b"\0\0\0\0\0\0\0\0\0\0", ErrorReason::InvalidRequest),
        (b"\x07\0\0\0\0", ErrorReason::InvalidRequest),
        (b"\0\0\0\0\x02\xff\xff", ErrorReason::InvalidRequest),
        (b"\0\0\0\0\x03\x0a\x01\xff", ErrorReason::InvalidRequest),
    ] {
        refused(
            send(&suite.url(), "/noughts.v1.PlayerService/CreateGuest", &[], body).await,
            reason,
        );
    }
    let with_unknown_field = b"\0\0\0\0\x02\x78\x01";
    send(&suite.url(), "/noughts.v1.PlayerService/CreateGuest", &[], with_unknown_field)
        .await
        .unwrap();
}

async fn a_deadline_ends_a_stream(layout: Layout) {
    let suite = Suite::start(layout);
    let Table { x, room, .. } = suite.table().await;
    x.stream(&room, None).await.unwrap();
    let mut request =
        tonic::Request::new(WatchRoomRequest { room_id: room.id, after_version: None });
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

    suite.flags.push(match layout {
        Layout::Replicas => format!("--database-url={}", fresh_database()),
        _ => "--data-dir=elsewhere".into(),
    });
    suite.restart();
    refused(renewed.create_invite(SeatChoice::default(), None).await, ErrorReason::TokenInvalid);
}
