//! Who is told what while they are away, as the operator's webhook sees it.

use std::time::Duration;

use http::StatusCode;
use standardwebhooks::Webhook;

use crate::harness::*;

in_layouts! {
    each_step_of_a_game_reaches_the_player_who_is_away_and_is_signed: one_process, replicas;
    a_player_with_the_room_open_is_told_only_if_they_leave_without_moving: one_process, replicas;
    a_failed_post_is_tried_again_across_a_crash_under_the_same_id: one_process, postgres;
}

const HOUR: Duration = Duration::from_hours(1);

async fn stopped(layout: Layout, notify_after: &str) -> (Suite, Receiver) {
    let mut suite = Suite::stopped(layout, &["--notify-after", notify_after]);
    let hook = Receiver::start().await;
    suite.flags.extend(hook.webhook_flags());
    (suite.has_notifier, suite.has_metrics) = (true, true);
    (suite, hook)
}

async fn prompt(layout: Layout) -> (Suite, Receiver) {
    let (mut suite, hook) = stopped(layout, "0s").await;
    suite.restart();
    (suite, hook)
}

/// Nothing is due until the test skips an hour.
async fn patient(layout: Layout) -> (Suite, Receiver) {
    let (mut suite, hook) = stopped(layout, "30m").await;
    suite.fake_the_clock();
    suite.restart();
    (suite, hook)
}

fn gist(kind: &str, player: &Caller, room: &Room) -> Gist {
    [kind, &player.id, &room.id].map(String::from)
}

/// Waits until that is the latest to be accepted.
async fn told(hook: &Receiver, wanted: Gist) -> Gist {
    eventually(async || hook.accepted().pop().filter(|it| *it == wanted)).await
}

async fn tried(suite: &Suite, outcome: &str) {
    let labels = ["webhook", outcome];
    eventually(async || (suite.metric("noughts_notices_total", &labels) > 0.0).then_some(())).await;
}

async fn each_step_of_a_game_reaches_the_player_who_is_away_and_is_signed(layout: Layout) {
    let (suite, hook) = prompt(layout).await;
    let mut table = suite.table().await;
    let (x, o) = (table.x.clone(), table.o.clone());
    let mut expected = vec![told(&hook, gist("player.joined", &x, &table.room)).await];
    table.play(&[4]).await;
    expected.push(told(&hook, gist("turn.waiting", &o, &table.room)).await);
    let ended = o.resign(&table.room).await.unwrap();
    expected.push(told(&hook, gist("game.ended", &x, &ended)).await);
    x.offer_rematch(&ended).await.unwrap();
    expected.push(told(&hook, gist("rematch.offered", &o, &ended)).await);
    assert_eq!(hook.accepted(), expected);

    let posts = hook.posts();
    let official = Webhook::new(WEBHOOK_SECRET).unwrap();
    for post in &posts {
        official.verify(&post.body, &post.headers).unwrap();
        official.verify(&[&post.body[..], b" "].concat(), &post.headers).unwrap_err();
        assert_eq!([&post.path, post.header("content-type")], ["/hook", "application/json"]);
    }
    let turn = posts[1].json();
    assert_eq!(turn["data"]["room"]["game"]["board"], "....X....");
    assert_eq!(turn["timestamp"], turn["data"]["room"]["lastEvent"]["eventTime"]);
    let delivered = || suite.metric("noughts_notices_lag_seconds_count", &["webhook"]);
    eventually(async || (delivered() == 4.0).then_some(())).await;
    suite.assert_that_the_manual_has_every_metric();
}

async fn a_player_with_the_room_open_is_told_only_if_they_leave_without_moving(layout: Layout) {
    let (mut suite, hook) = patient(layout).await;
    let (mut stays, mut leaves) = (suite.table().await, suite.table().await);
    let (mut open, mut closing) = (
        stays.o.stream(&stays.room, None).await.unwrap(),
        leaves.o.stream(&leaves.room, None).await.unwrap(),
    );
    // A hidden tab keeps only this.
    let _inbox = leaves.o.inbox_stream().await;
    for (table, stream) in [(&mut stays, &mut open), (&mut leaves, &mut closing)] {
        table.play(&[4]).await;
        room_until(stream, |room| game(room).moves.len() == 1).await;
    }
    suite.skip(HOUR);
    let held = || suite.metric("noughts_notices_total", &["held"]);
    eventually(async || (held() >= 2.0).then_some(())).await;
    assert_eq!(hook.posts().len(), 0);

    stays.play(&[0]).await;
    drop(closing);
    // Less than `--notify-after`, so that the answer brings no notice of its own.
    let expected = [gist("turn.waiting", &leaves.o, &leaves.room)];
    for _ in 0..20 {
        suite.skip(Duration::from_mins(1));
        let arrival = tokio::time::timeout(Duration::from_secs(2), hook.first(1));
        if arrival.await.is_ok() {
            break;
        }
    }
    tried(&suite, "dropped").await;
    assert_eq!(hook.accepted(), expected);
}

#[tokio::test]
async fn a_player_who_closes_the_tab_just_after_the_move_is_still_told() {
    let (mut suite, hook) = patient(Layout::OneProcess).await;
    let mut table = suite.table().await;
    let mut tab = table.o.stream(&table.room, None).await.unwrap();
    table.play(&[4]).await;
    until(&mut tab, |news| !news.events.is_empty()).await;
    let mut rivals_tab = table.x.stream(&table.room, None).await.unwrap();
    drop(tab);
    until(&mut rivals_tab, |news| news.presence.is_some_and(|it| !it.o_online)).await;
    suite.skip(HOUR);
    told(&hook, gist("turn.waiting", &table.o, &table.room)).await;
}

#[tokio::test]
async fn brisk_turns_and_rooms_of_one_person_send_nothing_and_silence_brings_both_warnings() {
    let (mut suite, hook) = patient(Layout::OneProcess).await;
    let me = suite.guest().await;
    me.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
    let shared = me.start_shared_game(Default::default(), Default::default(), None).await.unwrap();
    me.make_move(&shared, 4).await.unwrap();
    let mut table = suite.table().await;
    table.play(&CATS_GAME).await;
    table.rematch().await;
    table.play(&[4]).await;

    let mut expected = Vec::new();
    // 80% of two days is 38.4 hours.
    for (hours, kind, player) in
        [(1, "turn.waiting", &table.x), (38, "claim.near", &table.x), (10, "claim.open", &table.o)]
    {
        suite.skip(hours * HOUR);
        expected.push(told(&hook, gist(kind, player, &table.room)).await);
    }
    assert_eq!(hook.accepted(), expected);
}

async fn a_failed_post_is_tried_again_across_a_crash_under_the_same_id(layout: Layout) {
    let (mut suite, hook) = stopped(layout, "0s").await;
    suite.fake_the_clock();
    suite.restart();
    // Each is a failure, and neither is followed.
    hook.answer_with(Some(StatusCode::TEMPORARY_REDIRECT));
    let table = suite.table().await;
    hook.first(1).await;
    hook.answer_with(Some(StatusCode::INTERNAL_SERVER_ERROR));
    hook.first(2).await;
    suite.kill_all();
    hook.answer_with(Some(StatusCode::OK));
    suite.skip(HOUR);
    suite.restart();
    told(&hook, gist("player.joined", &table.x, &table.room)).await;

    let posts = hook.posts();
    let (first, last) = (&posts[0], posts.last().unwrap());
    assert!(posts.iter().all(|it| it.path == "/hook" && it.body == first.body));
    assert_eq!(first.header("webhook-id"), last.header("webhook-id"));
    assert!(!first.header("webhook-id").contains(&table.room.id));
    assert!(first.header("webhook-timestamp") < last.header("webhook-timestamp"));
}

#[tokio::test]
async fn tries_stop_once_the_notice_is_untrue_or_a_day_old() {
    let (mut suite, hook) = patient(Layout::OneProcess).await;
    hook.answer_with(Some(StatusCode::SERVICE_UNAVAILABLE));
    let (mut answered, _silent) = (suite.table().await, suite.table().await);
    suite.skip(HOUR);
    suite.process("notifier").logs("the webhook failed").await;
    let waiting = async |suite: &Suite, count| {
        eventually(async || (suite.metric("noughts_notices_waiting", &[]) == count).then_some(()))
            .await;
    };
    waiting(&suite, 2.0).await;
    answered.play(&[4]).await;
    tried(&suite, "dropped").await;
    suite.skip(25 * HOUR);
    tried(&suite, "expired").await;
    waiting(&suite, 0.0).await;
}

#[tokio::test]
async fn play_needs_no_notifier_and_one_that_comes_late_finds_only_what_is_still_true() {
    let (mut suite, hook) = stopped(Layout::FourProcesses, "0s").await;
    suite.has_notifier = false;
    suite.restart();
    let mut table = suite.table().await;
    let refusal = table.x.raw_notifications().get_push_key(GetPushKeyRequest {}).await.unwrap_err();
    assert_eq!(refusal.code(), tonic::Code::Unimplemented);
    for _ in 0..3 {
        table.play(&CATS_GAME).await;
        table.rematch().await;
    }
    suite.revive("notifier");
    let expected = [told(&hook, gist("turn.waiting", &table.o, &table.room)).await];
    assert_eq!(hook.accepted(), expected);
}

#[tokio::test]
async fn a_webhook_that_names_a_date_rests_until_then() {
    let (mut suite, hook) = stopped(Layout::OneProcess, "0s").await;
    suite.fake_the_clock();
    suite.restart();
    *hook.retry_after.lock().unwrap() =
        httpdate::fmt_http_date(std::time::SystemTime::now() + HOUR / 2);
    hook.answer_with(Some(StatusCode::TOO_MANY_REQUESTS));
    suite.table().await;
    tried(&suite, "failed").await;
    hook.answer_with(Some(StatusCode::OK));
    suite.table().await;
    // The gauge is seconds behind, in which the second notice would have gone.
    eventually(async || (suite.metric("noughts_notices_waiting", &[]) == 2.0).then_some(())).await;
    assert_eq!(hook.posts().len(), 1);
    suite.skip(HOUR);
    eventually(async || (hook.accepted().len() == 2).then_some(())).await;
}
