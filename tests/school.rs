//! A whole school behind one address, on default limits.

use std::{fs, net::Ipv4Addr, path::Path};

use futures_util::future::join_all;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::harness::*;

const PUPILS: usize = 300;
/// As a browser opens over HTTP/1.1.
const CONNECTIONS: usize = 6;
const APP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../clients/web/public");

type Connection = BufReader<TcpStream>;

/// Every file of the app, which is more than any one visit loads.
fn paths_under(folder: &Path) -> Vec<String> {
    let paths = |path: &Path| match path.is_dir() {
        true => paths_under(path),
        false => vec![path.to_str().unwrap().replacen(APP, "", 1)],
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| paths(&entry.unwrap().path())).collect()
}

/// Gives the body of a reply that must be a success.
async fn exchange(connection: &mut Connection, request: String) -> Vec<u8> {
    connection.write_all(request.as_bytes()).await.unwrap();
    let mut head = String::new();
    while connection.read_line(&mut head).await.unwrap() > "\r\n".len() {}
    assert!(head.starts_with("HTTP/1.1 200"), "{request}{head}");
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    connection.read_exact(&mut body).await.unwrap();
    body
}

async fn call(connection: &mut Connection, method: &str, headers: &str) -> Value {
    let request = format!(
        "POST /noughts.v1.{method} HTTP/1.1\r\nhost: test\r\ncontent-type: application/json\r\n\
         {headers}content-length: 2\r\n\r\n{{}}"
    );
    serde_json::from_slice(&exchange(connection, request).await).unwrap()
}

/// Loads the app, becomes a guest and invites a friend. Gives what the pupil's browser keeps open.
async fn pupil(suite: &Suite, paths: &[String]) -> impl Sized {
    let loads = paths.chunks(paths.len().div_ceil(CONNECTIONS)).map(async |paths| {
        let mut connection = BufReader::new(connect_from(Ipv4Addr::LOCALHOST, &suite.url()).await);
        for path in paths {
            let request =
                format!("GET {path} HTTP/1.1\r\nhost: test\r\naccept-encoding: gzip\r\n\r\n");
            exchange(&mut connection, request).await;
        }
        connection
    });
    let mut connections = join_all(loads).await;
    let guest = call(&mut connections[0], "PlayerService/CreateGuest", "").await;
    let token = guest["token"].as_str().unwrap();
    for method in [
        "InfoService/GetServerInfo",
        "MatchmakingService/ListCharacters",
        "OpponentService/ListOpponents",
        "PlayerService/GetMe",
        "RoomService/ListRooms",
        "MatchmakingService/CreateInvite",
    ] {
        call(&mut connections[0], method, &format!("authorization: Bearer {token}\r\n")).await;
    }
    (connections, suite.visitor().bearing(token).inbox_stream().await)
}

#[tokio::test]
async fn three_hundred_pupils_load_the_app_and_become_guests_while_a_game_goes_on() {
    let (suite, mut paths) = (Suite::with_limits(&[]), paths_under(Path::new(APP)));
    paths.extend(["/", "/app.js", "/app.css", "/words/en.json"].map(String::from));
    assert!(paths.len() > 30, "{paths:?}");
    let mut table =
        Table::seat(suite.guest().await.impatient(), suite.guest().await.unary().impatient()).await;
    let playing = async {
        loop {
            table.play(&CATS_GAME).await;
            table.rematch().await;
            // A person's pace, which is within a player's own limit.
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    };
    tokio::select! {
        _ = in_time(join_all((0..PUPILS).map(|_| pupil(&suite, &paths)))) => {}
        _ = playing => {}
    }
    assert!(game(&table.room).number > 1);
    assert_eq!(suite.metric_if_any("noughts_refusals_total", &[]), Some(0.0));
}
