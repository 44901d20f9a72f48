//! The settings by which only the backend decides who exists, who meets and what they are called.

use std::fs;

use noughts_client::Error;

use crate::harness::{ErrorReason::*, *};

fn status_of(suite: &Suite, path: &str) -> String {
    http_get(&format!("{}{path}", suite.url())).split(' ').nth(1).unwrap().into()
}

#[tokio::test]
async fn what_is_disabled_is_gone_and_matches_and_the_computer_still_play() {
    let all = "--disable=guests,invites, quick-match,Leaderboard,coach,web-app";
    let suite = Suite::with_keys(Layout::OneProcess, &[all]);
    let mut table = suite.fixture(|it| it).await;
    let (ana, room, any) = (table.x.clone(), table.room.clone(), SeatChoice::default);
    assert_eq!(ana.server_info().await.unwrap().features, [""; 0]);
    for answer in [
        ana.create_guest(None).await.map(drop),
        ana.create_invite(any(), None).await.map(drop),
        ana.accept_invite(&room.id, any()).await.map(drop),
        ana.find_match(any(), None, false).next().await.map(drop),
        ana.with_websocket().find_match(any(), None, false).next().await.map(drop),
        ana.leaderboard(None, "").await.map(drop),
        ana.analyze(room.position().unwrap()).await.map(drop),
        ana.choose_move("nino", room.position().unwrap(), None).await.map(drop),
        ana.review(None, game(&room)).await.map(drop),
    ] {
        assert!(
            matches!(&answer, Err(Error::Invalid(why)) if why.contains("without this feature")),
            "{answer:?}"
        );
    }
    let pages = [
        "/",
        &format!("/r/{}", room.id),
        "/service-worker.js",
        "/client/noughts.js",
        "/art/pip.svg",
        "/console",
    ];
    assert_eq!(
        pages.map(|path| status_of(&suite, path)),
        ["404", "404", "404", "200", "200", "200"]
    );

    table.play(&FIRST_WINS).await;
    let solo = ana.start_computer_game("nino", any(), None).await.unwrap();
    let mut stream = ana.stream(&ana.make_move(&solo, 4).await.unwrap(), None).await.unwrap();
    room_until(&mut stream, |room| game(room).moves.len() == 2).await;
}

#[tokio::test]
async fn every_kind_of_room_can_be_made_private_and_linked_elsewhere() {
    let flags =
        ["--private-rooms=on", "--room-link=https://site.example/jogo?sala={id}&v=2", KEY_FLAGS[0]];
    let suite = Suite::with_flags(Layout::OneProcess, &flags);
    let (me, visitor, any) = (suite.guest().await, suite.visitor(), SeatChoice::default);
    let mut strangers = Table::of_strangers(None, me.clone(), suite.guest().await).await;
    for room in [
        &strangers.room,
        &Table::seat(me.clone(), suite.guest().await).await.room,
        &me.start_computer_game("nino", any(), None).await.unwrap(),
        &me.start_shared_game(any(), any(), None).await.unwrap(),
        &suite.fixture(|it| it.spectator(&me.id)).await.room,
    ] {
        assert_eq!(room.url, format!("https://site.example/jogo?sala={}&v=2", room.id));
        refused(visitor.room(&room.url).await, RoomNotFound);
        assert!(me.room(&room.url).await.unwrap().room.unwrap().private);
    }
    strangers.play(&FIRST_WINS).await;
    strangers.counted().await;
    refused(visitor.rating_changes(&strangers.room.id).await, RoomNotFound);
    assert_eq!(status_of(&suite, "/console"), "404");
}

#[tokio::test]
async fn a_blocked_word_is_refused_in_every_new_name_but_an_old_name_stays() {
    let mut suite = Suite::with_keys(Layout::OneProcess, &[]);
    let (old, backend) = (suite.member("Bobão").await, suite.backend());
    // As Notepad saves "Unicode".
    let utf16 = "\u{feff}bobao\r\nass\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(suite.folder.path().join("words.txt"), Vec::from_iter(utf16)).unwrap();
    suite.flags.push("--blocked-names=words.txt".into());
    suite.restart();

    let (me, rude) = (suite.guest().await, "o BO\u{200b}BÃO");
    let (seat, invite) = (|| SeatChoice::default().name(rude), old.host().await);
    refused(me.create_guest(Some(rude)).await, InvalidName);
    refused(me.rename(rude).await, InvalidName);
    refused(me.create_invite(seat(), None).await, InvalidName);
    refused(me.accept_invite(&invite.id, seat()).await, InvalidName);
    refused(me.start_computer_game("nino", seat(), None).await, InvalidName);
    refused(me.start_shared_game(SeatChoice::default(), seat(), None).await, InvalidName);
    refused(backend.ensure_player(Member::new("7").name(rude)).await, InvalidName);
    refused(backend.rename_player(&me.id, rude, false).await, InvalidName);
    me.rename("Cassandra").await.unwrap();
    assert_eq!(suite.member("Bobão").await.id, old.id);
}
