//! Subscriptions to Web Push. `tests/web` decrypts what is pushed.

use std::collections::BTreeSet;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use http::StatusCode;
use ring::{
    agreement::{ECDH_P256, EphemeralPrivateKey},
    rand::SystemRandom,
};
use tonic::Status;

use crate::harness::*;

in_layouts! {
    a_player_keeps_ten_subscriptions_and_those_that_end_get_no_more: one_process, postgres;
    replicas_share_one_key_which_outlasts_them: replicas;
}

pub(crate) fn pushing_to(layout: Layout, receivers: &[&Receiver]) -> Suite {
    let allowed = Vec::from_iter(receivers.iter().map(|it| &*it.url)).join(",");
    let mut suite = Suite::stopped(layout, &["--notify-after=0s", "--push-allow", &allowed]);
    (suite.has_notifier, suite.has_metrics) = (true, true);
    suite.restart();
    suite
}

fn keys() -> PushKeys {
    let private = EphemeralPrivateKey::generate(&ECDH_P256, &SystemRandom::new()).unwrap();
    PushKeys {
        p256dh: BASE64_URL_SAFE_NO_PAD.encode(private.compute_public_key().unwrap()),
        auth: BASE64_URL_SAFE_NO_PAD.encode([7; 16]),
    }
}

pub(crate) async fn subscribe(player: &Caller, endpoint: String) -> Result<(), Status> {
    let request = SubscribeRequest { endpoint, keys: Some(keys()) };
    player.raw_notifications().subscribe(request).await.map(drop)
}

async fn tries(suite: &Suite, outcome: &str, count: usize) {
    let tries = || suite.metric("noughts_notices_total", &["push", outcome]) as usize;
    eventually(async || (tries() >= count).then_some(())).await;
}

async fn a_player_keeps_ten_subscriptions_and_those_that_end_get_no_more(layout: Layout) {
    let (service, forgetful) = (Receiver::start().await, Receiver::start().await);
    forgetful.answer_with(Some(StatusCode::GONE));
    let suite = pushing_to(layout, &[&service, &forgetful]);
    let (me, other) = (suite.guest().await, suite.guest().await);
    let endpoint = |device: usize| format!("{}/{device}", service.url);
    for device in 0..10 {
        subscribe(&me, endpoint(device)).await.unwrap();
    }
    subscribe(&me, forgetful.url.clone()).await.unwrap();
    let unsubscribe = async |player: &Caller, device| {
        let request = UnsubscribeRequest { endpoint: endpoint(device) };
        player.raw_notifications().unsubscribe(request).await.unwrap();
    };
    unsubscribe(&me, 1).await;
    subscribe(&other, endpoint(2)).await.unwrap();
    // It is not theirs to end.
    unsubscribe(&other, 3).await;

    for round in 1..=2 {
        let table = Table::seat(me.clone(), suite.guest().await).await;
        tries(&suite, "delivered", 7 * round).await;
        tries(&suite, "dropped", 1).await;
        // Its subscription goes with its delivery.
        eventually(async || (suite.metric("noughts_notices_waiting", &[]) == 0.0).then_some(()))
            .await;
        let posts = service.posts().split_off(7 * (round - 1));
        let devices = posts.iter().map(|post| post.path[1..].parse::<usize>().unwrap());
        assert_eq!(BTreeSet::from_iter(devices), BTreeSet::from_iter(3..10));
        assert!(posts.iter().all(|post| post.header("topic").len() == 32
            && !post.header("topic").contains(&table.room.id)));
    }
    assert_eq!(forgetful.posts().len(), 1);
}

async fn replicas_share_one_key_which_outlasts_them(layout: Layout) {
    let mut suite = pushing_to(layout, &[]);
    let key = async |suite: &Suite| {
        let ask = async || {
            suite.visitor().raw_notifications().get_push_key(GetPushKeyRequest {}).await.ok()
        };
        eventually(ask).await.into_inner().public_key
    };
    let first = key(&suite).await;
    assert_eq!(BASE64_URL_SAFE_NO_PAD.decode(&first).unwrap().len(), 65);
    for replica in [0, 1] {
        suite.revive("notifier");
        suite.take("notifier", replica);
        assert_eq!(key(&suite).await, first);
    }
}

#[tokio::test]
async fn a_receiver_that_never_answers_holds_up_no_other_and_no_redirect_is_followed() {
    let [silent, moved, sound] =
        [Receiver::start().await, Receiver::start().await, Receiver::start().await];
    silent.answer_with(None);
    moved.answer_with(Some(StatusCode::TEMPORARY_REDIRECT));
    let suite = pushing_to(Layout::OneProcess, &[&silent, &moved, &sound]);
    let (stuck, me) = (suite.guest().await, suite.guest().await);
    for device in 0..10 {
        subscribe(&stuck, format!("{}/{device}", silent.url)).await.unwrap();
    }
    // Enough to keep every try that it may have busy for longer than a test may take.
    for _ in 0..200 {
        Table::seat(stuck.clone(), me.clone()).await;
    }
    silent.first(128).await;
    for receiver in [&moved, &sound] {
        subscribe(&me, format!("{}/mine", receiver.url)).await.unwrap();
    }
    Table::seat(me, suite.guest().await).await;
    sound.first(1).await;
    assert!(silent.posts().len() < 2000);
    moved.first(1).await;
    tries(&suite, "failed", 1).await;
    assert_eq!(Vec::from_iter(moved.posts().into_iter().map(|post| post.path)), ["/mine"]);
}

#[tokio::test]
async fn an_endpoint_that_is_not_allowed_and_keys_that_are_not_keys_are_refused() {
    let (allowed, other) = (Receiver::start().await, Receiver::start().await);
    let suite = pushing_to(Layout::OneProcess, &[&allowed]);
    let me = suite.guest().await;
    for endpoint in [other.url.clone(), other.url.replace("http", "https"), String::new()] {
        refused(subscribe(&me, endpoint).await, ErrorReason::InvalidRequest);
    }
    let off_the_curve = BASE64_URL_SAFE_NO_PAD.encode([4; 65]);
    for keys in [
        None,
        Some(PushKeys { p256dh: off_the_curve, ..keys() }),
        Some(PushKeys { auth: "c2hvcnQ".into(), ..keys() }),
    ] {
        let request = SubscribeRequest { endpoint: allowed.url.clone(), keys };
        refused(me.raw_notifications().subscribe(request).await, ErrorReason::InvalidRequest);
    }
}

#[tokio::test]
async fn refused_tokens_lose_their_subscriptions_although_the_notifier_was_away() {
    let mut suite = Suite::stopped(Layout::FourProcesses, &KEY_FLAGS);
    suite.has_notifier = true;
    suite.restart();
    let (revoked, suspended) = (suite.guest().await, suite.guest().await);
    let endpoint = |name: &str| format!("https://fcm.googleapis.com/{name}");
    subscribe(&revoked, endpoint("thief")).await.unwrap();
    subscribe(&suspended, endpoint("rude")).await.unwrap();

    suite.kill("notifier");
    suite.backend().revoke_tokens(&revoked.id).await.unwrap();
    suite.backend().suspend_player(&suspended.id, None, "").await.unwrap();
    let owner =
        revoked.bearing(&suite.backend().issue_token(&revoked.id, None).await.unwrap().token);
    suite.restart();
    eventually(async || subscribe(&owner, endpoint("owner")).await.ok()).await;
    let left = async || suite.sql("notifier", "SELECT endpoint FROM subscriptions").await;
    eventually(async || (left().await == [endpoint("owner")]).then_some(())).await;
}

#[tokio::test]
async fn a_throttled_push_is_tried_again_and_a_refused_one_is_warned_of() {
    let service = Receiver::start().await;
    let flags = [
        "--notify-after=0s",
        "--push-allow",
        &service.url,
        "--push-contact=ana@example.com",
        "--log-format=json",
    ];
    let mut suite = Suite::stopped(Layout::OneProcess, &flags);
    suite.has_metrics = true;
    suite.set_variables(&[("RUST_LOG", "noughts_notifier=debug")]);
    suite.restart();
    let me = suite.guest().await;
    subscribe(&me, service.url.clone()).await.unwrap();
    service.answer_with(Some(StatusCode::NOT_ACCEPTABLE));
    Table::seat(me, suite.guest().await).await;
    let posts = service.first(3).await;
    service.answer_with(Some(StatusCode::FORBIDDEN));
    tries(&suite, "refused", 1).await;
    suite.process("notifier").logs("refuses our pushes: it answered 403").await;
    suite.process("notifier").logs(&format!(r#""receiver":"{}""#, service.url)).await;

    // The hour may turn between two of the three.
    let tokens = BTreeSet::from_iter(posts[..3].iter().map(|post| post.header("authorization")));
    assert!(tokens.len() < 3);
    let claims = BASE64_URL_SAFE_NO_PAD.decode(tokens.first().unwrap().split('.').nth(1).unwrap());
    assert!(
        String::from_utf8(claims.unwrap()).unwrap().contains(r#""sub":"mailto:ana@example.com""#)
    );
}
