//! Finding a stranger.

use std::{collections::HashMap, time::Duration};

use futures_util::future::join_all;
use tonic::Streaming;

use crate::harness::{find_match_response::Progress, *};

in_layouts! {
    equal_wishes_are_paired_and_the_longer_wait_is_x: one_process, replicas;
    a_search_from_a_second_device_ends_the_first: one_process, replicas;
    of_one_who_leaves_and_one_who_arrives_both_get_a_room_or_neither: one_process, replicas;
    a_crowd_is_paired_two_by_two: one_process, replicas;
    only_searches_in_the_same_pool_meet: one_process, postgres;
    a_private_room_is_found_by_both_and_by_a_search_that_is_sent_again: one_process, replicas;
    a_search_that_is_sent_again_after_a_crash_gets_one_room: one_process, replicas;
    a_stranger_who_never_moves_costs_thirty_seconds_and_no_rating: one_process, postgres;
    a_pair_is_owed_its_room_while_rooms_is_down: four_processes, replicas;
}

fn named(request_id: &str) -> FindMatchRequest {
    FindMatchRequest { request_id: request_id.into(), ..FindMatchRequest::default() }
}

async fn found(search: &mut Streaming<FindMatchResponse>) -> Room {
    let (mut messages, ended) = drain(search).await;
    ended.unwrap();
    match messages.pop().and_then(|last| last.progress) {
        Some(Progress::Room(room)) => room,
        other => panic!("it ended with {other:?}"),
    }
}

async fn equal_wishes_are_paired_and_the_longer_wait_is_x(layout: Layout) {
    let suite = Suite::with_flags(layout, &["--public-names=typed"]);
    let as_odo = FindMatchRequest { character_id: "odo".into(), ..named("") };
    let (first, second) = (suite.guest().await, suite.guest().await);
    let mut waiting =
        first.search(FindMatchRequest { name: Some(" Ana ".into()), ..as_odo.clone() }).await;
    let four_by_four = Rules { width: 4, height: 4, line_length: 3, ..Rules::default() };
    let mut others = Vec::new();
    for (rules, rated) in [(None, true), (Some(four_by_four), false)] {
        let other = suite.guest().await;
        others.push((other.search(FindMatchRequest { rules, rated, ..named("") }).await, other));
    }

    let spelled_out = Rules {
        width: 3,
        height: 3,
        line_length: 3,
        starter: Starter::Alternate.into(),
        ..Rules::default()
    };
    let room =
        found(&mut second.search(FindMatchRequest { rules: Some(spelled_out), ..as_odo }).await)
            .await;
    assert_eq!(found(&mut waiting).await, room);
    assert_eq!(players(&room), [&first.id, &second.id]);
    let seats =
        [&room.x, &room.o].map(|it| it.clone().unwrap()).map(|it| it.name + " " + &it.character_id);
    assert_eq!(seats, ["Ana odo", "Pip pip"]);
    assert_eq!(
        (room.mode(), room.status(), room.rated),
        (RoomMode::QuickMatch, RoomStatus::Playing, false)
    );
    for (_, other) in &others {
        assert_eq!(other.rooms(true).await.unwrap(), []);
        refused(other.accept_invite(&room.url, SeatChoice::default()).await, ErrorReason::RoomFull);
    }
    assert_eq!(second.rooms(false).await.unwrap(), [room]);
}

async fn only_searches_in_the_same_pool_meet(layout: Layout) {
    let suite = Suite::start(layout);
    let in_pool = |pool: &str| FindMatchRequest { pool: pool.into(), ..named("") };
    let (first, second) = (suite.guest().await, suite.guest().await);
    let (mut waiting, mut others) = (first.search(in_pool("class 4")).await, Vec::new());
    for pool in ["", "class 5", &"é".repeat(32)] {
        others.push(suite.guest().await.search(in_pool(pool)).await);
    }
    for request in
        [in_pool(&"x".repeat(65)), FindMatchRequest { rated: true, ..in_pool("class 4") }]
    {
        refused(second.raw_matchmaking().find_match(request).await, ErrorReason::InvalidRequest);
    }
    let mut arriving = second.find_match_in("class 4", SeatChoice::default(), None);
    next_news(&mut arriving).await;
    assert_eq!(players(&found(&mut waiting).await), [&first.id, &second.id]);
}

#[tokio::test]
async fn those_who_wait_alone_in_their_pools_cause_no_writes_to_their_tickets() {
    let mut suite = Suite::stopped(Layout::OneProcess, &["--secret", SECRET]);
    suite.database_url = Some(fresh_database());
    suite.restart();
    let alone = async |pool: i32| {
        suite.guest().await.search(FindMatchRequest { pool: pool.to_string(), ..named("") }).await
    };
    let _waiting = join_all((0..20).map(alone)).await;
    // `xmin` is the transaction that last wrote a row.
    let writers = async |table| {
        suite.sql("matchmaking", &format!("SELECT xmin FROM {table} ORDER BY xmin::text")).await
    };
    let (tickets, worker) = (writers("tickets").await, writers("workers").await);
    eventually(async || (writers("workers").await != worker).then_some(())).await;
    Table::of_strangers(None, suite.guest().await, suite.guest().await).await;
    assert_eq!((tickets.len(), writers("tickets").await), (20, tickets));
}

async fn a_search_from_a_second_device_ends_the_first(layout: Layout) {
    let suite = Suite::start(layout);
    let me = suite.guest().await;
    let mut earlier = me.search(named("")).await;
    for request_id in ["", "twice", "twice"] {
        let later = suite.visitor().bearing(&me.token).search(named(request_id)).await;
        refused(drain(&mut earlier).await.1, ErrorReason::StaleRequest);
        earlier = later;
    }
    let (partner, latecomer) = (suite.guest().await, suite.guest().await);
    let room = found(&mut partner.search(named("")).await).await;
    assert_eq!(found(&mut earlier).await, room);
    let _still_waiting = latecomer.search(named("")).await;
    assert_eq!(me.rooms(true).await.unwrap(), [room]);
}

async fn of_one_who_leaves_and_one_who_arrives_both_get_a_room_or_neither(layout: Layout) {
    let suite = Suite::start(layout);
    let rounds = (3..15).map(async |width| {
        let rules = Some(Rules { width, height: 3, line_length: 3, ..Rules::default() });
        let wish = FindMatchRequest { rules, ..named("") };
        let (leaving, arriving, last) = tokio::join!(suite.guest(), suite.guest(), suite.guest());
        let search = leaving.search(wish.clone()).await;
        let leave = async {
            // At different points of the other's arrival.
            tokio::time::sleep(Duration::from_millis(2 * (width as u64 - 3))).await;
            drop(search);
        };
        let ((), mut stayed) = tokio::join!(leave, arriving.search(wish.clone()));
        let _last_search = last.search(wish).await;
        let room = found(&mut stayed).await;
        let leavers_rooms = leaving.rooms(true).await.unwrap();
        if players(&room) == [&leaving.id, &arriving.id] {
            assert_eq!(leavers_rooms, [room]);
        } else {
            assert_eq!((players(&room), leavers_rooms), ([&*arriving.id, &last.id], vec![]));
        }
    });
    join_all(rounds).await;
}

async fn a_crowd_is_paired_two_by_two(layout: Layout) {
    let suite = Suite::start(layout);
    let crowd = join_all((0..60).map(|_| suite.guest())).await;
    let rooms =
        join_all(crowd.iter().map(async |me| found(&mut me.search(named("1")).await).await)).await;
    let mut seated = HashMap::<_, Vec<&str>>::new();
    for (me, room) in crowd.iter().zip(&rooms) {
        assert!(players(room).contains(&&*me.id));
        assert_eq!(me.rooms(true).await.unwrap().len(), 1);
        seated.entry(&room.id).or_default().push(&me.id);
    }
    assert!(seated.values().all(|players| players.len() == 2), "{seated:?}");
}

async fn a_search_that_is_sent_again_after_a_crash_gets_one_room(layout: Layout) {
    let mut suite = Suite::start(layout);
    let (first, second) = (suite.guest().await, suite.guest().await);
    let mut search = first.find_match(SeatChoice::default(), None, false);
    next_news(&mut search).await;
    suite.restart();
    let is_searching = next_news(&mut search).await.progress;
    assert!(matches!(is_searching, Some(Progress::Searching(_))));
    let second = second.at(&suite.url());
    second.me().await.unwrap();
    let room = found(&mut second.search(named("mine")).await).await;
    assert_eq!(next_news(&mut search).await.progress, Some(Progress::Room(room.clone())));
    assert!(search.next().await.unwrap().is_none());

    let moved = first.make_move(&room, 4).await.unwrap();
    suite.restart();
    let second = second.at(&suite.url());
    second.me().await.unwrap();
    assert_eq!(found(&mut second.search(named("mine")).await).await, moved);
}

async fn a_stranger_who_never_moves_costs_thirty_seconds_and_no_rating(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut table = Table::of_strangers(None, suite.guest().await, suite.guest().await).await;
    table.play(&[4]).await;
    let mut stream = table.x.stream(&table.room, None).await.unwrap();
    suite.skip(Duration::from_secs(30));
    let closed = room_until(&mut stream, |room| room.status() == RoomStatus::Closed).await;
    assert_eq!(
        (ending(&closed), closed.close_time),
        ((Mark::Unspecified, EndReason::Abandoned), table.room.expire_time)
    );

    // Results are counted in order, so this one shows that the other never will be.
    let mut table = Table::of_strangers(None, table.x, table.o).await;
    table.play(&FIRST_WINS).await;
    table.counted().await;
    assert_eq!(table.x.leaderboard(None, "").await.unwrap().my_entry.unwrap().games, 1);
}

async fn a_pair_is_owed_its_room_while_rooms_is_down(layout: Layout) {
    let mut suite = Suite::start(layout);
    let (first, second, third) = tokio::join!(suite.guest(), suite.guest(), suite.guest());
    suite.kill("rooms");
    let searches = (first.search(named("a")).await, second.search(named("b")).await);
    let rated = FindMatchRequest { rated: true, ..named("c") };
    let other_device = (first.search(rated.clone()).await, third.search(rated.clone()).await);
    // Nothing is left of the pair but what was stored.
    suite.kill("matchmaking");
    drop((searches, other_device));
    suite.revive("matchmaking");
    suite.revive("rooms");
    let room = eventually(async || first.rooms(true).await.unwrap().pop()).await;
    assert_eq!(players(&room), [&first.id, &second.id]);
    second.me().await.unwrap();
    assert_eq!(found(&mut second.search(named("b")).await).await, room);
    first.me().await.unwrap();
    assert_eq!(found(&mut first.search(rated).await).await, room);
}

/// Or the next search of a player who has finished that game would be given it again.
#[tokio::test]
async fn nobody_hears_of_a_room_while_it_is_still_owed() {
    let suite = Suite::start(Layout::Replicas);
    let database = suite.database_url.as_ref().unwrap();
    psql(
        database,
        "CREATE SEQUENCE noughts_matchmaking.tries;
         CREATE FUNCTION noughts_matchmaking.fail_twice() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             IF nextval('noughts_matchmaking.tries') <= 2 THEN RAISE 'not yet'; END IF;
             RETURN OLD;
         END $$;
         CREATE TRIGGER fail_twice BEFORE DELETE ON noughts_matchmaking.pairs
         FOR EACH ROW EXECUTE FUNCTION noughts_matchmaking.fail_twice()",
    );
    let (first, second) = tokio::join!(suite.guest(), suite.guest());
    let (_waiting, mut search) = (first.search(named("a")).await, second.search(named("b")).await);
    found(&mut search).await;
    assert_eq!(psql(database, "SELECT count(*) FROM noughts_matchmaking.pairs").trim(), "0");
}

#[tokio::test]
async fn a_bad_request_is_refused_and_leaves_the_search_before_it() {
    let suite = Suite::start(Layout::OneProcess);
    let me = suite.guest().await;
    let mut search = me.search(named("")).await;
    let rules = Some(Rules { width: 20, height: 3, line_length: 3, ..Rules::default() });
    for (request, reason) in [
        (FindMatchRequest { name: Some("\n".into()), ..named("") }, ErrorReason::InvalidName),
        (
            FindMatchRequest { character_id: "nobody".into(), ..named("") },
            ErrorReason::CharacterNotFound,
        ),
        (FindMatchRequest { rules, ..named("") }, ErrorReason::InvalidRules),
        (named(&"x".repeat(129)), ErrorReason::InvalidRequest),
    ] {
        refused(me.raw_matchmaking().find_match(request).await, reason);
    }
    refused(
        suite.visitor().raw_matchmaking().find_match(named("")).await,
        ErrorReason::TokenMissing,
    );
    let _partner = suite.guest().await.search(named("")).await;
    assert_eq!(players(&found(&mut search).await)[0], me.id);
}

async fn a_private_room_is_found_by_both_and_by_a_search_that_is_sent_again(layout: Layout) {
    let suite = Suite::with_flags(layout, &["--private-rooms=on"]);
    let (ana, ben) = (suite.guest().await, suite.guest().await);
    let mut waiting = ana.search(named("once")).await;
    let room = found(&mut ben.search(named("once")).await).await;
    assert!(room.private);
    assert_eq!(found(&mut waiting).await.id, room.id);
    assert_eq!(found(&mut ana.search(named("once")).await).await.id, room.id);
}
