//! `Play`, as a client in any language would use it. The other tests use it through the client crate.

use std::{collections::HashMap, process::Command as Program, time::Duration};

use futures_util::{
    future::{join_all, try_join_all},
    stream,
};
use noughts_client::Update;
use noughts_proto::{METHODS, Method};
use tokio::sync::mpsc;
use tonic::{Code, Request, Streaming, transport::Endpoint};

use crate::harness::{ErrorReason::*, play_request::Command, play_response::Answer, *};

in_layouts! {
    one_stream_carries_many_rooms_and_players_and_each_command_fails_alone: one_process, replicas;
    a_watch_can_be_stopped_or_replaced_and_ends_with_its_room: one_process, four_processes;
    a_caller_who_reads_nothing_holds_nobody_up: one_process, four_processes;
    a_service_that_dies_ends_its_watches_and_not_the_stream: four_processes;
}

const PLAY: &str = "/noughts.v1.RoomService/Play";

struct Play {
    commands: mpsc::UnboundedSender<PlayRequest>,
    answers: Streaming<PlayResponse>,
}

impl Play {
    async fn of(player: &Caller) -> Self {
        let (commands, mut unsent) = mpsc::unbounded_channel();
        let requests = stream::poll_fn(move |context| unsent.poll_recv(context));
        Self { commands, answers: player.raw_rooms().play(requests).await.unwrap().into_inner() }
    }

    fn send(&self, id: i64, token: &str, command: Command) {
        let request =
            PlayRequest { id, token: token.into(), command: Some(command), ..Default::default() };
        self.commands.send(request).unwrap();
    }

    async fn answer_to(&mut self, id: i64) -> Answer {
        until(&mut self.answers, |response| response.id == id && response.answer.is_some())
            .await
            .answer
            .unwrap()
    }

    async fn end_of(&mut self, id: i64) -> PlayEnd {
        loop {
            if let Answer::End(end) = self.answer_to(id).await {
                return end;
            }
        }
    }
}

fn next_move(room: &Room, square: i32) -> Command {
    let (r#move, move_number) =
        (Some(Move { square: Some(square), from_square: None }), game(room).moves.len() as i32 + 1);
    Command::MakeMove(MakeMoveRequest {
        room_id: room.id.clone(),
        r#move,
        game_number: 1,
        move_number,
        think_time: None,
    })
}

fn watch(room: &Room, after_version: Option<i64>) -> Command {
    Command::WatchRoom(WatchRoomRequest { room_id: room.url.clone(), after_version, brief: false })
}

#[test]
fn it_carries_its_services_calls_under_the_same_number_both_ways() {
    let pool = prost_reflect::DescriptorPool::decode(noughts_proto::PUBLIC_DESCRIPTORS).unwrap();
    let responses = pool.get_message_by_name("noughts.v1.PlayResponse").unwrap();
    let is_carried = |it: &&Method| {
        it.command.is_some()
            || it.service.ends_with("RoomService") && it.path != PLAY && !it.is_long_poll()
    };
    for method in METHODS.iter().filter(is_carried) {
        let answer = responses.get_field(method.command.unwrap()).unwrap().kind();
        assert_eq!(
            answer.as_message().unwrap().name(),
            method.path.rsplit('/').next().unwrap().to_owned() + "Response"
        );
    }
}

async fn one_stream_carries_many_rooms_and_players_and_each_command_fails_alone(layout: Layout) {
    let suite = Suite::start(layout);
    let (mut tables, mut play) = (Vec::new(), Play::of(&suite.guest().await).await);
    for id in 1..=20 {
        let table = suite.table().await;
        play.send(-id, &table.o.token, watch(&table.room, None));
        assert!(
            matches!(play.answer_to(-id).await, Answer::WatchRoom(news) if news.my_marks == [Mark::O as i32])
        );
        tables.push(table);
    }
    let Table { x, o, room } = &tables[0];
    for (token, command, reason) in [
        ("", next_move(room, 4), NotSeated),
        ("1.forged", next_move(room, 4), TokenInvalid),
        ("a\nb", next_move(room, 4), TokenInvalid),
        (&o.token, next_move(room, 4), NotYourTurn),
        (&x.token, next_move(room, 9), InvalidSquare),
        ("", watch(&Room::default(), None), RoomNotFound),
    ] {
        play.send(99, token, command);
        let end = play.end_of(99).await;
        assert_eq!((end.reason(), Code::from(end.code)), (reason, reason.code()));
        assert!(end.message.ends_with('.'));
    }
    play.commands.send(PlayRequest { id: 99, ..Default::default() }).unwrap();
    assert_eq!(play.end_of(99).await.reason(), InvalidRequest);
    play.send(0, &x.token, next_move(room, 4));
    assert_eq!(play.end_of(0).await.reason(), InvalidRequest);

    // Each is sent twice, as after a lost reply.
    for (table, id) in tables.iter().zip(1..) {
        [id, id + 100]
            .into_iter()
            .for_each(|id| play.send(id, &table.x.token, next_move(&table.room, 4)));
    }
    let mut shown = HashMap::new();
    while shown.len() < 60 {
        let PlayResponse { id, answer } = until(&mut play.answers, |_| true).await;
        match answer.unwrap() {
            Answer::MakeMove(MakeMoveResponse { room })
            | Answer::WatchRoom(WatchRoomResponse { room, .. }) => {
                shown.extend(room.map(|room| (id, room)))
            }
            other => panic!("{other:?}"),
        }
    }
    for (table, id) in tables.iter().zip(1..) {
        let stored = table.x.latest(&table.room).await;
        assert_eq!((&*game(&stored).board, stored.version), ("....X....", table.room.version + 1));
        assert_eq!([&shown[&id], &shown[&(id + 100)], &shown[&-id]], [&stored; 3]);
    }
}

async fn a_watch_can_be_stopped_or_replaced_and_ends_with_its_room(layout: Layout) {
    let suite = Suite::with_flags(layout, &["--max-spectators=1"]);
    let Table { x, room, .. } = suite.table().await;
    let (mut play, other) = (Play::of(&suite.guest().await).await, suite.visitor());
    let has_a_place = async || eventually(async || other.stream(&room, None).await.ok()).await;
    let watch_from = async |play: &mut Play, version| {
        eventually(async || {
            play.send(1, "", watch(&room, Some(version)));
            let Answer::WatchRoom(news) = play.answer_to(1).await else { return None };
            Some(versions(&news.events)).filter(|it| !it.is_empty())
        })
        .await
    };
    assert_eq!(watch_from(&mut play, 0).await, [1, 2, 3]);
    refused(other.stream(&room, None).await, TooManySpectators);
    assert_eq!(watch_from(&mut play, 2).await, [3]);
    play.send(1, "", Command::StopWatching(StopWatching {}));
    assert_eq!(play.end_of(1).await.code, 0);
    has_a_place().await;

    watch_from(&mut play, 0).await;
    drop(play);
    has_a_place().await;

    // A caller with no more to say, as `grpcurl` is, is still told.
    let mut play = Play::of(&x).await;
    watch_from(&mut play, 0).await;
    let Play { mut answers, commands } = play;
    drop(commands);
    let closed = x.close_room(&room.id).await.unwrap();
    let (rest, ending) = drain(&mut answers).await;
    let [.., PlayResponse { answer: Some(Answer::WatchRoom(news)), .. }, last] = &rest[..] else {
        panic!("{rest:?}")
    };
    assert_eq!((&news.room, &last.answer), (&Some(closed), &Some(Answer::End(PlayEnd::default()))));
    ending.unwrap();
}

async fn a_caller_who_reads_nothing_holds_nobody_up(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = suite.table().await;
    let mut deaf = Play::of(&table.x.at(&suite.url())).await;
    // Far more answers than the connection's buffers hold, and each takes the room's lock.
    let repeat = next_move(&table.room, 0);
    table.play(&FIRST_WINS[..1]).await;
    (1..=3000).for_each(|id| deaf.send(id, "", repeat.clone()));
    table.play(&FIRST_WINS[1..]).await;
    for _ in 0..2 {
        table.rematch().await;
        table.play(&FIRST_WINS).await;
    }
    assert!(matches!(deaf.answer_to(1).await, Answer::MakeMove(_)));
}

async fn a_service_that_dies_ends_its_watches_and_not_the_stream(layout: Layout) {
    let mut suite = Suite::start(layout);
    let Table { x, room, .. } = suite.table().await;
    let mut play = Play::of(&x).await;
    play.send(1, "", watch(&room, None));
    play.answer_to(1).await;
    suite.kill("rooms");
    assert_eq!(play.end_of(1).await.reason(), ServiceUnavailable);
    suite.revive("rooms");
    eventually(async || {
        play.send(2, "", next_move(&room, 4));
        matches!(play.answer_to(2).await, Answer::MakeMove(_)).then_some(())
    })
    .await;
    suite.stop("gateway").await;
    refused(drain(&mut play.answers).await.1, ServiceUnavailable);
}

fn limited() -> Suite {
    let mut suite = Suite::stopped(Layout::OneProcess, &[]);
    suite.has_limits = true;
    suite.restart();
    suite
}

#[tokio::test]
async fn answers_that_are_left_unread_count_against_their_address() {
    let suite = limited();
    let (me, room) = (suite.guest().await, suite.table().await.room);
    let deaf = Endpoint::from_shared(suite.url()).unwrap().initial_stream_window_size(1);
    let (deaf, mut streams) = (deaf.connect().await.unwrap(), Vec::new());
    let get_room = Command::GetRoom(GetRoomRequest { room_id: room.id });
    // So few on each stream that all are answered, and queued.
    for guest in join_all((0..40).map(|_| suite.guest())).await {
        let command = PlayRequest { id: 1, command: Some(get_room.clone()), ..Default::default() };
        let mut request = Request::new(stream::iter(vec![command; 30]));
        let bearer = format!("Bearer {}", guest.token);
        request.metadata_mut().insert("authorization", bearer.parse().unwrap());
        streams.push(room_service_client::RoomServiceClient::new(deaf.clone()).play(request).await);
    }
    let me = me.with_patience(Duration::ZERO);
    assert_eq!(eventually(async || me.me().await.err()).await.reason(), Some(RateLimited));
    drop(streams);
    eventually(async || me.me().await.ok()).await;
}

#[tokio::test]
async fn a_client_with_no_stream_to_spare_still_moves() {
    let suite = limited();
    let Table { x, room, .. } = suite.table().await;
    let _streams = try_join_all((0..600).map(|_| x.stream(&room, None))).await.unwrap();
    assert_eq!(game(&x.make_move(&room, 4).await.unwrap()).moves.len(), 1);
}

#[tokio::test]
async fn an_idle_stream_has_heartbeats_at_which_the_client_gives_it_up() {
    let suite = limited();
    let Table { x, room, .. } = suite.table().await;
    let _streams = try_join_all((0..598).map(|_| x.stream(&room, None))).await.unwrap();
    x.make_move(&room, 4).await.unwrap();
    let mut play = Play::of(&x).await;
    assert_eq!(until(&mut play.answers, |_| true).await, PlayResponse::default());
    // The last of the player's 600 places, which the move's stream had.
    eventually(async || x.stream(&room, None).await.ok()).await;
}

#[tokio::test]
async fn commands_count_against_the_limits_of_their_player_and_their_address() {
    let suite = limited();
    let mut play = Play::of(&suite.guest().await).await;
    let mut ids = 1..;
    // The last 8 are from the reserve of the stream's player.
    for (count, words) in
        [(600, "from you."), (600, "from you."), (600, "from you."), (207, "from your network.")]
    {
        let guest = suite.guest().await;
        let room = guest.host().await;
        let mut open = async || {
            let id = ids.next().unwrap();
            play.send(id, &guest.token, watch(&room, None));
            in_time(play.answer_to(id)).await
        };
        for _ in 0..count {
            assert!(matches!(open().await, Answer::WatchRoom(_)));
        }
        let Answer::End(end) = open().await else { panic!("one too many") };
        assert!(
            end.reason() == TooManyStreams
                && end.message.contains(words)
                && end.retry_delay.is_some(),
            "{end:?}"
        );
    }
}

#[tokio::test]
async fn what_cannot_be_read_ends_the_stream_and_other_protocols_are_told_to_use_grpc() {
    let suite = Suite::start(Layout::OneProcess);
    let me = suite.guest().await;
    let line = Line::to(&suite.url()).bearing(&me.token);
    for (body, reason) in [
        (&b"\0\0\0\0\x02\xff\xff"[..], InvalidRequest),
        (b"\0\0\0\0\x09short", InvalidRequest),
        (b"\0\0\x01\0\x01", RequestTooLarge),
        (&noughts_service::frame::envelope(0, &b"\x08\x01".repeat(100)), InvalidRequest),
    ] {
        refused(line.send(PLAY, body).await, reason);
    }
    assert_eq!(line.send(PLAY, b"\x01\0\0\0\0").await.unwrap_err().code(), tonic::Code::Internal);
    // The client crate keeps such a request off the stream that others depend on.
    refused(me.close_room(&"x".repeat(70_000)).await, RequestTooLarge);

    let body = suite.folder.path().join("body");
    std::fs::write(&body, EMPTY).unwrap();
    let mut curl = Program::new("curl");
    curl.args([
        "--silent",
        "--noproxy",
        "*",
        "--oauth2-bearer",
        &me.token,
        "-H",
        "content-type: application/connect+proto",
    ]);
    let answer = curl
        .args(["--data-binary", &format!("@{}", body.display()), &(suite.url() + PLAY)])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&answer.stdout).contains("Play needs gRPC"), "{answer:?}");
}

#[tokio::test]
async fn a_watch_that_the_client_leaves_unread_holds_up_no_other_and_misses_nothing() {
    in_time(async {
        let suite = Suite::start(Layout::OneProcess);
        let mut table = suite.table().await;
        let (mut unread, mut read) =
            (table.x.watch_room(&table.room.id, Some(0)), table.x.watch_room(&table.room.id, None));
        let mut events = next_news(&mut unread).await.events;
        for _ in 0..30 {
            for square in CATS_GAME {
                table.play(&[square]).await;
                while next_news(&mut read).await.room.as_ref() != Some(&table.room) {}
            }
            table.rematch().await;
        }
        let (last, mut restarts) = (table.x.close_room(&table.room.id).await.unwrap().version, 0);
        while let Some(update) = unread.next().await.unwrap() {
            match update {
                Update::News(news) => events.extend(news.events),
                _ => restarts += 1,
            }
        }
        assert_eq!((versions(&events), restarts), ((1..=last).collect(), 1));
    })
    .await;
}
