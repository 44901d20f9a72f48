//! SIGTERM, and `--drain`.

use std::{io::Write, net::TcpStream};

use rustix::process::Signal;
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};

use crate::harness::*;

in_layouts! {
    a_draining_process_is_not_ready_but_serves_until_a_second_signal: one_process, four_processes;
}

async fn a_draining_process_is_not_ready_but_serves_until_a_second_signal(layout: Layout) {
    let mut suite = Suite::with_flags(layout, &["--drain=1h"]);
    let mut table = suite.table().await;
    let mut stream = table.o.stream(&table.room, None).await.unwrap();
    let health = HealthClient::new(table.x.wire()).watch(HealthCheckRequest::default()).await;
    let services = if layout.is_one_process() { &["gateway"][..] } else { &["gateway", "rooms"] };
    for &service in services {
        suite.process(service).signal(Signal::TERM);
        suite.process(service).logs("draining for").await;
        assert!(http_get(&format!("{}/readyz", suite.url_of(service))).starts_with("HTTP/1.1 503"));
        assert!(
            http_get(&format!("{}/healthz", suite.url_of(service))).starts_with("HTTP/1.1 200")
        );
    }
    until(&mut health.unwrap().into_inner(), |it| it.status() == ServingStatus::NotServing).await;
    table.play(&FIRST_WINS).await;
    room_until(&mut stream, |room| room.version == table.room.version).await;
    suite.guest().await.host().await;
    suite.stop("gateway").await;
    refused(drain(&mut stream).await.1, ErrorReason::ServiceUnavailable);
}

#[tokio::test]
async fn it_exits_after_the_drain_whatever_a_client_or_the_database_holds_up() {
    let mut suite = Suite::with_flags(Layout::OneProcess, &["--drain=100ms"]);
    let Table { x, room, .. } = suite.table().await;
    let mut half_a_request = TcpStream::connect(suite.url().replace("http://", "")).unwrap();
    write!(half_a_request, "POST /noughts.v1.RoomService/GetRoom HTTP/1.1\r\n").unwrap();
    let mut lock = suite.sqlite("rooms").await;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut lock).await.unwrap();
    tokio::spawn(async move { x.make_move(&room, 0).await });
    suite.stop("gateway").await;
}
