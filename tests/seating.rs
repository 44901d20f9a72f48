//! Players, characters and getting a seat.

use futures_util::future::join_all;

use crate::harness::*;

in_layouts! {
    a_player_has_a_name_that_new_seats_take: one_process, postgres;
    an_invite_shows_what_is_left_and_takes_its_link_as_typed: one_process;
    of_twenty_who_accept_at_once_exactly_one_is_seated: one_process, replicas;
    a_host_who_accepts_their_own_link_gets_their_room_back: one_process;
    one_request_id_makes_one_room: one_process, replicas;
    a_bad_request_for_a_room_makes_none: one_process;
    a_player_sits_in_at_most_500_open_rooms: one_process, postgres;
}

fn seats(room: &Room) -> Vec<(&str, &str)> {
    room.x
        .iter()
        .chain(&room.o)
        .map(|seat| (seat.name.as_str(), seat.character_id.as_str()))
        .collect()
}

async fn a_player_has_a_name_that_new_seats_take(layout: Layout) {
    let suite = Suite::start(layout);
    let (me, anyone) = (suite.guest().await, SeatChoice::default);
    let nameless = me.host().await;
    assert_eq!(me.rename("  Zoe\u{308} ").await.unwrap().name, "Zoë");
    refused(me.rename("\u{202e}eoZ").await, ErrorReason::InvalidName);
    refused(me.create_guest(Some("")).await, ErrorReason::InvalidName);
    let again = me.bearing(&me.me().await.unwrap().token).me().await.unwrap();
    assert_eq!(again.player.map(|it| (it.id, it.name)), Some((me.id.clone(), "Zoë".into())));

    assert_eq!(seats(&me.latest(&nameless).await), [("Pip", "pip")]);
    assert_eq!(seats(&me.host().await), [("Zoë", "pip")]);
    let named = me
        .create_invite(anyone().name("'); DROP TABLE rooms;--").character("Odo"), None)
        .await
        .unwrap();
    assert_eq!(seats(&me.latest(&named).await), [("'); DROP TABLE rooms;--", "odo")]);
    let shared = me.start_shared_game(anyone(), anyone().character("pip"), None).await.unwrap();
    assert_eq!(seats(&shared), [("Marlow", "marlow"), ("Pip", "pip")]);
}

async fn an_invite_shows_what_is_left_and_takes_its_link_as_typed(layout: Layout) {
    let suite = Suite::start(layout);
    let (host, friend, visitor) = (suite.guest().await, suite.guest().await, suite.visitor());
    let room = host.host().await;
    assert_eq!(room.url, format!("{}/r/{}", suite.url(), room.id));
    assert_eq!((room.status(), room.version, &room.game), (RoomStatus::Waiting, 1, &None));
    assert_eq!(
        room.rules,
        Some(Rules {
            width: 3,
            height: 3,
            line_length: 3,
            pieces: 0,
            gravity: false,
            ultimate: false,
            movement: Movement::Anywhere.into(),
            starter: Starter::Alternate.into(),
            clock: None
        })
    );
    let resign = ResignRequest { room_id: room.id.clone(), ..Default::default() };
    refused(host.raw_rooms().resign(resign).await, ErrorReason::GameNotStarted);

    let (invite, cast) = (
        visitor.invite(&format!("{}/?from=chat#top", room.url)).await.unwrap(),
        visitor.characters().await.unwrap(),
    );
    assert!(invite.joinable && cast.len() >= 8);
    assert_eq!((invite.room.as_ref(), &invite.available_characters[..]), (Some(&room), &cast[1..]));

    let as_pip = SeatChoice::default().character("pip");
    refused(friend.accept_invite(&room.id, as_pip).await, ErrorReason::CharacterTaken);
    let typed = format!(" {}-{} ", &room.id[..6], &room.id[6..])
        .to_lowercase()
        .replace('0', "O")
        .replace('1', "l");
    let joined = friend.accept_invite(&typed, SeatChoice::default()).await.unwrap();
    assert_eq!(
        (seats(&joined), game(&joined).turn()),
        (vec![("Pip", "pip"), ("Marlow", "marlow")], Mark::X)
    );
    assert_eq!(Vec::from_iter(friend.invite(&room.id).await.unwrap().my_marks()), [Mark::O]);
    assert!(!visitor.invite(&room.id).await.unwrap().joinable);
}

async fn of_twenty_who_accept_at_once_exactly_one_is_seated(layout: Layout) {
    let suite = Suite::start(layout);
    let (host, joiners) = (suite.guest().await, join_all((0..20).map(|_| suite.guest())).await);
    for _ in 0..5 {
        let room = host.host().await;
        let answers =
            join_all(joiners.iter().map(|it| it.accept_invite(&room.url, SeatChoice::default())))
                .await;
        let room = host.latest(&room).await;
        let seated = &room.o.as_ref().unwrap().player_id;
        for (joiner, answer) in joiners.iter().zip(answers) {
            assert_eq!(joiner.rooms(true).await.unwrap().contains(&room), joiner.id == *seated);
            if joiner.id == *seated {
                assert_eq!(answer.unwrap(), room);
            } else {
                refused(answer, ErrorReason::RoomFull);
            }
        }
    }
}

async fn a_host_who_accepts_their_own_link_gets_their_room_back(layout: Layout) {
    let suite = Suite::start(layout);
    let host = suite.guest().await;
    let room = host.host().await;
    for _ in 0..2 {
        let invite = host.invite(&room.url).await.unwrap();
        assert_eq!((invite.joinable, Vec::from_iter(invite.my_marks())), (false, vec![Mark::X]));
        assert_eq!(host.accept_invite(&room.url, SeatChoice::default()).await.unwrap(), room);
    }
    let friend = suite.guest().await;
    let joined = friend.accept_invite(&room.url, SeatChoice::default()).await.unwrap();
    assert_eq!(joined.o.as_ref().unwrap().player_id, friend.id);
    assert_eq!(
        friend.accept_invite(&room.url, SeatChoice::default().name("Other")).await.unwrap(),
        joined
    );
}

async fn one_request_id_makes_one_room(layout: Layout) {
    let suite = Suite::start(layout);
    let (host, friend) = (suite.guest().await, suite.guest().await);
    let create = async |caller: &Caller| {
        let request = CreateInviteRequest { request_id: "é".repeat(64), ..Default::default() };
        caller.raw_matchmaking().create_invite(request).await.unwrap().into_inner().room.unwrap()
    };
    let rooms = join_all((0..10).map(|_| create(&host))).await;
    assert_eq!(rooms, vec![host.rooms(true).await.unwrap(); 10].concat());
    let joined = friend.accept_invite(&rooms[0].id, SeatChoice::default()).await.unwrap();
    assert_eq!(create(&host).await, joined);
    assert_ne!(create(&friend).await.id, joined.id);
}

async fn a_bad_request_for_a_room_makes_none(layout: Layout) {
    let suite = Suite::start(layout);
    let me = suite.guest().await;
    let mut request = StartComputerGameRequest {
        opponent_id: "nobody".into(),
        character_id: "nobody".into(),
        name: Some("a\0b".into()),
        rules: Some(Rules { width: 3, ..Rules::default() }),
        request_id: "x".repeat(129),
    };
    // Each mend uncovers the next error, in the order that the API gives.
    let mends: [(_, fn(&mut StartComputerGameRequest)); _] = [
        (ErrorReason::OpponentNotFound, |it| it.opponent_id = "nino".into()),
        (ErrorReason::CharacterNotFound, |it| it.character_id.clear()),
        (ErrorReason::InvalidName, |it| it.name = None),
        (ErrorReason::InvalidRules, |it| {
            it.rules = Some(Rules { width: 3, height: 3, line_length: 4, ..Rules::default() })
        }),
        (ErrorReason::InvalidRules, |it| {
            it.rules = Some(Rules { width: 20, height: 20, line_length: 5, ..Rules::default() })
        }),
        (ErrorReason::InvalidRules, |it| it.rules = Some(Rules::default())),
        (ErrorReason::InvalidRequest, |it| it.request_id.clear()),
    ];
    for (reason, mend) in mends {
        refused(me.raw_matchmaking().start_computer_game(request.clone()).await, reason);
        mend(&mut request);
    }
    let odo = || SeatChoice::default().character("odo");
    refused(me.start_shared_game(odo(), odo(), None).await, ErrorReason::CharacterTaken);
    refused(me.accept_invite("000000000000", odo().name("")).await, ErrorReason::RoomNotFound);
    assert_eq!(me.rooms(true).await.unwrap(), []);
    me.raw_matchmaking().start_computer_game(request).await.unwrap();
}

async fn a_player_sits_in_at_most_500_open_rooms(layout: Layout) {
    let suite = Suite::start(layout);
    let (me, others_room) = (suite.guest().await, suite.guest().await.host().await);
    let mut made = Vec::new();
    for _ in 0..8 {
        made.extend(join_all((0..63).map(|_| me.create_invite(SeatChoice::default(), None))).await);
    }
    made.sort_by_key(Result::is_err);
    made.drain(500..).for_each(|answer| refused(answer, ErrorReason::TooManyRooms));
    refused(
        me.accept_invite(&others_room.id, SeatChoice::default()).await,
        ErrorReason::TooManyRooms,
    );
    assert_eq!(me.latest(&others_room).await, others_room);
    let search = me.raw_matchmaking().find_match(FindMatchRequest::default()).await;
    refused(search, ErrorReason::TooManyRooms);

    let listed = me.rooms(false).await.unwrap();
    let created = |room: &Room| room.create_time.map(|time| (time.seconds, time.nanos));
    assert!(
        listed.len() == 500
            && listed.is_sorted_by(
                |newer, older| (created(newer), &newer.id) > (created(older), &older.id)
            )
    );
    me.close_room(&listed[0].id).await.unwrap();
    me.accept_invite(&others_room.id, SeatChoice::default()).await.unwrap();
    assert_eq!(
        (me.rooms(false).await.unwrap().len(), me.rooms(true).await.unwrap().len()),
        (500, 501)
    );
}
