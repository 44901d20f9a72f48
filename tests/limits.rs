//! The limits in `docs/security.md`: whom they stop, and whom they never touch.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, future::join_all, stream};
use noughts_proto::retry_delay;
use sqlx::Connection;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tonic::Status;

use crate::harness::{ErrorReason::*, *};

const CREATE_GUEST: &str = "/noughts.v1.PlayerService/CreateGuest";
const REDEEM: &str = "/noughts.v1.PlayerService/RedeemDeviceCode";
const GET_ROOM: &str = "/noughts.v1.RoomService/GetRoom";
const WATCH_ROOM: &str = "/noughts.v1.RoomService/WatchRoom";
const WATCH_INBOX: &str = "/noughts.v1.RoomService/WatchInbox";
const HEALTHZ: &str = "GET /healthz HTTP/1.1\r\nhost: test\r\n\r\n";
const NETWORK_IS_FULL: &str =
    "There are too many requests from your network. Try again in 5 seconds.";
/// The tests come from here, and then say whom they stand for.
const AS_A_PROXY: &str = "--trusted-proxies=127.0.0.1";

fn from(address: &str, suite: &Suite) -> Line {
    Line::to(&suite.url()).with("x-forwarded-for", address)
}

#[track_caller]
fn says_when(status: &Status, reason: ErrorReason, words: &str) {
    assert!(status.reason() == Some(reason) && status.message().contains(words), "{status:?}");
    assert!(
        retry_delay(status).is_some_and(|wait| !wait.is_zero() && wait <= Duration::from_mins(1)),
        "{status:?}"
    );
    assert!(status.message().contains("Try again in"), "{status:?}");
}

/// Calls on the lines in turn until one is limited, which must be after the burst and no later than its refill allows.
async fn exhaust(lines: &[Line], path: &str, (burst, per_second): (u32, f64)) -> Status {
    const AT_ONCE: u32 = 8;
    let (start, mut passed) = (Instant::now(), 0);
    let mut answers = stream::iter(lines.iter().cycle())
        .map(|line| line.send(path, EMPTY))
        .buffered(AT_ONCE as usize);
    loop {
        match answers.next().await.unwrap() {
            Err(status) if status.reason() == Some(RateLimited) => {
                assert!(passed + AT_ONCE >= burst, "{path}: only {passed}");
                return status;
            }
            _ => passed += 1,
        }
        let allowed = f64::from(burst + AT_ONCE) + per_second * start.elapsed().as_secs_f64();
        assert!(f64::from(passed) <= allowed, "{path}: {passed}");
    }
}

#[tokio::test]
async fn each_rate_stops_a_player_and_an_address_and_nobody_else() {
    let suite = Suite::with_limits(&[AS_A_PROXY]);
    let rates = [
        ("InfoService/GetServerInfo", "requests", Some((1000, 100.0)), None),
        ("PlayerService/CreateGuest", "new players", None, Some((1000, 1.0))),
        ("PlayerService/RedeemDeviceCode", "device codes", None, Some((500, 0.2))),
        ("MatchmakingService/StartComputerGame", "new rooms", Some((100, 2.0)), Some((1000, 10.0))),
        ("PlayerService/UpdateMe", "player changes", Some((20, 1.0)), Some((1000, 10.0))),
        ("RoomService/ListRooms", "costly requests", Some((100, 10.0)), Some((1500, 50.0))),
        ("OpponentService/Analyze", "requests for analysis", Some((100, 20.0)), Some((1000, 50.0))),
        ("PlayerService/ExportMyData", "exports", Some((5, 1.0 / 60.0)), Some((400, 0.2))),
    ];
    let crowd = join_all((0..150).map(|_| suite.guest())).await;
    for (index, (method, words, for_a_player, for_an_address)) in rates.into_iter().enumerate() {
        let path = format!("/noughts.v1.{method}");
        let is_let_in = async |line: Line| {
            line.send(&path, EMPTY).await.err().is_none_or(|it| it.reason() != Some(RateLimited))
        };
        let [home, away, school] =
            [1, 2, 3].map(|host| from(&format!("192.0.{index}.{host}"), &suite));
        if let Some(allowance) = for_a_player {
            let token = suite.guest().await.token;
            let status =
                in_time(exhaust(&[home.bearing(&token), away.bearing(&token)], &path, allowance))
                    .await;
            says_when(&status, RateLimited, &format!("{words} from you."));
            assert!(is_let_in(home.bearing(&crowd[0].token)).await, "{method}");
        }
        if let Some(allowance) = for_an_address {
            let lines = Vec::from_iter(crowd.iter().map(|it| school.bearing(&it.token)));
            says_when(
                &in_time(exhaust(&lines, &path, allowance)).await,
                RateLimited,
                &format!("{words} from your network."),
            );
            assert!(is_let_in(away.bearing(&suite.guest().await.token)).await, "{method}");
        }
        assert!(
            suite.metric("noughts_refusals_total", &[&words.replace(' ', "_")]) > 0.0,
            "{method}"
        );
    }
}

#[tokio::test]
async fn an_address_is_what_trusted_proxies_say_and_some_have_no_limit() {
    let suite = Suite::with_limits(&[AS_A_PROXY, "--unlimited-addresses=198.51.100.0/24"]);
    let one_network = ["2001:db8::1", "198.51.100.1, 2001:db8::ffff:2"].map(|it| from(it, &suite));
    exhaust(&one_network, REDEEM, (500, 0.2)).await;
    refused(from("2001:db8:0:1::1", &suite).send(REDEEM, EMPTY).await, CodeNotFound);
    let bot = from("198.51.100.1", &suite);
    for _ in 0..600 {
        refused(bot.send(REDEEM, EMPTY).await, CodeNotFound);
    }
    let as_a_player = [bot.bearing(&suite.guest().await.token)];
    says_when(
        &exhaust(&as_a_player, "/noughts.v1.PlayerService/UpdateMe", (20, 1.0)).await,
        RateLimited,
        "from you.",
    );

    let with_no_proxy = Suite::with_limits(&[]);
    let liars =
        Vec::from_iter((1..=20).map(|host| from(&format!("192.0.2.{host}"), &with_no_proxy)));
    exhaust(&liars, REDEEM, (500, 0.2)).await;
}

#[tokio::test]
async fn streams_are_counted_for_a_player_and_an_address_until_they_end() {
    let suite = Suite::with_limits(&[AS_A_PROXY]);
    let (school, mut open) = (from("192.0.2.1", &suite), Vec::new());
    let watches = async |line: &Line| {
        let guest = suite.guest().await;
        let request =
            WatchRoomRequest { room_id: guest.host().await.id, after_version: None, brief: false };
        let (line, request) = (line.bearing(&guest.token), framed(&request));
        async move |path| {
            in_time(line.send(path, if path == WATCH_ROOM { &request } else { EMPTY })).await
        }
    };
    for (path, count, words) in [
        (WATCH_ROOM, 600, "from you."),
        (WATCH_ROOM, 600, "from you."),
        (WATCH_ROOM, 600, "from you."),
        (WATCH_INBOX, 20, "from you."),
        // The last 8 are from the player's reserve.
        (WATCH_ROOM, 188, "from your network."),
    ] {
        let call = watches(&school).await;
        for _ in 0..count {
            open.push(call(path).await.unwrap());
        }
        says_when(&call(path).await.unwrap_err(), TooManyStreams, words);
    }
    let call = watches(&school).await;
    call("/noughts.v1.PlayerService/GetMe").await.unwrap();
    open.pop();
    eventually(async || call(WATCH_ROOM).await.ok()).await;
}

/// The first bytes of the answer; none if the server hangs up instead.
async fn ask(socket: &mut TcpStream, request: &str) -> String {
    let _ = socket.write_all(request.as_bytes()).await;
    let mut answer = [0; 4096];
    let length = in_time(socket.read(&mut answer)).await.unwrap_or(0);
    String::from_utf8_lossy(&answer[..length]).into()
}

#[tokio::test]
async fn an_address_has_4000_connections_and_the_next_is_told_why_not() {
    let (suite, source) = (Suite::with_limits(&[]), own_address());
    let mut open = Vec::new();
    // Many at a time, or on a busy machine the first would be closed as idle before the last is open.
    for _ in 0..40 {
        let connect = async |_| {
            let mut socket = connect_from(source, &suite.url()).await;
            assert!(ask(&mut socket, HEALTHZ).await.starts_with("HTTP/1.1 200"));
            socket
        };
        open.extend(futures_util::future::join_all((0..100).map(connect)).await);
    }
    let answer = ask(&mut connect_from(source, &suite.url()).await, HEALTHZ).await;
    assert!(answer.starts_with("HTTP/1.1 429") && answer.contains("retry-after: 5"), "{answer}");
    assert!(answer.contains("access-control-allow-origin: *"), "{answer}");
    // A preflight is answered, so that a page can read the refusal that follows, but keeps no connection.
    let (mut prying, preflight) =
        (connect_from(source, &suite.url()).await, HEALTHZ.replace("GET", "OPTIONS"));
    assert!(ask(&mut prying, &preflight).await.starts_with("HTTP/1.1 200"));
    eventually(async || ask(&mut prying, &preflight).await.is_empty().then_some(())).await;
    assert!(
        ask(&mut connect_from(own_address(), &suite.url()).await, HEALTHZ)
            .await
            .starts_with("HTTP/1.1 200")
    );
    open.pop();
    eventually(async || {
        ask(&mut connect_from(source, &suite.url()).await, HEALTHZ)
            .await
            .starts_with("HTTP/1.1 200")
            .then_some(())
    })
    .await;
}

#[tokio::test]
async fn pages_have_a_limit_of_their_own() {
    let suite = Suite::with_limits(&[]);
    let (mut reader, mut writer) = connect_from(own_address(), &suite.url()).await.into_split();
    // Without waiting for answers, so as to outrun the refill on any machine.
    let asking = tokio::spawn(async move {
        while writer.write_all(HEALTHZ.repeat(100).as_bytes()).await.is_ok() {}
    });
    let mut answers = Vec::new();
    while !String::from_utf8_lossy(&answers[answers.len().saturating_sub(4096)..])
        .contains("HTTP/1.1 429")
    {
        assert_ne!(in_time(reader.read_buf(&mut answers)).await.unwrap(), 0);
    }
    asking.abort();
    assert!(String::from_utf8_lossy(&answers).matches("HTTP/1.1 200").count() >= 60_000);
}

#[tokio::test]
async fn a_game_goes_on_while_a_neighbour_holds_all_of_the_addresss_requests() {
    let suite = Suite::with_limits(&[]);
    let (mut table, visitor) = (suite.table().await, Line::to(&suite.url()));
    (table.x, table.o) = (table.x.impatient(), table.o.impatient());
    // Requests whose bodies never come, for the 10 seconds that those are waited for.
    let head = format!(
        "POST {GET_ROOM} HTTP/1.1\r\nhost: test\r\ncontent-type: application/json\r\ncontent-length: 9\r\n\r\n"
    );
    let mut held = Vec::new();
    while visitor.send(GET_ROOM, EMPTY).await.unwrap_err().message() != NETWORK_IS_FULL {
        for _ in 0..200 {
            held.push(connect_from([127, 0, 0, 1].into(), &suite.url()).await);
            held.last_mut().unwrap().write_all(head.as_bytes()).await.unwrap();
        }
    }
    table.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn silent_and_slow_connections_are_closed_and_a_quiet_watcher_is_not() {
    let suite = Suite::with_limits(&[]);
    let mut table = suite.table().await;
    let mut watching = table.o.stream(&table.room, None).await.unwrap();
    let half_a_body = format!(
        "POST {CREATE_GUEST} HTTP/1.1\r\nhost: test\r\ncontent-type: application/json\r\ncontent-length: 9\r\n\r\n{{"
    );
    let beginnings = [
        ("", ""),
        ("GET /healthz HTTP/1.1\r\nhost:", ""),
        ("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0", ""),
        (&half_a_body, "within 10 seconds"),
    ];
    let waits = beginnings.map(async |(beginning, said)| {
        let (mut socket, mut answer) =
            (connect_from(own_address(), &suite.url()).await, Vec::new());
        socket.write_all(beginning.as_bytes()).await.unwrap();
        let _ = socket.read_to_end(&mut answer).await;
        assert!(String::from_utf8_lossy(&answer).contains(said), "{beginning}");
    });
    in_time(join_all(waits)).await;
    table.play(&[4]).await;
    room_until(&mut watching, |room| room.version == table.room.version).await;
}

#[tokio::test]
async fn under_overload_new_work_is_shed_and_a_running_game_goes_on() {
    let suite = Suite::with_limits(&["--unlimited-addresses=127.0.0.1"]);
    let mut table = suite.table().await;
    let mut stuck = suite.sqlite("matchmaking").await;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut stuck).await.unwrap();

    let line = Line::to(&suite.url());
    let mut crowd = stream::repeat_with(|| line.send(CREATE_GUEST, EMPTY)).buffer_unordered(600);
    let shed = in_time(async {
        loop {
            match crowd.next().await.unwrap() {
                Err(status) if retry_delay(&status).is_some() => break status,
                _ => {}
            }
        }
    });
    says_when(&shed.await, ServiceUnavailable, "too busy");
    table.play(&FIRST_WINS).await;
    table.rematch().await;
    stuck.close().await.unwrap();
    drop(crowd);
    suite.guest().await.host().await;
}

#[tokio::test]
async fn a_classroom_with_spectators_and_a_brisk_bot_meet_no_limit() {
    let suite = Suite::with_limits(&[]);
    let lesson = async |_| {
        let mut table = suite.table().await;
        let mut streams = Vec::new();
        for pupil in [&table.x, &table.o] {
            refused(pupil.room("mistyped").await, RoomNotFound);
            refused(pupil.redeem_device_code("mistyped").await, CodeNotFound);
            pupil
                .redeem_device_code(&pupil.create_device_code().await.unwrap().code)
                .await
                .unwrap();
            streams
                .push((pupil.inbox_stream().await, pupil.stream(&table.room, None).await.unwrap()));
            for opponent in ["easy", "medium", "hard"] {
                pupil.start_computer_game(opponent, SeatChoice::default(), None).await.unwrap();
                pupil
                    .analyze(Position {
                        rules: None,
                        board: ".........".into(),
                        turn: Mark::X.into(),
                        recent_moves: vec![],
                    })
                    .await
                    .unwrap();
                pupil.rooms(false).await.unwrap();
            }
            pupil.export().await.unwrap();
        }
        for _ in 0..3 {
            table.play(&CATS_GAME).await;
            table.rematch().await;
        }
        (table, streams)
    };
    let pairs = in_time(join_all((0..20).map(lesson))).await;
    let watch = async |_| suite.guest().await.stream(&pairs[0].0.room, None).await.unwrap();
    let _spectators = join_all((0..50).map(watch)).await;
    let mut bots = suite.table().await;
    for _ in 0..50 {
        bots.play(&CATS_GAME).await;
        bots.rematch().await;
    }
    // The client crate would have waited out a refusal in silence.
    assert_eq!(suite.metric_if_any("noughts_refusals_total", &[]), Some(0.0));
    suite.assert_that_the_manual_has_every_metric();
}

#[tokio::test]
async fn the_client_crate_waits_out_a_refusal() {
    let suite = Suite::with_limits(&[]);
    let me = suite.guest().await;
    let hasty = me.with_patience(Duration::ZERO);
    let error = in_time(async {
        loop {
            if let Err(error) = hasty.create_invite(SeatChoice::default(), None).await {
                break error;
            }
        }
    });
    let error = error.await;
    assert!(
        matches!(error, noughts_client::Error::Limited { retry_after, .. } if !retry_after.is_zero()),
        "{error:?}"
    );
    me.host().await;
}

#[tokio::test]
async fn a_revoked_token_uses_up_none_of_its_players_limits() {
    let suite = Suite::with_limits(&[]);
    let thief = suite.guest().await.impatient();
    let player = thief.bearing(&thief.sign_out_everywhere().await.unwrap());
    until_refused(ErrorReason::TokenInvalid, async || thief.me().await).await;
    for _ in 0..40 {
        refused(thief.delete_me().await, ErrorReason::TokenInvalid);
    }
    player.rename("Ana").await.unwrap();
}
