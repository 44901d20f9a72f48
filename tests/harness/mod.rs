//! Starts servers, and calls them.

mod caller;
mod collector;
mod hosts;
mod line;
mod metrics;
mod nats;
mod process;
mod proxy;
mod receiver;
mod sockets;
mod suite;
mod terminal;

use std::{
    fmt::Debug,
    io::{self, Write},
    net::TcpStream,
    time::{Duration, SystemTime},
};

pub(crate) use caller::{Caller, Table};
pub(crate) use collector::{Collector, Span};
pub(crate) use hosts::Hosts;
pub(crate) use line::{EMPTY, Line, framed};
pub(crate) use nats::Nats;
pub(crate) use noughts_client::{Member, NewMatch, ResultFilter, SeatChoice};
use noughts_client::{Update, Watch};
pub(crate) use noughts_proto::v1::*;
pub(crate) use noughts_test_servers::{
    Cluster, Replicated, fresh_database, output_of, own_address, program, psql,
};
pub(crate) use process::{Process, complaint, noughts};
pub(crate) use proxy::Proxy;
pub(crate) use receiver::{Gist, Receiver, WEBHOOK_SECRET};
pub(crate) use sockets::connect_from;
pub(crate) use suite::{API_KEY, KEY_FLAGS, Layout, MODERATOR_KEY, SECRET, Suite};
pub(crate) use terminal::Terminal;
use tonic::{Status, Streaming};

pub(crate) const FIRST_WINS: [i32; 5] = [0, 3, 1, 4, 2];
pub(crate) const CATS_GAME: [i32; 9] = [0, 1, 2, 4, 3, 5, 7, 6, 8];

/// Only so that a test that would wait for ever fails instead. No test asserts a speed.
const HUNG: Duration = Duration::from_secs(300);

pub(crate) async fn in_time<T>(work: impl Future<Output = T>) -> T {
    // Pinned here, so that its servers outlive the panic and show their logs.
    let work = std::pin::pin!(work);
    tokio::time::timeout(HUNG, work).await.expect("the test hung")
}

/// Asks again and again until there is an answer.
pub(crate) async fn eventually<T>(mut answer: impl AsyncFnMut() -> Option<T>) -> T {
    in_time(async {
        loop {
            if let Some(answer) = answer().await {
                return answer;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    })
    .await
}

pub(crate) trait Failure: Debug {
    fn reason(&self) -> Option<ErrorReason>;
}

impl Failure for Status {
    fn reason(&self) -> Option<ErrorReason> {
        ErrorReason::of(self)
            .filter(|reason| reason.code() == self.code() && self.message().ends_with('.'))
    }
}

impl Failure for noughts_client::Error {
    fn reason(&self) -> Option<ErrorReason> {
        match self {
            Self::Unavailable(_) => Some(ErrorReason::ServiceUnavailable),
            _ => self.reason(),
        }
    }
}

#[track_caller]
pub(crate) fn refused(answer: Result<impl Debug, impl Failure>, reason: ErrorReason) {
    let failure = answer.unwrap_err();
    assert_eq!(failure.reason(), Some(reason), "{failure:?}");
}

/// Calls until the call is refused for this reason.
pub(crate) async fn until_refused<T>(
    reason: ErrorReason,
    call: impl AsyncFn() -> Result<T, noughts_client::Error>,
) {
    eventually(async || call().await.err().filter(|error| error.reason() == Some(reason))).await;
}

pub(crate) fn game(room: &Room) -> &Game {
    room.game.as_ref().unwrap()
}

pub(crate) fn ending(room: &Room) -> (Mark, EndReason) {
    let result = game(room).result.as_ref().unwrap();
    (result.winner(), result.reason())
}

/// The classic game with a clock, in seconds.
pub(crate) fn timed(initial: f64, increment: f64) -> Option<Rules> {
    let seconds = |count: f64| format!("{count}s").parse().ok();
    let clock = Clock { initial: seconds(initial), increment: seconds(increment) };
    Some(Rules { clock: Some(clock), ..Rules::default() })
}

/// X's and O's.
pub(crate) fn time_left(room: &Room) -> [Duration; 2] {
    let clocks = game(room).clocks.unwrap();
    [clocks.x_remaining, clocks.o_remaining].map(|left| left.unwrap().try_into().unwrap())
}

pub(crate) fn system_time(time: Option<noughts_client::v1::Timestamp>) -> SystemTime {
    time.unwrap().try_into().unwrap()
}

/// X's id and O's.
pub(crate) fn players(room: &Room) -> [&str; 2] {
    [&room.x, &room.o].map(|seat| seat.as_ref().unwrap().player_id.as_str())
}

/// X's name and O's.
pub(crate) fn names(room: &Room) -> [&str; 2] {
    [&room.x, &room.o].map(|seat| seat.as_ref().map_or("", |seat| &seat.name))
}

pub(crate) fn versions(events: &[RoomEvent]) -> Vec<i64> {
    events.iter().map(|event| event.version).collect()
}

/// The next message that is wanted.
pub(crate) async fn until<T>(stream: &mut Streaming<T>, wanted: impl Fn(&T) -> bool) -> T {
    loop {
        let message = stream.message().await.unwrap().expect("the stream ended");
        if wanted(&message) {
            return message;
        }
    }
}

pub(crate) async fn room_until(
    stream: &mut Streaming<WatchRoomResponse>,
    wanted: impl Fn(&Room) -> bool,
) -> Room {
    until(stream, |news| news.room.as_ref().is_some_and(&wanted)).await.room.unwrap()
}

/// The room that a search ends with.
pub(crate) async fn room_found(search: &mut Streaming<FindMatchResponse>) -> Room {
    loop {
        if let Some(find_match_response::Progress::Room(room)) =
            until(search, |_| true).await.progress
        {
            return room;
        }
    }
}

pub(crate) async fn presence(
    stream: &mut Streaming<WatchRoomResponse>,
    spectators: i32,
    x_online: bool,
    o_online: bool,
) {
    until(stream, |news| {
        news.presence.is_some_and(|it| {
            (it.spectators, it.x_online, it.o_online) == (spectators, x_online, o_online)
        })
    })
    .await;
}

/// The next message of the client crate's stream, after any outage.
pub(crate) async fn next_news<T>(watch: &mut Watch<T>) -> T {
    loop {
        if let Update::News(news) = watch.next().await.unwrap().expect("the stream ended") {
            return news;
        }
    }
}

/// The rest of a stream, and how it ended.
pub(crate) async fn drain<T>(stream: &mut Streaming<T>) -> (Vec<T>, Result<(), Status>) {
    let mut messages = Vec::new();
    loop {
        match stream.message().await {
            Ok(Some(message)) => messages.push(message),
            ended => return (messages, ended.map(drop)),
        }
    }
}

/// The status line and everything after it. Tests poll with this, which is too often to start `curl`.
pub(crate) fn http_get(url: &str) -> String {
    let url: http::Uri = url.parse().unwrap();
    let (host, path) = (url.authority().unwrap(), url.path());
    let mut socket = TcpStream::connect(host.as_str()).unwrap();
    let request = format!("GET {path} HTTP/1.1\r\nhost: {host}\r\nconnection: close\r\n\r\n");
    socket.write_all(request.as_bytes()).unwrap();
    io::read_to_string(socket).unwrap().trim_end().into()
}
