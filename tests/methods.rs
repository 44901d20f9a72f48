//! Every method in the protos: who may call it, and what it makes of arbitrary requests.

use std::{collections::BTreeSet, process::Command};

use noughts_proto::ALL_DESCRIPTORS;
use prost_reflect::{
    DescriptorPool, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, MethodDescriptor,
    Value,
};
use rand::{
    RngExt, SeedableRng,
    rngs::StdRng,
    seq::{IndexedRandom, SliceRandom},
};
use tonic::{Code, Status};

use crate::harness::{ErrorReason::*, *};

in_layouts! {
    a_visitor_a_stranger_and_an_impostor_get_only_what_they_should: one_process;
    nothing_internal_is_reached_through_the_gateway_or_without_the_key: one_process, four_processes;
    arbitrary_requests_are_answered_or_refused_with_a_reason: one_process, postgres;
}

const OPEN: bool = true;
const CLOSED: bool = false;

/// Each public method, whether it works without a token, and how it refuses a stranger who names someone else's room.
const EXPECTED: &[(&str, bool, Option<ErrorReason>)] = &[
    ("AcceptInvite", CLOSED, Some(RoomFull)),
    ("Analyze", CLOSED, Some(InvalidPosition)),
    ("ChooseMove", CLOSED, Some(OpponentNotFound)),
    ("ClaimWin", CLOSED, Some(NotSeated)),
    ("CloseRoom", CLOSED, Some(NotSeated)),
    ("CreateDeviceCode", CLOSED, None),
    ("CreateGuest", OPEN, None),
    ("CreateInvite", CLOSED, None),
    ("DeclineDraw", CLOSED, Some(NotSeated)),
    ("DeclineRematch", CLOSED, Some(NotSeated)),
    ("DeleteMe", CLOSED, None),
    ("ExportMyData", CLOSED, None),
    ("FindMatch", CLOSED, None),
    ("GetInvite", OPEN, None),
    ("GetLeaderboard", OPEN, None),
    ("GetMe", CLOSED, None),
    ("GetPushKey", OPEN, None),
    ("GetRatingChanges", OPEN, None),
    ("GetRoom", OPEN, None),
    ("GetServerInfo", OPEN, None),
    ("ListCharacters", OPEN, None),
    ("ListGames", OPEN, None),
    ("ListOpponents", OPEN, None),
    ("ListRooms", CLOSED, None),
    ("MakeMove", CLOSED, Some(NotSeated)),
    ("OfferDraw", CLOSED, Some(NotSeated)),
    ("OfferRematch", CLOSED, Some(NotSeated)),
    ("Play", CLOSED, None),
    ("RedeemDeviceCode", OPEN, Some(CodeNotFound)),
    ("Resign", CLOSED, Some(NotSeated)),
    ("ReviewGame", CLOSED, None),
    ("SignIn", OPEN, Some(TokenInvalid)),
    ("StartComputerGame", CLOSED, Some(OpponentNotFound)),
    ("StartSharedGame", CLOSED, None),
    ("Subscribe", CLOSED, Some(InvalidRequest)),
    ("Unsubscribe", CLOSED, None),
    ("UpdateMe", CLOSED, None),
    ("WaitRoom", OPEN, None),
    ("WatchInbox", CLOSED, None),
    ("WatchRoom", OPEN, None),
    ("WithdrawRematch", CLOSED, Some(NotSeated)),
];

fn methods_in(package: &str) -> Vec<MethodDescriptor> {
    let pool = DescriptorPool::decode(ALL_DESCRIPTORS).unwrap();
    let services = pool.services().filter(|service| service.package_name() == package);
    let methods = Vec::from_iter(services.flat_map(|service| Vec::from_iter(service.methods())));
    assert!(!methods.is_empty());
    methods
}

fn path(method: &MethodDescriptor) -> String {
    format!("/{}/{}", method.parent_service().full_name(), method.name())
}

/// With every service, and a provider that is never asked, since no id token here has the form of one.
fn whole(layout: Layout) -> Suite {
    let issuer = format!("--oidc-issuer=http://{}:1", own_address());
    let mut suite = Suite::stopped(layout, &[&issuer, "--oidc-audience=tests"]);
    suite.flags.push(format!("--admin-listen={}:18090", suite.addresses[0]));
    suite.has_notifier = true;
    suite.restart();
    suite
}

async fn a_visitor_a_stranger_and_an_impostor_get_only_what_they_should(layout: Layout) {
    let (suite, methods) = (whole(layout), methods_in("noughts.v1"));
    assert_eq!(
        BTreeSet::from_iter(methods.iter().map(MethodDescriptor::name)),
        BTreeSet::from_iter(EXPECTED.iter().map(|&(name, ..)| name))
    );
    let Table { x: victim, room, .. } = suite.table().await;
    let as_before = victim.rename("Victim").await.unwrap();
    let visitor = Line::to(&suite.url());
    let impostor = visitor.with("noughts-player", &victim.id).with("noughts-key", SECRET);

    for method in methods {
        let &(name, is_open, refusal) = EXPECTED.iter().find(|it| it.0 == method.name()).unwrap();
        let mut request = DynamicMessage::new(method.input());
        let names_the_room =
            request.try_set_field_by_name("room_id", Value::String(room.id.clone())).is_ok();
        let _ = request.try_set_field_by_name("name", Value::String("Renamed".into()));
        if name == "Play" {
            let command = Some(play_request::Command::ListRooms(ListRoomsRequest::default()));
            request
                .transcode_from(&PlayRequest { id: 1, command, ..PlayRequest::default() })
                .unwrap();
        }
        let (path, request) = (path(&method), framed(&request));
        let (stranger, another) = (suite.guest().await, suite.guest().await);
        let without_a_token = if is_open { refusal } else { Some(TokenMissing) };
        for (line, expected) in [
            (visitor.clone(), without_a_token),
            (impostor.clone(), without_a_token),
            (visitor.bearing(&stranger.token), refusal),
            (impostor.bearing(&another.token), refusal),
            (
                visitor.bearing(&stranger.token.replace(&stranger.id, &victim.id)),
                Some(TokenInvalid),
            ),
        ] {
            let answer = line.send(&path, &request).await;
            assert_eq!(
                answer.as_ref().err().map(|it| it.reason()),
                expected.map(Some),
                "{name}: {answer:?}"
            );
            let Ok(reply) = answer else { continue };
            let text = String::from_utf8_lossy(&reply.message);
            assert!(!text.contains(&victim.token), "{name}");
            assert!(
                names_the_room || !(text.contains(&victim.id) || text.contains(&room.id)),
                "{name}"
            );
            let reply = DynamicMessage::decode(method.output(), reply.message).unwrap();
            assert!(!reply.has_field_by_name("my_marks"), "{name}");
        }
    }
    assert_eq!(victim.me().await.unwrap().player, Some(as_before));
    assert_eq!(victim.rooms(true).await.unwrap(), [room]);
}

async fn nothing_internal_is_reached_through_the_gateway_or_without_the_key(layout: Layout) {
    let (suite, internal) = (whole(layout), methods_in("noughts.internal.v1"));
    let me = suite.guest().await;
    let boldly = |url: &str| {
        Line::to(url).bearing(&me.token).with("noughts-player", &me.id).with("noughts-key", SECRET)
    };
    for method in &internal {
        let status = boldly(&suite.url()).send(&path(method), EMPTY).await.unwrap_err();
        assert_eq!(status.code(), Code::Unimplemented, "{}", method.name());
        let mut as_json = Command::new("curl");
        as_json.args([
            "--silent",
            "--include",
            "--noproxy",
            "*",
            "--json",
            "{}",
            &(suite.url() + &path(method)),
        ]);
        assert!(output_of(&mut as_json).starts_with("HTTP/1.1 404"), "{}", method.name());
    }

    let (own_ports, methods) = match layout {
        Layout::OneProcess => {
            let admin =
                internal.into_iter().filter(|it| it.parent_service().name().contains("Admin"));
            (vec![format!("http://{}:18090", suite.addresses[0])], admin.collect())
        }
        _ => (
            suite.services()[1..].iter().map(|service| suite.url_of(service)).collect(),
            [internal, methods_in("noughts.v1")].concat(),
        ),
    };
    for url in own_ports {
        for line in [Line::to(&url), boldly(&url)] {
            for method in &methods {
                let status = line.send(&path(method), EMPTY).await.unwrap_err();
                assert_eq!(status.code(), Code::Unauthenticated, "{} at {url}", method.name());
            }
        }
        if layout != Layout::OneProcess {
            Line::to(&url).send("/grpc.health.v1.Health/Check", EMPTY).await.unwrap();
        }
    }
}

async fn arbitrary_requests_are_answered_or_refused_with_a_reason(layout: Layout) {
    let (suite, mut methods) = (whole(layout), methods_in("noughts.v1"));
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, line) = (StdRng::seed_from_u64(seed), Line::to(&suite.url()));
    let mut answered = BTreeSet::new();
    for _ in 0..12 {
        let Table { x, o, room } = suite.table().await;
        let rooms = [room.id, x.host().await.id];
        methods.shuffle(&mut random);
        methods.sort_by_key(|method| method.name() == "DeleteMe");
        for method in methods.iter().flat_map(|method| [method; 6]) {
            let mut request =
                Arbitrary { random: &mut random, rooms: &rooms }.message(method.input());
            if method.name() == "WaitRoom" {
                // Or it might wait for 25 seconds.
                request.clear_field_by_name("after_version");
            }
            let caller = line.bearing(&[&x, &o].choose(&mut random).unwrap().token);
            match caller.send(&path(method), &framed(&request)).await {
                Ok(reply) => {
                    assert!(
                        method.name() != "Play" || is_sound(&reply.message),
                        "seed {seed}, {request}"
                    );
                    answered.insert(method.name().to_owned());
                }
                Err(status) => assert!(
                    is_a_refusal(&status),
                    "seed {seed}, {} {request}: {status:?}",
                    method.name()
                ),
            }
        }
    }
    // Or the requests are too wild to get past the first check.
    assert!(answered.len() > methods.len() * 2 / 3, "{answered:?}");
}

fn is_a_refusal(status: &Status) -> bool {
    status.reason().is_some_and(|reason| reason != ServiceUnavailable)
}

fn is_sound(play_response: &[u8]) -> bool {
    match <PlayResponse as prost::Message>::decode(play_response).unwrap().answer.unwrap() {
        play_response::Answer::End(end) => {
            end.code == 0 || ![Unspecified, ServiceUnavailable].contains(&end.reason())
        }
        _ => true,
    }
}

/// Makes messages of values that are nearly right, or at the edge of their type.
struct Arbitrary<'a> {
    random: &'a mut StdRng,
    rooms: &'a [String],
}

impl Arbitrary<'_> {
    fn message(&mut self, descriptor: MessageDescriptor) -> DynamicMessage {
        let mut message = DynamicMessage::new(descriptor.clone());
        let share_set = self.random.random_range(0.2..1.0);
        for field in descriptor.fields() {
            if field.name() == "room_id" || self.random.random_bool(share_set) {
                let value = match field.is_list() {
                    true => Value::List(
                        (0..self.random.random_range(0..6)).map(|_| self.value(&field)).collect(),
                    ),
                    false => self.value(&field),
                };
                message.set_field(&field, value);
            }
        }
        message
    }

    fn value(&mut self, field: &FieldDescriptor) -> Value {
        match field.kind() {
            Kind::Message(descriptor) => Value::Message(self.message(descriptor)),
            Kind::Bool => Value::Bool(self.random.random()),
            Kind::Enum(_) => Value::EnumNumber(self.number(&[-1, 99])),
            Kind::Int32 => Value::I32(self.number(&[i32::MIN, -1, 9, 19, 361, 65_536, i32::MAX])),
            Kind::Int64 => Value::I64(self.number(&[i64::MIN, -1, 86_400, 1 << 32, i64::MAX])),
            Kind::String => Value::String(self.text(field.name())),
            other => panic!("no request had a field of {other:?}"),
        }
    }

    fn number<T: Copy + From<u8>>(&mut self, edges: &[T]) -> T {
        let edge = *edges.choose(self.random).unwrap();
        if self.random.random_bool(0.25) { edge } else { self.random.random_range(0..4).into() }
    }

    fn text(&mut self, field: &str) -> String {
        const ODD: [&str; 9] = [
            "",
            " ",
            "\0",
            "a\0b",
            "é\u{301}\u{202e}",
            "'; --",
            "%_\\",
            "000000000000",
            "\u{10ffff}",
        ];
        let fitting: &[&str] = match field {
            "room_id" => &[&self.rooms[0], &self.rooms[1]],
            "opponent_id" => &["easy", "nino", "HARD"],
            "board" => &[".........", "X...O....", "XXXOO....", "XX.OO.X.O"],
            "page_token" => {
                &["g1", "g2147483647", "r9223372036854775807-000000000000", "l0-0000000000000000"]
            }
            "link_base" => &["http://localhost/", "javascript:1"],
            _ => &["pip", "Zoë"],
        };
        match self.random.random_range(0..10) {
            0 => "𝕩".repeat(self.random.random_range(20..2000)),
            1 => (0..8).map(|_| self.random.random::<char>()).collect(),
            2 | 3 => ODD.choose(self.random).unwrap().to_string(),
            _ => fitting.choose(self.random).unwrap().to_string(),
        }
    }
}
