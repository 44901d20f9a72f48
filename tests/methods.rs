//! Every method in the protos: who may call it, and what it makes of arbitrary requests.

use std::{collections::BTreeSet, process::Command};

use noughts_proto::ALL_DESCRIPTORS;
use prost_reflect::{
    DescriptorPool, DynamicMessage, FieldDescriptor, Kind, MapKey, MessageDescriptor,
    MethodDescriptor, Value,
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
    each_kind_of_token_and_key_may_call_only_its_own_methods: one_process;
    a_private_room_is_as_a_missing_one_to_everyone_else: one_process, four_processes;
    nothing_internal_is_reached_through_the_gateway_or_without_the_key: one_process, four_processes;
    arbitrary_requests_are_answered_or_refused_with_a_reason: one_process, postgres;
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Who {
    Visitor,
    Guest,
    /// With a token from `IssueToken`.
    Member,
    Moderator,
    Backend,
}

const OPEN: &[Who] = &[Who::Visitor, Who::Guest, Who::Member, Who::Backend];
const OPEN_BUT_NOT_TO_MEMBERS: &[Who] = &[Who::Visitor, Who::Guest, Who::Backend];
const OWNER: &[Who] = &[Who::Guest];
const PLAYERS: &[Who] = &[Who::Guest, Who::Member];
const PLAYERS_AND_BACKEND: &[Who] = &[Who::Guest, Who::Member, Who::Backend];
const KEYS: &[Who] = &[Who::Moderator, Who::Backend];
const BACKEND: &[Who] = &[Who::Backend];

/// Each public method, who may call it, and how it refuses a guest who names someone else's room.
const EXPECTED: &[(&str, &[Who], Option<ErrorReason>)] = &[
    ("AcceptInvite", PLAYERS, Some(RoomFull)),
    ("Analyze", PLAYERS, Some(InvalidPosition)),
    ("ChooseMove", PLAYERS, Some(OpponentNotFound)),
    ("ClaimWin", PLAYERS, Some(NotSeated)),
    ("CloseRoom", PLAYERS, Some(NotSeated)),
    ("CreateDeviceCode", OWNER, None),
    ("CreateGuest", OPEN, None),
    ("CreateInvite", PLAYERS, None),
    ("CreateMatch", BACKEND, Some(NotAllowed)),
    ("DeclineDraw", PLAYERS, Some(NotSeated)),
    ("DeclineRematch", PLAYERS, Some(NotSeated)),
    ("DeleteMe", OWNER, None),
    ("DeletePlayer", KEYS, Some(NotAllowed)),
    ("EndGame", KEYS, Some(NotAllowed)),
    ("EnsurePlayer", BACKEND, Some(NotAllowed)),
    ("ExportMyData", OWNER, None),
    ("ExportPlayer", BACKEND, Some(NotAllowed)),
    ("FindMatch", PLAYERS, None),
    ("ForceCloseRoom", KEYS, Some(NotAllowed)),
    ("GetInvite", OPEN, None),
    ("GetLeaderboard", OPEN, None),
    ("GetMe", PLAYERS, None),
    ("GetPlayer", KEYS, Some(NotAllowed)),
    ("GetPlayerStats", PLAYERS_AND_BACKEND, None),
    ("GetPushKey", OPEN, None),
    ("GetRatingChanges", OPEN, None),
    ("GetRoom", OPEN, None),
    ("GetServerInfo", OPEN, None),
    ("InspectRoom", KEYS, Some(NotAllowed)),
    ("IssueToken", BACKEND, Some(NotAllowed)),
    ("LiftSuspension", KEYS, Some(NotAllowed)),
    ("ListActions", KEYS, Some(NotAllowed)),
    ("ListCharacters", OPEN, None),
    ("ListGames", OPEN, None),
    ("ListOpponents", OPEN, None),
    ("ListPlayerResults", PLAYERS_AND_BACKEND, None),
    ("ListResults", BACKEND, Some(NotAllowed)),
    ("ListRooms", PLAYERS, None),
    ("ListVariants", OPEN, None),
    ("MakeMove", PLAYERS, Some(NotSeated)),
    ("OfferDraw", PLAYERS, Some(NotSeated)),
    ("OfferRematch", PLAYERS, Some(NotSeated)),
    ("Play", PLAYERS_AND_BACKEND, None),
    ("RecoverPlayer", BACKEND, Some(NotAllowed)),
    ("RedeemDeviceCode", OPEN, Some(CodeNotFound)),
    ("RenamePlayer", KEYS, Some(NotAllowed)),
    ("Resign", PLAYERS, Some(NotSeated)),
    ("ReviewGame", PLAYERS, None),
    ("RevokeTokens", KEYS, Some(NotAllowed)),
    ("SearchPlayers", KEYS, Some(NotAllowed)),
    ("SearchRooms", KEYS, Some(NotAllowed)),
    ("SignIn", OPEN_BUT_NOT_TO_MEMBERS, Some(TokenInvalid)),
    ("SignOutEverywhere", OWNER, None),
    ("StartComputerGame", PLAYERS, Some(OpponentNotFound)),
    ("StartSharedGame", PLAYERS, None),
    ("Subscribe", PLAYERS, Some(InvalidRequest)),
    ("SuspendPlayer", KEYS, Some(NotAllowed)),
    ("Unsubscribe", PLAYERS, None),
    ("UpdateMe", PLAYERS, None),
    ("WaitRoom", OPEN, None),
    ("WatchInbox", PLAYERS, None),
    ("WatchRoom", OPEN, None),
    ("WithdrawRematch", PLAYERS, Some(NotSeated)),
];

fn expected_of(method: &MethodDescriptor) -> (&'static str, &'static [Who], Option<ErrorReason>) {
    *EXPECTED.iter().find(|it| it.0 == method.name()).unwrap()
}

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
    let mut suite =
        Suite::stopped(layout, &[&issuer, "--oidc-audience=tests", KEY_FLAGS[0], KEY_FLAGS[1]]);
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
        let (name, callers, refusal) = expected_of(&method);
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
        let without_a_token =
            if callers.contains(&Who::Visitor) { refusal } else { Some(TokenMissing) };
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

async fn each_kind_of_token_and_key_may_call_only_its_own_methods(layout: Layout) {
    let suite = whole(layout);
    let (line, member) = (Line::to(&suite.url()), suite.member("Ana").await);
    for method in methods_in("noughts.v1") {
        let (name, callers, _) = expected_of(&method);
        for (who, line) in [
            (Who::Visitor, line.clone()),
            (Who::Guest, line.bearing(&suite.guest().await.token)),
            (Who::Member, line.bearing(&member.token)),
            (Who::Moderator, line.bearing(MODERATOR_KEY)),
            (Who::Backend, line.bearing(API_KEY)),
        ] {
            let reason = line.send(&path(&method), EMPTY).await.err().and_then(|it| it.reason());
            let refusal = if who == Who::Visitor { TokenMissing } else { NotAllowed };
            assert_eq!(
                reason == Some(refusal),
                !callers.contains(&who),
                "{name}, {who:?}: {reason:?}"
            );
            assert_ne!(reason, Some(ServiceUnavailable), "{name}, {who:?}");
        }
        refused(line.bearing(&"w".repeat(32)).send(&path(&method), EMPTY).await, TokenInvalid);
    }
}

/// A request about a room for each method that takes one, alone and as a command of `Play`.
fn requests_about(room_id: &str) -> Vec<(MethodDescriptor, Vec<u8>)> {
    let about = |descriptor| {
        let mut request = DynamicMessage::new(descriptor);
        request
            .try_set_field_by_name("room_id", Value::String(room_id.into()))
            .ok()
            .map(|()| request)
    };
    let mut requests = Vec::new();
    for method in methods_in("noughts.v1") {
        requests.extend(about(method.input()).map(|request| (method.clone(), framed(&request))));
        for field in method.input().fields().filter(|_| method.name() == "Play") {
            let Some(command) = field.kind().as_message().cloned().and_then(about) else {
                continue;
            };
            let mut request = DynamicMessage::new(method.input());
            request.set_field_by_name("id", Value::I64(1));
            request.set_field(&field, Value::Message(command));
            requests.push((method.clone(), framed(&request)));
        }
    }
    requests
}

async fn a_private_room_is_as_a_missing_one_to_everyone_else(layout: Layout) {
    const MISSING: &str = "01AB23CD45EF";
    let suite = whole(layout);
    let (stranger, coach, line) =
        (suite.guest().await, suite.member("Coach").await, Line::to(&suite.url()));
    let fixture =
        |it: NewMatch| it.private().rated().spectator("ext:Coach").metadata("note", "top secret");
    let (mut over, live) = (suite.fixture(fixture).await, suite.fixture(fixture).await);
    over.play(&FIRST_WINS).await;
    over.counted().await;

    let answer = async |line: &Line, method: &MethodDescriptor, request: &[u8]| {
        let reply = line.send(&path(method), request).await;
        reply.map(|it| it.message).map_err(|it| (it.reason(), it.message().to_owned()))
    };
    for room in [&over.room, &live.room] {
        let requests =
            Vec::from_iter(requests_about(&room.id).into_iter().zip(requests_about(MISSING)));
        assert!(requests.len() > 30);
        for ((method, request), (_, of_missing)) in requests {
            for outsider in [line.clone(), line.bearing(&stranger.token)] {
                let expected = answer(&outsider, &method, &of_missing).await;
                assert_eq!(
                    answer(&outsider, &method, &request).await,
                    expected,
                    "{}",
                    method.name()
                );
            }
            if expected_of(&method).1 == OPEN {
                for (token, sees_metadata) in
                    [(&*live.x.token, false), (&coach.token, false), (API_KEY, true)]
                {
                    let reply = answer(&line.bearing(token), &method, &request).await.unwrap();
                    assert!(
                        sees_metadata || !String::from_utf8_lossy(&reply).contains("top secret"),
                        "{}",
                        method.name()
                    );
                }
            }
        }
        let page = |id: &str| {
            http_get(&format!("{}/r/{id}", suite.url())).split_once("<html").unwrap().1.to_owned()
        };
        assert_eq!(page(&room.id), page(MISSING));
    }
    assert_eq!(suite.backend().latest(&live.room).await, live.room);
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
            let is_admin = |it: &MethodDescriptor| {
                ["Admin", "Moderation"].iter().any(|name| it.parent_service().name().contains(name))
            };
            let admin = [internal, methods_in("noughts.v1")].concat().into_iter().filter(is_admin);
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
        let (rooms, members) =
            ([room.id, x.host().await.id], [suite.guest().await.id, suite.guest().await.id]);
        methods.shuffle(&mut random);
        methods.sort_by_key(|method| ["DeleteMe", "SignOutEverywhere"].contains(&method.name()));
        for method in methods.iter().flat_map(|method| [method; 6]) {
            let mut request = Arbitrary { random: &mut random, rooms: &rooms, players: &members }
                .message(method.input());
            if method.name() == "WaitRoom" {
                // Or it might wait for 25 seconds.
                request.clear_field_by_name("after_version");
            }
            if method.name() == "ListResults" {
                request.clear_field_by_name("wait");
            }
            let caller = match expected_of(method).1 {
                KEYS | BACKEND => line.bearing(API_KEY),
                _ => line.bearing(&[&x, &o].choose(&mut random).unwrap().token),
            };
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
    players: &'a [String],
}

impl Arbitrary<'_> {
    fn message(&mut self, descriptor: MessageDescriptor) -> DynamicMessage {
        let mut message = DynamicMessage::new(descriptor.clone());
        let share_set = self.random.random_range(0.2..1.0);
        for field in descriptor.fields() {
            if field.name() == "room_id" || self.random.random_bool(share_set) {
                let value = match field.is_list() {
                    _ if field.is_map() => Value::Map(
                        [(MapKey::String(self.text("")), Value::String(self.text("")))].into(),
                    ),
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
            "player_id" | "x_player_id" | "o_player_id" | "spectator_ids" => {
                &[&self.players[0], &self.players[1], "ext:pip"]
            }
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
