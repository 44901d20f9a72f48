//! The feed of results, players' histories and statistics, and the webhooks about them.

use std::{fs, time::Duration};

use futures_util::future::join_all;
use noughts_proto::v1::result_service_client::ResultServiceClient;

use crate::harness::{ErrorReason::*, *};

in_layouts! {
    every_kind_of_game_is_in_the_feed_and_only_played_ones_are_counted: one_process, postgres;
    a_reader_who_keeps_up_gets_each_result_once_and_in_order: one_process, replicas;
    a_history_is_filtered_and_paged_and_only_its_player_or_a_key_reads_it: one_process, postgres;
    results_and_deletions_are_posted_and_a_deletion_reaches_all_that_is_kept: one_process, replicas;
    results_and_actions_go_with_their_rooms_and_a_cursor_goes_on: one_process, postgres;
}

fn score(stats: &GetPlayerStatsResponse) -> [i32; 3] {
    [stats.wins, stats.draws, stats.losses]
}

async fn every_kind_of_game_is_in_the_feed_and_only_played_ones_are_counted(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let mut table = suite.fixture(|it| it.metadata("round", "1")).await;
    table.play(&FIRST_WINS).await;
    let (ana, any) = (table.x.clone(), SeatChoice::default);
    let mut friendly =
        Table::playing_by(Some(Rules::board(4, 4, 3)), ana.clone(), suite.guest().await).await;
    friendly.play(&[0, 1]).await;
    suite.moderator().end_game(&friendly.room.id, 1, None).await.unwrap();
    friendly.rematch().await;
    friendly.o.resign(&friendly.room).await.unwrap();
    let shared = ana.start_shared_game(any(), any(), None).await.unwrap();
    let mut shared = Table { x: ana.clone(), o: ana.clone(), room: shared };
    shared.play(&FIRST_WINS).await;
    let solo = ana.start_computer_game("nino", any(), None).await.unwrap();
    ana.close_room(&solo.id).await.unwrap();

    let feed = suite.backend().feed(5).await;
    let ending = |it: &FinishedGame| it.game.as_ref().unwrap().result.as_ref().unwrap().reason();
    assert_eq!(
        Vec::from_iter(feed.iter().map(|it| (
            it.mode(),
            ending(it),
            it.played,
            &*it.o_external_id
        ))),
        [
            (RoomMode::Match, EndReason::Line, true, "Ben"),
            (RoomMode::Invite, EndReason::Ruling, true, ""),
            (RoomMode::Invite, EndReason::Resignation, false, ""),
            (RoomMode::SharedDevice, EndReason::Line, true, "Ana"),
            (RoomMode::Computer, EndReason::Abandoned, false, ""),
        ]
    );
    assert_eq!((&feed[0].game, &*feed[0].metadata["round"]), (&table.room.game, "1"));
    let stats = ana.stats(ResultFilter::default()).await.unwrap();
    assert_eq!(score(&stats), [1, 1, 0]);
    let boards =
        stats.boards.iter().map(|it| (it.rules.unwrap().width, it.mode(), it.wins, it.draws));
    assert_eq!(Vec::from_iter(boards), [(3, RoomMode::Match, 1, 0), (4, RoomMode::Invite, 0, 1)]);
}

async fn a_reader_who_keeps_up_gets_each_result_once_and_in_order(layout: Layout) {
    const ROOMS: usize = 12;
    const GAMES: i32 = 10;
    let suite = Suite::with_keys(layout, &[]);
    let playing = (0..ROOMS).map(async |_| {
        let me = suite.guest().await;
        let mut room =
            me.start_shared_game(SeatChoice::default(), SeatChoice::default(), None).await.unwrap();
        for _ in 0..GAMES {
            room = me.offer_rematch(&me.resign(&room).await.unwrap()).await.unwrap();
        }
        room.id
    });
    let backend = suite.backend();
    let (rooms, feed) = tokio::join!(join_all(playing), backend.feed(ROOMS * GAMES as usize));
    for room in rooms {
        let games =
            feed.iter().filter(|it| it.room_id == room).map(|it| it.game.as_ref().unwrap().number);
        assert_eq!(Vec::from_iter(games), Vec::from_iter(1..=GAMES));
    }
    assert_eq!(suite.backend().feed(0).await, feed);
    refused(backend.results("nonsense").await, InvalidRequest);
}

async fn a_history_is_filtered_and_paged_and_only_its_player_or_a_key_reads_it(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let mut table = suite.fixture(|it| it.series(Series::first_to(3)).metadata("round", "1")).await;
    for _ in 0..3 {
        table.play(&FIRST_WINS).await;
        table.rematch().await;
    }
    let (ana, backend) = (table.x.clone(), suite.backend());
    let mut friendly = Table::seat(ana.clone(), suite.guest().await).await;
    friendly.play(&CATS_GAME).await;
    let feed = backend.feed(4).await;
    let second_end = system_time(feed[1].game.as_ref().unwrap().end_time);

    let all = ResultFilter::default;
    for (filter, games, expected) in [
        (all(), &[3, 2, 1, 0][..], [2, 1, 1]),
        (all().opponent("ext:Ben"), &[2, 1, 0], [2, 0, 1]),
        (all().opponent("nino"), &[], [0, 0, 0]),
        (all().mode(RoomMode::Invite), &[3], [0, 1, 0]),
        (all().since(second_end), &[3, 2, 1], [1, 1, 1]),
        (all().before(second_end), &[0], [1, 0, 0]),
    ] {
        let filter = filter.player("ext:Ana");
        let page = backend.player_results(filter.clone(), "").await.unwrap();
        assert_eq!(page.results, Vec::from_iter(games.iter().map(|&index| feed[index].clone())));
        assert_eq!(score(&backend.stats(filter).await.unwrap()), expected);
    }

    let (mut own, mut request) =
        (Vec::new(), ListPlayerResultsRequest { page_size: 3, ..Default::default() });
    for is_last in [false, true] {
        let page = ResultServiceClient::new(ana.wire())
            .list_player_results(request.clone())
            .await
            .unwrap()
            .into_inner();
        assert_eq!(page.next_page_token.is_empty(), is_last);
        request.page_token = page.next_page_token;
        own.extend(page.results);
    }
    assert!(own.iter().map(|it| &it.id).eq(feed.iter().rev().map(|it| &it.id)));
    assert!(own.iter().all(|it| it.metadata.is_empty()
        && it.x_external_id.is_empty()
        && it.o_external_id.is_empty()));
    refused(ana.stats(all().player(&table.o.id)).await, NotAllowed);
    refused(ana.player_results(all().opponent("ext:Ben"), "").await, NotAllowed);
    refused(backend.stats(all().player("ext:nobody")).await, PlayerNotFound);
}

async fn results_and_deletions_are_posted_and_a_deletion_reaches_all_that_is_kept(layout: Layout) {
    let hook = Receiver::start().await;
    let mut suite = Suite::stopped(layout, &[KEY_FLAGS[0], "--webhook-results=on"]);
    suite.flags.extend(hook.webhook_flags());
    suite.has_notifier = true;
    suite.restart();
    let posted = async |kind: &str| {
        let of_kind =
            || hook.posts().iter().map(|post| post.json()).find(|json| json["type"] == kind);
        eventually(async || of_kind()).await["data"].take()
    };
    let mut table = suite.fixture(|it| it.metadata("note", "Ben's final")).await;
    let _watching =
        (table.x.stream(&table.room, None).await, table.o.stream(&table.room, None).await);
    table.play(&FIRST_WINS).await;
    let (backend, result) = (suite.backend(), posted("game.finished").await["result"].take());
    assert_eq!(
        (&result["id"], &result["oExternalId"]),
        (&backend.feed(1).await[0].id.clone().into(), &"Ben".into())
    );

    backend.suspend_player("ext:Ben", None, "Ben was rude").await.unwrap();
    backend.rename_player("ext:Ben", "Benny", true).await.unwrap();
    let export = format!("{:?}", backend.export_player("ext:Ben").await.unwrap());
    assert!(
        ["external_id: \"Ben\"", "Ben's final", "Ben was rude", "Benny"]
            .iter()
            .all(|it| export.contains(it)),
        "{export}"
    );
    for _ in 0..2 {
        backend.delete_player("ext:Ben").await.unwrap();
    }
    assert_eq!(
        posted("player.deleted").await,
        serde_json::json!({ "playerId": table.o.id, "externalId": "Ben" })
    );
    let kept =
        async || format!("{:?}", (backend.feed(1).await, backend.actions(None, "").await.unwrap()));
    eventually(async || (!kept().await.contains("Ben")).then_some(())).await;
    assert_eq!(score(&table.x.stats(ResultFilter::default()).await.unwrap()), [1, 0, 0]);
    assert_ne!(suite.member("Ben").await.id, table.o.id);
}

async fn results_and_actions_go_with_their_rooms_and_a_cursor_goes_on(layout: Layout) {
    let mut suite = Suite::stopped(layout, &[KEY_FLAGS[0], "--delete-after=30d"]);
    suite.fake_the_clock();
    suite.restart();
    let (backend, mut table) = (suite.backend(), suite.fixture(|it| it.request_id("final")).await);
    table.play(&FIRST_WINS).await;
    backend.revoke_tokens("ext:Ben").await.unwrap();
    let cursor = backend.wait_results("").await.unwrap().cursor;

    suite.kill_all();
    suite.skip(Duration::from_hours(31 * 24));
    suite.restart();
    until_refused(RoomNotFound, async || backend.room(&table.room.id).await).await;
    eventually(async || backend.actions(None, "").await.unwrap().actions.is_empty().then_some(()))
        .await;
    for table in ["results", "player_results", "player_totals", "requests"] {
        assert_eq!(
            suite.sql("rooms", &format!("SELECT 'left' FROM {table}")).await,
            [""; 0],
            "{table}"
        );
    }
    let mut later = suite.fixture(|it| it).await;
    later.play(&FIRST_WINS).await;
    assert_eq!(backend.wait_results(&cursor).await.unwrap().results[0].room_id, later.room.id);
}

#[tokio::test]
async fn a_cursor_from_after_a_restored_backup_is_stale_even_when_its_number_is_given_again() {
    let mut suite = Suite::with_keys(Layout::OneProcess, &[]);
    let play = async |suite: &Suite, cursor: &str| {
        suite.fixture(|it| it).await.play(&FIRST_WINS).await;
        suite.backend().wait_results(cursor).await.unwrap().cursor
    };
    let kept = play(&suite, "").await;
    output_of(&mut suite.tool(&["backup", "saved"]));
    let lost = play(&suite, &kept).await;

    suite.kill_all();
    let data = suite.folder.path().join("noughts-data");
    fs::remove_dir_all(&data).unwrap();
    fs::rename(suite.folder.path().join("saved"), data).unwrap();
    suite.restart();
    refused(suite.backend().results(&lost).await, StaleRequest);
    play(&suite, &kept).await;
    refused(suite.backend().results(&lost).await, StaleRequest);
}
