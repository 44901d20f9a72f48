//! Finding, renaming, suspending and recovering players, and the record of who did it.

use std::{
    fs::File,
    time::{Duration, SystemTime},
};

use crate::harness::{ErrorReason::*, export_player_response::Part, *};

in_layouts! {
    a_player_is_found_by_any_part_of_a_name_and_renamed_in_every_seat: one_process, postgres;
    suspension_revocation_and_deletion_end_streams_at_every_gateway: one_process, replicas;
    a_suspended_player_is_off_the_leaderboard_until_the_time_is_up: one_process, postgres;
    a_ruling_and_a_cancellation_are_recorded_with_who_made_them: one_process, four_processes;
}

async fn a_player_is_found_by_any_part_of_a_name_and_renamed_in_every_seat(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let (moderator, backend, rude) =
        (suite.moderator(), suite.backend(), suite.member("Zé Grosseirão").await);
    let table = Table::seat(rude.clone(), suite.member("Ana 100%").await).await;
    let closed = rude.close_room(&rude.host().await.id).await.unwrap();
    let alias = rude.me().await.unwrap().player.unwrap().alias.to_uppercase();
    for (text, expected) in [
        ("SEIRAO", &[&rude.id][..]),
        (" zegros ", &[&rude.id]),
        (&alias, &[&rude.id]),
        (&rude.id.to_lowercase(), &[&rude.id]),
        ("ext:Ana 100%", &[&table.o.id]),
        ("%", &[&table.o.id]),
        ("", &[&table.o.id, &rude.id]),
        ("nobody at all", &[]),
    ] {
        let found = moderator.search_players(text, "").await.unwrap().players;
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| &it.player.as_ref().unwrap().id)),
            expected,
            "{text}"
        );
    }

    let mut stream = table.o.stream(&table.room, None).await.unwrap();
    refused(moderator.rename_player(&rude.id, " ", true).await, InvalidName);
    moderator.rename_player(&rude.id, "Gil", true).await.unwrap();
    room_until(&mut stream, |room| names(room)[0] == "Gil").await;
    eventually(async || (names(&rude.latest(&closed).await)[0] == "Gil").then_some(())).await;
    assert_eq!(moderator.search_rooms("seirao", "").await.unwrap().rooms, []);
    assert_eq!(moderator.search_rooms("ext:Zé Grosseirão", "").await.unwrap().rooms.len(), 2);

    // The site sends its own name at the next sign-in, and later a better one.
    for (sent, kept) in [("Zé Grosseirão", "Gil"), ("ze grosseirao", "Gil"), ("José", "José")] {
        let ensured = backend.ensure_player(Member::new("Zé Grosseirão").name(sent)).await.unwrap();
        assert_eq!(ensured.player.unwrap().name, kept);
    }
    let [action] = &moderator.actions(None, "").await.unwrap().actions[..] else {
        panic!("one change was made")
    };
    assert_eq!(
        [&action.actor, &action.player_name, &action.new_name],
        ["Dona Zoë", "Zé Grosseirão", "Gil"]
    );

    // Mending only a name's accents takes no name away.
    moderator.rename_player(&rude.id, "Jose", true).await.unwrap();
    let parts = backend.export_player(&rude.id).await.unwrap();
    let Part::Profile(profile) = &parts[0] else { panic!("{parts:?}") };
    assert_eq!(profile.removed_names, ["ze grosseirao"]);
}

/// Has a token's streams open at each gateway, in each protocol, while `change` is made.
async fn assert_cut_off<T>(
    suite: &Suite,
    room: &Room,
    token: &str,
    reason: ErrorReason,
    change: impl Future<Output = Result<T, noughts_client::Error>>,
) {
    let mut open = Vec::new();
    for device in [suite.visitor().bearing(token), suite.visitor().bearing(token)] {
        eventually(async || device.rooms(false).await.ok()).await;
        let mut watches =
            [device.watch_room(&room.id, None), device.with_websocket().watch_room(&room.id, None)];
        for watch in &mut watches {
            next_news(watch).await;
        }
        open.push((device.inbox_stream().await, watches, device));
    }
    change.await.unwrap();
    for (mut inbox, watches, device) in open {
        refused(drain(&mut inbox).await.1, reason);
        for mut watch in watches {
            // A deleted player's room closes, which may end the watch first.
            while watch.next().await.is_ok_and(|update| update.is_some()) {}
        }
        refused(device.make_move(room, 4).await, reason);
        refused(device.me().await, reason);
    }
}

async fn suspension_revocation_and_deletion_end_streams_at_every_gateway(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let (moderator, Table { x, room, .. }) = (suite.moderator(), suite.table().await);
    assert_cut_off(
        &suite,
        &room,
        &x.token,
        PlayerSuspended,
        moderator.suspend_player(&x.id, None, ""),
    )
    .await;
    refused(suite.backend().issue_token(&x.id, None).await, PlayerSuspended);
    moderator.lift_suspension(&x.id).await.unwrap();
    assert_cut_off(&suite, &room, &x.token, TokenInvalid, moderator.revoke_tokens(&x.id)).await;
    let code = suite.backend().recover_player(&x.id).await.unwrap().code;
    let token = x.redeem_device_code(&code).await.unwrap().token;
    assert_cut_off(&suite, &room, &token, TokenInvalid, moderator.delete_player(&x.id)).await;
    moderator.delete_player(&x.id).await.unwrap();
    refused(moderator.player(&x.id).await, PlayerNotFound);
}

#[tokio::test]
async fn a_gateway_goes_on_with_what_it_knew_while_matchmaking_is_away() {
    let mut suite = Suite::with_keys(Layout::FourProcesses, &[]);
    let Table { x, o, room } = suite.table().await;
    suite.moderator().suspend_player(&o.id, None, "").await.unwrap();
    suite.kill("gateway");
    suite.revive("gateway");
    suite.kill("matchmaking");
    refused(o.resign(&room).await, PlayerSuspended);
    x.make_move(&room, 4).await.unwrap();
}

async fn a_suspended_player_is_off_the_leaderboard_until_the_time_is_up(layout: Layout) {
    let mut suite = Suite::stopped(layout, &KEY_FLAGS);
    suite.fake_the_clock();
    suite.restart();
    let (moderator, visitor) = (suite.moderator(), suite.visitor());
    let mut table = Table::of_strangers(None, suite.guest().await, suite.guest().await).await;
    table.play(&FIRST_WINS).await;
    table.counted().await;
    let listed = async || visitor.leaderboard(None, "").await.unwrap().entries;
    let (before, hour) = (listed().await, Duration::from_hours(1));

    refused(
        moderator.suspend_player(&table.x.id, Some(SystemTime::now() - hour), "").await,
        InvalidRequest,
    );
    refused(moderator.suspend_player(&table.x.id, None, "\u{1b}[2J").await, InvalidRequest);
    let suspended = moderator
        .suspend_player(&table.x.id, Some(SystemTime::now() + hour), " spam\r\n& <b> ")
        .await
        .unwrap();
    assert_eq!(suspended.suspension.unwrap().reason, "spam\n& <b>");
    assert_eq!(listed().await, before[1..]);
    refused(
        suite.backend().create_match(NewMatch::between(&table.o.id, &table.x.id)).await,
        PlayerSuspended,
    );

    suite.skip(hour + Duration::from_mins(1));
    table.x.me().await.unwrap();
    eventually(async || (listed().await.len() == before.len()).then_some(())).await;
    assert_eq!(moderator.player(&table.x.id).await.unwrap().suspension, None);
}

async fn a_ruling_and_a_cancellation_are_recorded_with_who_made_them(layout: Layout) {
    let suite = Suite::with_keys(layout, &[]);
    let (moderator, mut table) =
        (suite.moderator(), suite.fixture(|it| it.series(Series::first_to(2)).private()).await);
    table.play(&[4]).await;
    refused(moderator.end_game(&table.room.id, 2, None).await, StaleRequest);
    let ruled = moderator.end_game(&table.room.url, 1, Some(Mark::O)).await.unwrap();
    assert_eq!(
        (ending(&ruled), ruled.status()),
        ((Mark::O, EndReason::Ruling), RoomStatus::GameOver)
    );
    moderator.end_game(&ruled.id, 1, Some(Mark::O)).await.unwrap();
    let cancelled = suite.backend().force_close_room(&ruled.id).await.unwrap();
    assert_eq!(
        (cancelled.status(), cancelled.series.unwrap().finished),
        (RoomStatus::Closed, false)
    );
    assert_eq!(
        moderator.inspect_room(&ruled.id).await.unwrap().events.len() as i64,
        cancelled.version
    );

    let actions = moderator.actions(Some(&table.o.id), "").await.unwrap().actions;
    assert_eq!(
        Vec::from_iter(actions.iter().map(|it| (it.kind(), &*it.actor, &it.room_id, it.winner()))),
        [
            (ActionKind::ForceCloseRoom, "api-key", &ruled.id, Mark::Unspecified),
            (ActionKind::EndGame, "Dona Zoë", &ruled.id, Mark::O)
        ]
    );

    let host = suite.guest().await;
    let left = host.close_room(&host.host().await.id).await.unwrap();
    moderator.force_close_room(&left.id).await.unwrap();
    assert_eq!(moderator.actions(Some(&host.id), "").await.unwrap().actions, []);
}

#[tokio::test]
async fn a_revocation_holds_for_a_token_that_is_newer_than_a_restored_backup() {
    let mut suite = Suite::with_keys(Layout::OneProcess, &[]);
    let (backend, ana) = (suite.backend(), suite.member("Ana").await);
    backend.revoke_tokens(&ana.id).await.unwrap();
    let later = ana.bearing(&backend.issue_token(&ana.id, None).await.unwrap().token);

    suite.kill_all();
    suite.sql("matchmaking", "UPDATE players SET generation = 0").await;
    suite.sql("matchmaking", "DELETE FROM revocations").await;
    suite.fake_the_clock();
    suite.skip(Duration::from_mins(1));
    suite.restart();
    later.me().await.unwrap();
    backend.revoke_tokens(&ana.id).await.unwrap();
    refused(later.me().await, TokenInvalid);
}

#[tokio::test]
async fn only_a_guests_own_deletion_ever_leaves_the_list_of_revocations() {
    let suite = Suite::with_keys(Layout::OneProcess, &[]);
    let (removed, left, last) = (suite.guest().await, suite.guest().await, suite.guest().await);
    suite.backend().delete_player(&removed.id).await.unwrap();
    left.delete_me().await.unwrap();
    suite.sql("matchmaking", "INSERT INTO revocations VALUES ('', 200000, 1, 0, NULL, 0, 0)").await;
    last.delete_me().await.unwrap();
    let listed = "SELECT player_id FROM revocations ORDER BY number";
    assert_eq!(suite.sql("matchmaking", listed).await, [&removed.id, "", &last.id]);
}

#[tokio::test]
async fn a_suspended_guest_stays_refused_once_they_are_deleted_as_unused() {
    let mut suite = Suite::with_keys(Layout::OneProcess, &[]);
    let (rude, other) = (suite.guest().await, suite.guest().await);
    for guest in [&rude, &other] {
        suite.moderator().suspend_player(&guest.id, None, "").await.unwrap();
    }
    suite.fake_the_clock();
    suite.skip(Duration::from_hours(31 * 24));
    suite.flags.push("--delete-after=30d".into());
    suite.restart();
    eventually(async || suite.moderator().player(&rude.id).await.err()).await;
    suite.restart();
    refused(rude.rooms(false).await, TokenInvalid);
}

#[tokio::test]
async fn a_rename_and_a_deletion_stay_owed_until_a_backup_has_ended() {
    let mut suite = Suite::with_keys(Layout::OneProcess, &[]);
    let Table { x, o, .. } = suite.table().await;
    let backup = File::create(suite.folder.path().join("noughts-data/backup.lock")).unwrap();
    backup.lock().unwrap();
    suite.moderator().rename_player(&x.id, "Gil", true).await.unwrap();
    o.delete_me().await.unwrap();
    suite.fake_the_clock();
    let owed = "SELECT CAST(due_time AS TEXT) FROM renames UNION ALL SELECT CAST(due_time AS TEXT) FROM erasures";
    // The first round would have finished both jobs, and the second shows that it did not.
    for _ in 0..2 {
        let before = suite.sql("matchmaking", owed).await;
        assert_eq!(before.len(), 2);
        suite.skip(Duration::from_mins(1));
        suite.restart();
        let is_leased = |now: &Vec<String>| now.iter().all(|time| !before.contains(time));
        eventually(async || Some(suite.sql("matchmaking", owed).await).filter(is_leased)).await;
    }
    drop(backup);
    suite.skip(Duration::from_mins(1));
    eventually(async || suite.sql("matchmaking", owed).await.is_empty().then_some(())).await;
}
