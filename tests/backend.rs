//! Keys, the backend's players, and the tokens that it issues.

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::future::join_all;
use noughts_client::Update;

use crate::harness::{ErrorReason::*, *};

in_layouts! {
    one_external_id_is_one_player_also_in_a_race: one_process, replicas;
    a_bad_request_is_refused_and_changes_nothing: one_process;
    signing_out_everywhere_ends_the_other_tokens_and_can_be_repeated: one_process, replicas;
    a_token_expires_and_nothing_prolongs_it: one_process;
    the_client_fetches_a_new_token_and_its_calls_and_watches_go_on: one_process;
}

async fn one_external_id_is_one_player_also_in_a_race(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let id = "pupil 7/ü'; --";
    let racing =
        (0..8).map(async |_| suite.backend().ensure_player(Member::new(id)).await.unwrap());
    let replies = join_all(racing).await;
    let ids = HashSet::<_>::from_iter(replies.iter().map(|it| it.player.clone().unwrap().id));
    assert_eq!((ids.len(), replies.iter().filter(|it| it.created).count()), (1, 1));

    let backend = suite.backend();
    let ensure = async |member| backend.ensure_player(member).await.unwrap().player.unwrap();
    let locked = ensure(Member::new(id).name("Ana").name_locked(true)).await;
    assert_eq!(ensure(Member::new(id)).await, locked);
    assert!(
        ids.contains(&locked.id) && !ids.contains(&ensure(Member::new(id.to_uppercase())).await.id)
    );

    let ana =
        backend.bearing(&backend.issue_token(&format!("ext:{id}"), None).await.unwrap().token);
    refused(ana.rename("Worse").await, NotAllowed);
    let seat = || SeatChoice::default().name("Worse");
    assert_eq!(names(&ana.start_shared_game(seat(), seat(), None).await.unwrap()), ["Ana"; 2]);
    let mut table = Table::of_strangers(None, ana.clone(), suite.guest().await).await;
    assert!(names(&table.room).contains(&"Ana"));
    table.play(&FIRST_WINS).await;
    table.counted().await;
    assert_eq!(
        ana.leaderboard(None, "").await.unwrap().my_entry.unwrap().player.unwrap().name,
        "Ana"
    );
}

async fn a_bad_request_is_refused_and_changes_nothing(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let (backend, ana, _) = (suite.backend(), suite.member("Ana").await, suite.member("Ben").await);
    for (member, reason) in [
        (Member::new(""), InvalidRequest),
        (Member::new("x".repeat(257)), InvalidRequest),
        (Member::new("a\0b"), InvalidRequest),
        (Member::new("new").name("\u{200b}"), InvalidName),
        (Member::new("new").oidc_subject("no provider is set"), InvalidRequest),
    ] {
        refused(backend.ensure_player(member).await, reason);
    }
    refused(backend.issue_token("ext:new", None).await, PlayerNotFound);
    for ttl in [Duration::ZERO, Duration::MAX] {
        refused(backend.issue_token(&ana.id, Some(ttl)).await, InvalidRequest);
    }
    let fixture = || NewMatch::between("ext:Ana", "ext:Ben");
    for (fixture, reason) in [
        (NewMatch::between("ext:Ana", "ext:ben"), PlayerNotFound),
        (NewMatch::between("ext:Ana", &ana.id), InvalidRequest),
        (fixture().spectator("nobody"), PlayerNotFound),
        (fixture().rules(Rules::board(3, 3, 4)), InvalidRules),
        (fixture().series(Series::first_to(0)), InvalidRequest),
        (fixture().series(Series::first_to(3).with_max_games(2)), InvalidRequest),
        (fixture().turn_limit(Duration::from_secs(9)), InvalidRequest),
        (fixture().turn_limit(Duration::from_hours(7 * 24 + 1)), InvalidRequest),
        (fixture().metadata("k", "v".repeat(2048)), InvalidRequest),
        (fixture().request_id("r".repeat(129)), InvalidRequest),
    ] {
        refused(backend.create_match(fixture).await, reason);
    }
    assert_eq!(backend.search_players("", "").await.unwrap().players.len(), 2);
    assert_eq!(backend.search_rooms("", "").await.unwrap().rooms, []);
}

async fn signing_out_everywhere_ends_the_other_tokens_and_can_be_repeated(layout: Layout) {
    let suite = Suite::start(layout);
    let me = suite.guest().await;
    let (code, elsewhere) =
        (me.create_device_code().await.unwrap().code, suite.visitor().bearing(&me.token));
    let mut inbox = elsewhere.inbox_stream().await;
    let sign_out = async |request_id: &str| {
        let request = SignOutEverywhereRequest { request_id: request_id.into() };
        player_service_client::PlayerServiceClient::new(me.wire())
            .sign_out_everywhere(request)
            .await
    };
    let token = sign_out("mine").await.unwrap().into_inner().token;

    refused(drain(&mut inbox).await.1, TokenInvalid);
    refused(elsewhere.rooms(true).await, TokenInvalid);
    refused(elsewhere.redeem_device_code(&code).await, CodeNotFound);
    refused(elsewhere.delete_me().await, TokenInvalid);
    refused(sign_out("a thief's").await, TokenInvalid);
    assert_eq!(sign_out("mine").await.unwrap().into_inner().token, token);
    assert_eq!(me.bearing(&token).me().await.unwrap().player.unwrap().id, me.id);
}

async fn a_token_expires_and_nothing_prolongs_it(layout: Layout) {
    let mut suite = Suite::stopped(layout, &KEY_FLAGS);
    suite.fake_the_clock();
    suite.restart();
    let ana = suite.member("Ana").await;
    suite.skip(Duration::from_hours(23));
    let renewed = ana.bearing(&ana.me().await.unwrap().token);
    refused(renewed.create_device_code().await, NotAllowed);
    let room = renewed.host().await;
    suite.skip(Duration::from_hours(1));
    for caller in [ana.clone(), renewed.clone().unary(), renewed.by_websocket()] {
        refused(caller.close_room(&room.id).await, TokenExpired);
    }

    let brief = suite.backend().issue_token(&ana.id, Some(Duration::from_secs(1))).await.unwrap();
    let watching =
        async { drain(&mut ana.bearing(&brief.token).stream(&room, None).await?).await.1 };
    refused(watching.await, TokenExpired);
}

async fn the_client_fetches_a_new_token_and_its_calls_and_watches_go_on(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let (visitor, backend) = (suite.visitor(), suite.backend());
    for client in [(*visitor).clone(), visitor.without_play(), visitor.with_websocket()] {
        let Table { o: ben, room, .. } = suite.fixture(|it| it).await;
        let (fetches, site) = (Arc::new(AtomicU32::new(0)), (*backend).clone());
        let count = fetches.clone();
        let ana =
            client.with_token_source(move || {
                // The first token is over by the time that it is used, and the second soon after.
                let ttl =
                    [1, 1_000_000, 3_600_000_000][count.fetch_add(1, Relaxed).min(2) as usize];
                let site = site.clone();
                async move {
                    Ok(site.issue_token("ext:Ana", Some(Duration::from_micros(ttl))).await?.token)
                }
            });
        let room = ana.make_move(&room, 4).await.unwrap();
        let mut watch = ana.watch_room(&room.id, None);
        while fetches.load(Relaxed) < 3 {
            assert!(matches!(watch.next().await, Ok(Some(Update::News(_)))));
        }
        let room = ben.make_move(&room, 0).await.unwrap();
        while next_news(&mut watch).await.room.as_ref() != Some(&room) {}

        backend.revoke_tokens("ext:Ana").await.unwrap();
        eventually(async || {
            ana.me().await.map(|_| fetches.load(Relaxed) == 4).unwrap().then_some(())
        })
        .await;
        ana.make_move(&room, 8).await.unwrap();
    }
    let foreign = visitor.with_token_source(|| async { Ok("1.from-another-server".into()) });
    refused(foreign.me().await, TokenInvalid);
    refused(foreign.watch_inbox().next().await, TokenInvalid);
}

#[tokio::test]
async fn guesses_at_a_key_are_limited_and_no_key_is_logged() {
    let mut suite = Suite::stopped(Layout::OneProcess, &KEY_FLAGS);
    suite.has_limits = true;
    suite.set_variables(&[("RUST_LOG", "debug")]);
    suite.restart();
    let (backend, ana) = (suite.backend(), suite.member("Ana").await);
    let guess = backend.bearing(&API_KEY.replace('a', "b")).impatient();
    refused(guess.results("").await, TokenInvalid);
    until_refused(RateLimited, async || guess.results("").await).await;

    // Whoever shares the address goes on.
    suite.moderator().rename_player(&ana.id, "Ann", false).await.unwrap();
    ana.me().await.unwrap();
    let log = suite.process("gateway").log();
    assert!(log.contains("RenamePlayer") && !log.contains(API_KEY) && !log.contains(MODERATOR_KEY));
}
