//! `Play` over `/ws` in JSON, as a game engine would use it. The gateway's own tests have its timers.

use futures_util::{SinkExt, StreamExt, future::join_all};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{self, ClientRequestBuilder, Message},
};

use crate::harness::*;

in_layouts! {
    strangers_meet_and_play_on_their_sockets_and_are_told_of_a_shutdown: one_process, four_processes;
    brief_news_stays_small_and_gives_the_client_crate_the_stored_room: one_process, replicas;
    a_long_poll_gives_the_next_move_and_ends_at_shutdown: four_processes;
}

struct Socket {
    frames: WebSocketStream<MaybeTlsStream<TcpStream>>,
    unclaimed: Vec<Value>,
}

fn request(suite: &Suite) -> ClientRequestBuilder {
    ClientRequestBuilder::new(format!("{}/ws", suite.url().replace("http", "ws")).parse().unwrap())
}

impl Socket {
    async fn open(request: ClientRequestBuilder) -> Result<Self, http::Response<Option<Vec<u8>>>> {
        match connect_async(request).await {
            Ok((frames, _)) => Ok(Self { frames, unclaimed: Vec::new() }),
            Err(tungstenite::Error::Http(refusal)) => Err(*refusal),
            Err(error) => panic!("{error}"),
        }
    }

    async fn of(suite: &Suite, player: &Caller) -> Self {
        let mut socket = Self::open(request(suite)).await.unwrap();
        socket.send(json!({ "id": -1, "authenticate": { "token": player.token } })).await;
        socket
    }

    async fn send(&mut self, command: Value) {
        self.frames.send(Message::text(command.to_string())).await.unwrap();
    }

    /// The next answer to a command, or with 0 the next that is for none and is no heartbeat.
    async fn answer(&mut self, id: i64) -> Value {
        let wanted = if id == 0 { Value::Null } else { id.to_string().into() };
        in_time(async {
            loop {
                let is_wanted = |it: &Value| it["id"] == wanted && *it != json!({});
                if let Some(index) = self.unclaimed.iter().position(is_wanted) {
                    return self.unclaimed.remove(index);
                }
                if let Message::Text(text) = self.frames.next().await.unwrap().unwrap() {
                    self.unclaimed.push(serde_json::from_str(&text).unwrap());
                }
            }
        })
        .await
    }

    async fn news(&mut self, id: i64, kind: &str, field: &str) -> Value {
        loop {
            let answer = self.answer(id).await;
            assert!(answer["end"].is_null(), "{answer}");
            if !answer[kind][field].is_null() {
                return answer[kind].clone();
            }
        }
    }

    async fn ask(&mut self, command: Value) -> Value {
        let id = command["id"].as_i64().unwrap();
        self.send(command).await;
        self.answer(id).await
    }
}

fn make_move(id: i64, room_id: &str, square: i32) -> Value {
    json!({ "id": id, "brief": true, "makeMove": { "roomId": room_id, "move": { "square": square } } })
}

async fn strangers_meet_and_play_on_their_sockets_and_are_told_of_a_shutdown(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut sockets = Vec::new();
    for _ in 0..2 {
        let mut socket = Socket::of(&suite, &suite.guest().await).await;
        socket.send(json!({ "id": 1, "findMatch": {} })).await;
        assert_eq!(socket.answer(-1).await["end"], json!({}));
        sockets.push(socket);
    }
    let (mut id, mut seated) = (String::new(), Vec::new());
    for mut socket in sockets {
        id = socket.news(1, "findMatch", "room").await["room"]["id"].as_str().unwrap().into();
        assert_eq!(socket.answer(1).await["end"], json!({}));
        socket.send(json!({ "id": 2, "watchRoom": { "roomId": id, "brief": true } })).await;
        let first = socket.news(2, "watchRoom", "room").await;
        seated.push((first["myMarks"] == json!(["MARK_O"]), socket));
    }
    seated.sort_by_key(|&(is_o, _)| is_o);
    let [(_, x), (_, o)] = &mut seated[..] else { unreachable!() };

    let reply = x.ask(make_move(3, &id, 0)).await;
    let stored = suite.visitor().room(&id).await.unwrap().room.unwrap();
    assert_eq!(
        reply["makeMove"],
        json!({ "room": { "id": id, "version": stored.version.to_string() } })
    );
    let news = o.news(2, "watchRoom", "change").await;
    assert_eq!(news["change"]["squares"], json!([{ "square": 0, "symbol": "X" }]));
    assert_eq!((&news["room"], &news["change"]["turn"]), (&Value::Null, &json!("MARK_O")));
    let refusal = o.ask(make_move(3, &id, 0)).await;
    assert_eq!(refusal["end"]["reason"], "ERROR_REASON_SQUARE_TAKEN");

    suite.stop("gateway").await;
    assert_eq!(x.answer(0).await["end"]["reason"], "ERROR_REASON_SERVICE_UNAVAILABLE");
    let Some(Ok(Message::Close(Some(close)))) = x.frames.next().await else { panic!("not closed") };
    assert_eq!(u16::from(close.code), 1001);
}

#[tokio::test]
async fn each_command_is_made_for_the_latest_token_and_a_mistake_fails_only_itself() {
    let suite = Suite::start(Layout::OneProcess);
    let Table { x, o, room } = suite.table().await;
    let mut socket =
        Socket::open(request(&suite).with_header("accept-language", "es")).await.unwrap();
    let in_spanish = socket.ask(make_move(1, &room.id, 4)).await["end"].clone();
    assert_eq!(in_spanish["reason"], "ERROR_REASON_TOKEN_MISSING");
    assert_eq!(
        socket.ask(json!({ "id": 1, "getRoom": { "roomId": room.url } })).await["getRoom"]["room"]
            ["id"],
        room.id
    );

    socket.send(json!({ "id": 2, "authenticate": { "token": x.token } })).await;
    for (token, reason) in
        [("1.forged", "TOKEN_INVALID"), (&o.token, "NOT_YOUR_TURN"), ("", "TOKEN_MISSING")]
    {
        socket.send(json!({ "id": 2, "authenticate": { "token": token, "language": "en" } })).await;
        let end = &socket.ask(make_move(3, &room.id, 4)).await["end"];
        assert_eq!(end["reason"], format!("ERROR_REASON_{reason}"));
        assert_ne!(end["message"], in_spanish["message"]);
    }

    socket.send(json!({ "id": 2, "authenticate": { "token": x.token } })).await;
    socket.send(json!({ "id": 2, "authenticate": { "token": o.token, "lang": "es" } })).await;
    let after_a_mistake = socket.ask(make_move(3, &room.id, 4)).await;
    assert_eq!(after_a_mistake["end"]["reason"], "ERROR_REASON_INVALID_REQUEST");

    let misspelt = socket.ask(json!({ "id": 4, "makeMove": { "room": room.id } })).await;
    assert!(misspelt["end"]["message"].as_str().unwrap().contains("makeMove.roomId"), "{misspelt}");
    for garbage in ["{", "[1]", &"[".repeat(60_000)] {
        socket.frames.send(Message::text(garbage)).await.unwrap();
        assert_eq!(socket.answer(0).await["end"]["reason"], "ERROR_REASON_INVALID_REQUEST");
    }
    // As Godot writes it: in a binary frame, with every number a float.
    let by_godot = format!(
        r#"{{"id":5.0,"token":"{}","makeMove":{{"roomId":"{}","move":{{"square":4.0}}}}}}"#,
        x.token, room.id
    );
    socket.frames.send(Message::binary(by_godot)).await.unwrap();
    assert_eq!(socket.answer(5).await["makeMove"]["room"]["game"]["board"], "....X....");
}

#[tokio::test]
async fn a_handshake_gets_a_subprotocol_that_it_offered_or_is_told_what_is_wrong() {
    let suite = Suite::start(Layout::OneProcess);
    let offering = |name| request(&suite).with_sub_protocol("chat").with_sub_protocol(name);
    for name in ["noughts.v1.json", "noughts.v1.proto"] {
        let (_, response) = connect_async(offering(name)).await.unwrap();
        assert_eq!(response.headers()["sec-websocket-protocol"], name);
    }
    assert_eq!(Socket::open(offering("noughts.v2.json")).await.err().unwrap().status(), 400);
    assert!(http_get(&format!("{}/ws", suite.url())).contains("Upgrade header"));
}

#[tokio::test]
async fn sockets_and_their_commands_count_against_the_same_limits_as_calls() {
    let suite = Suite::with_limits(&[]);
    let (me, mut limited) = (suite.guest().await, 0);
    let room = me.host().await;
    let mut socket = Socket::of(&suite, &me).await;
    for _ in 0..100 {
        socket.send(json!({ "id": 1, "listRooms": {} })).await;
        socket.send(json!({ "id": 1, "listRooms": {} })).await;
        for _ in 0..2 {
            let end = &socket.answer(1).await["end"];
            limited += usize::from(
                end["reason"] == "ERROR_REASON_RATE_LIMITED" && end["retryDelay"].is_string(),
            );
        }
    }
    assert!((1..=100).contains(&limited), "{limited}");

    let long = json!({ "id": 2, "traceparent": " ".repeat(2000), "stopWatching": {} });
    while socket.ask(long.clone()).await["end"]["metadata"]["limit"] != "costly_requests" {}

    // The address has 2,000 streams, of which this socket and its watches take 501.
    for id in 1..=500 {
        socket.ask(json!({ "id": id, "watchRoom": { "roomId": room.id } })).await;
    }
    let mut others = Vec::new();
    let refusal = loop {
        match Socket::open(request(&suite)).await {
            Ok(socket) => others.push(socket),
            Err(refusal) => break refusal,
        }
    };
    assert_eq!((others.len(), refusal.status().as_u16()), (1499, 429));
    drop(socket);
    eventually(async || Socket::open(request(&suite)).await.ok()).await;
}

async fn brief_news_stays_small_and_gives_the_client_crate_the_stored_room(layout: Layout) {
    let suite = Suite::start(layout);
    let rules = Rules::board(19, 19, 19).with_clock(timed(600.0, 5.0).unwrap().clock);
    let mut table = Table::playing_by(Some(rules), suite.guest().await, suite.guest().await).await;
    let mut watch = suite.visitor().by_websocket().watch_room(&table.room.id, None);
    let mut socket = Socket::of(&suite, &table.x).await;
    socket.send(json!({ "id": 1, "watchRoom": { "roomId": table.room.id, "brief": true } })).await;
    socket.answer(1).await;
    next_news(&mut watch).await;
    for square in 0..120 {
        table.play(&[square]).await;
        let mut news = socket.news(1, "watchRoom", "events").await;
        news.as_object_mut().unwrap().remove("presence");
        let whole = json!({ "id": "1", "watchRoom": news }).to_string();
        assert!(whole.len() <= 700, "{whole}");
        let shown = loop {
            if let WatchRoomResponse { room: Some(room), change, .. } = next_news(&mut watch).await
            {
                break (room, change.is_some());
            }
        };
        assert_eq!(shown, (table.room.clone(), true));
    }
}

async fn a_long_poll_gives_the_next_move_and_ends_at_shutdown(layout: Layout) {
    let mut suite = Suite::start(layout);
    let Table { x, o, room } = suite.table().await;
    let mut stream = x.stream(&room, None).await.unwrap();
    let moving = async {
        until(&mut stream, |news| news.presence.is_some_and(|it| it.o_online)).await;
        x.make_move(&room, 4).await.unwrap()
    };
    let (news, moved) = tokio::join!(o.wait_room(&room.id, room.version), moving);
    assert_eq!(news.unwrap().room.as_ref(), Some(&moved));

    let request =
        WaitRoomRequest { room_id: room.id, after_version: Some(moved.version), wait: None };
    let waits = [suite.visitor(), suite.visitor()].map(|visitor| {
        let request = request.clone();
        tokio::spawn(async move { visitor.raw_rooms().wait_room(request).await })
    });
    until(&mut stream, |news| news.presence.is_some_and(|it| it.spectators == 2)).await;
    suite.stop("gateway").await;
    for answer in join_all(waits).await {
        refused(answer.unwrap(), ErrorReason::ServiceUnavailable);
    }
}

#[tokio::test]
async fn the_answer_to_a_long_wrong_value_is_short() {
    let suite = Suite::start(Layout::OneProcess);
    let mut socket = Socket::open(request(&suite)).await.unwrap();
    let answer = socket.ask(json!({ "id": 1, "brief": "\x7f".repeat(60_000) })).await.to_string();
    assert!(answer.contains("INVALID_REQUEST") && answer.len() < 2000, "{}", answer.len());
}
