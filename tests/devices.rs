//! Carrying a player to another device. `tests/web` has `SignIn`, against a real provider.

use std::time::{Duration, SystemTime};

use futures_util::future::join_all;

use crate::harness::{player_service_client::PlayerServiceClient, *};

in_layouts! {
    a_used_code_works_again_only_for_the_request_that_used_it: one_process, postgres;
    with_no_provider_signing_in_is_refused_for_good: one_process;
    a_code_carries_a_player_once_however_many_try_it: one_process, replicas;
    a_code_lasts_ten_minutes_through_a_restart_unless_a_newer_is_made: one_process, postgres;
}

async fn a_code_carries_a_player_once_however_many_try_it(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = suite.table().await;
    let made = table.x.create_device_code().await.unwrap();
    assert_eq!(made.url, format!("{}/#device={}", suite.url(), made.code));

    let typed = [made.code.to_lowercase().replace('-', " "), format!("<{}>", made.url)];
    let devices = Vec::from_iter((0..8).map(|_| suite.visitor()));
    let tries = devices
        .iter()
        .zip(typed.iter().cycle())
        .map(|(device, code)| device.redeem_device_code(code));
    let (mut redeemed, others): (Vec<_>, _) =
        join_all(tries).await.into_iter().partition(Result::is_ok);
    assert_eq!(others.len(), 7);
    others.into_iter().for_each(|answer| refused(answer, ErrorReason::CodeNotFound));

    let phone = suite.visitor().bearing(&redeemed.remove(0).unwrap().token);
    table.room = phone.make_move(&table.room, 4).await.unwrap();
    table.play(&[0, 8]).await;
    assert_eq!(phone.rooms(false).await.unwrap(), [table.room]);
}

async fn a_code_lasts_ten_minutes_through_a_restart_unless_a_newer_is_made(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let (me, slow) = (suite.guest().await, suite.guest().await);
    let replaced = me.create_device_code().await.unwrap();
    let (fresh, late) =
        (me.create_device_code().await.unwrap(), slow.create_device_code().await.unwrap());
    let left =
        SystemTime::try_from(late.expire_time.unwrap()).unwrap().duration_since(SystemTime::now());
    assert!(left.unwrap() <= Duration::from_mins(10));

    suite.skip(Duration::from_mins(7));
    suite.restart();
    refused(suite.visitor().redeem_device_code(&replaced.code).await, ErrorReason::CodeNotFound);
    assert_eq!(
        suite.visitor().redeem_device_code(&fresh.code).await.unwrap().player.unwrap().id,
        me.id
    );
    suite.skip(Duration::from_mins(3));
    refused(suite.visitor().redeem_device_code(&late.code).await, ErrorReason::CodeNotFound);
}

#[tokio::test]
async fn a_codes_link_can_lead_to_another_frontend_and_a_bad_base_spoils_no_code() {
    let suite = Suite::start(Layout::OneProcess);
    let me = suite.guest().await;
    let make = async |base: &str| {
        PlayerServiceClient::new(me.wire())
            .create_device_code(CreateDeviceCodeRequest { link_base: base.into() })
            .await
    };
    let made = make("https://example.com/play?theme=dark").await.unwrap().into_inner();
    assert_eq!(made.url, format!("https://example.com/play?theme=dark#device={}", made.code));
    for base in
        ["javascript:alert(1)", "example.com", &format!("https://example.com/{}", "x".repeat(200))]
    {
        refused(make(base).await, ErrorReason::InvalidRequest);
    }
    me.redeem_device_code(&made.url).await.unwrap();
}

#[tokio::test]
async fn the_terminal_takes_a_code_shows_one_and_keeps_its_earlier_player() {
    let mut suite = Suite::start(Layout::OneProcess);
    let (url, Table { x, o, .. }) = (suite.url(), suite.table().await);
    let mut device =
        |arguments: &[&str]| suite.tool(&[&["device", "--url", &url], arguments].concat());
    assert!(complaint(&mut device(&[])).contains("has no player"));
    assert!(complaint(&mut device(&["00000-00000"])).contains("wrong, used or too old"));

    x.rename("Zoë").await.unwrap();
    let code = x.create_device_code().await.unwrap().code;
    assert!(output_of(&mut device(&Vec::from_iter(code.split('-')))).contains("now Zoë"));

    let link = o.create_device_code().await.unwrap().url;
    let declined = device(&[&link]).output().unwrap();
    assert!(!declined.status.success());
    assert!(String::from_utf8(declined.stdout).unwrap().contains("has games of its own"));
    let mut said = String::new();
    for (arguments, player) in [(None, &x), (Some([&link, "--yes"]), &o)] {
        said.extend(arguments.map(|arguments| output_of(&mut device(&arguments))));
        let shown = output_of(&mut device(&[]));
        let link = shown.split_whitespace().find(|word| word.starts_with(&url)).unwrap();
        assert_eq!(x.redeem_device_code(link).await.unwrap().player.unwrap().id, player.id);
    }
    let earlier_profile = said.rsplit(' ').next().unwrap();
    let shown = output_of(&mut device(&["--profile", earlier_profile]));
    assert_eq!(x.redeem_device_code(&shown).await.unwrap().player.unwrap().id, x.id);
}

async fn with_no_provider_signing_in_is_refused_for_good(layout: Layout) {
    let suite = Suite::start(layout);
    let mut players = PlayerServiceClient::new(suite.visitor().wire());
    let refusal = players.sign_in(SignInRequest { id_token: "a.b.c".into() }).await.unwrap_err();
    assert_eq!(refusal.code(), tonic::Code::Unimplemented);
}

async fn a_used_code_works_again_only_for_the_request_that_used_it(layout: Layout) {
    let suite = Suite::start(layout);
    let me = suite.guest().await;
    let made = me.create_device_code().await.unwrap();
    assert_eq!(me.me().await.unwrap().device_code_expire_time, made.expire_time);
    let redeem = async |request_id: &str| {
        let request =
            RedeemDeviceCodeRequest { code: made.code.clone(), request_id: request_id.into() };
        PlayerServiceClient::new(suite.visitor().wire()).redeem_device_code(request).await
    };
    for _ in 0..2 {
        assert_eq!(redeem("first").await.unwrap().into_inner().player.unwrap().id, me.id);
        refused(redeem("second").await, ErrorReason::CodeNotFound);
        refused(redeem("").await, ErrorReason::CodeNotFound);
    }
    assert_eq!(me.me().await.unwrap().device_code_expire_time, None);
}
