//! `noughts check`, and secrets in files.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use crate::harness::*;

/// What it prints, and what it complains of. Only a complaint goes with failure.
fn check(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [shown, said] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(i32::from(!said.is_empty())), "{said}");
    (shown.split(' ').filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "), said)
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = folder.read_dir().unwrap().flatten();
    files.map(|it| (it.path().display().to_string(), fs::read(it.path()).unwrap())).collect()
}

#[test]
fn it_shows_each_setting_with_its_source_and_hides_the_secrets() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("a.toml", "claim-after = '1h'\nclose-after = '2h'\napi-key-file = 'keys'\n".to_owned()),
        ("b.toml", "close-after = '3h'\nwebhook-url = 'https://bot.invalid/hunter2'".into()),
        ("keys", format!("\u{feff}{API_KEY}\r\nold-{API_KEY}\r\n")),
        ("secret", format!("{SECRET}\n")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let before = contents(folder.path());
    let mut command = noughts(folder.path());
    command.args(["check", "--config=a.toml", "--config=b.toml", "--listen=0"]);
    command.args(["--webhook-secret", WEBHOOK_SECRET]);
    let (shown, _) =
        check(command.envs([("NOUGHTS_SECRET_FILE", "secret"), ("NOUGHTS_COLOR", "red")]));
    for line in [
        "listen 0 --listen",
        "claim-after 1h claim-after in a.toml",
        "close-after 3h close-after in b.toml",
        "max-spectators 50 default",
        "database-url (not set) default",
        "secret (hidden) NOUGHTS_SECRET_FILE (secret)",
        "api-key (hidden) api-key-file in a.toml (keys)",
        "note: NOUGHTS_COLOR is not a setting, and is ignored; see --help",
        "nothing was found that would stop a start",
    ] {
        assert!(shown.lines().any(|it| it == line), "{line}\n{shown}");
    }
    assert!(![SECRET, API_KEY, WEBHOOK_SECRET, "hunter2"].iter().any(|it| shown.contains(it)));
    assert_eq!(contents(folder.path()), before);
}

#[tokio::test]
async fn every_secret_is_read_from_its_file() {
    let (mut suite, hook, nats) =
        (Suite::stopped(Layout::OneProcess, &[]), Receiver::start().await, Nats::start());
    for (name, text) in [
        ("secret", SECRET.into()),
        ("database-url", fresh_database()),
        ("nats", nats.url()),
        ("webhook-secret", WEBHOOK_SECRET.into()),
        ("api-key", format!("old-{API_KEY}\n{API_KEY}")),
        ("moderator-key", format!("Ana={MODERATOR_KEY}")),
    ] {
        fs::write(suite.folder.path().join(name), text + "\n").unwrap();
        suite.flags.push(format!("--{name}-file={name}"));
    }
    suite.flags.extend([hook.webhook_flags()[0].clone(), "--webhook-results".into()]);
    suite.restart();
    suite.process("rooms").logs("connected to NATS").await;
    suite.fixture(|terms| terms).await.play(&FIRST_WINS).await;
    let post = &hook.first(1).await[0];
    standardwebhooks::Webhook::new(WEBHOOK_SECRET)
        .unwrap()
        .verify(&post.body, &post.headers)
        .unwrap();
    let mut moderation =
        moderation_service_client::ModerationServiceClient::new(suite.moderator().wire());
    moderation.list_actions(ListActionsRequest::default()).await.unwrap();
}

#[tokio::test]
async fn it_finds_what_is_wrong_with_a_data_folder_and_changes_nothing() {
    let mut suite = Suite::start(Layout::OneProcess);
    suite.table().await;
    assert_eq!(check(&mut suite.tool(&["check"])).1, "");
    suite.stop("gateway").await;
    let data = suite.folder.path().join("noughts-data");
    let before = contents(&data);
    assert_eq!(check(&mut suite.tool(&["check"])).1, "");
    assert!(contents(&data) == before);

    let mut finds = |flags: &[&str], cause: &str| {
        let said = check(suite.tool(&["check"]).args(flags)).1;
        assert!(said.contains(cause), "{said}");
    };
    finds(&["--secret", SECRET], "is not the one that");
    finds(&["--data-dir=noughts-data/secret/games"], "cannot write");
    finds(&["--roster=missing.toml"], "missing.toml");
    finds(&["--tls-cert=noughts-data/secret"], "no certificate");
    finds(&["--metrics-listen=8080"], "is in use");
    finds(&["gateway", "--secret", SECRET], "--matchmaking");
    finds(&["--lisen=0"], "--listen");
    let secret = fs::read_to_string(data.join("secret")).unwrap();
    finds(&["--database-url", &fresh_database(), "--secret", secret.trim()], "noughts copy");
    let starts = fs::read(data.join("rooms.lock")).unwrap();
    fs::write(data.join("rooms.lock"), "99").unwrap();
    finds(&[], "rooms.db lacks its latest changes");
    fs::write(data.join("rooms.lock"), starts).unwrap();
    fs::remove_file(data.join("secret")).unwrap();
    finds(&[], "secret is missing");
    fs::remove_file(data.join("rooms.db")).unwrap();
    finds(&[], "rooms.db is missing");
}

#[tokio::test]
async fn it_finds_what_is_wrong_with_postgresql_and_changes_nothing() {
    let mut suite = Suite::stopped(Layout::Postgres, &[]);
    assert_eq!(check(&mut suite.tool(&["check"])).1, "");
    let url = suite.database_url.clone().unwrap();
    assert_eq!(psql(&url, "SELECT to_regnamespace('noughts_rooms')"), "");
    suite.restart();
    let mut check = |flags: &[&str]| {
        let (shown, said) = check(suite.tool(&["check"]).args(flags));
        shown + &said
    };
    assert!(check(&["--secret", API_KEY]).contains("is not the one that"));
    assert!(
        check(&["--database-url", &url.replace("a-password", "another")])
            .contains("check the user")
    );
    let nowhere = format!("postgres://{}:1/games", own_address());
    assert!(check(&["--database-url", &nowhere]).contains("a start would wait for it"));
    assert!(!check(&[]).contains("will migrate"));
    psql(&url, "DELETE FROM noughts_rooms._sqlx_migrations WHERE version = 2");
    assert!(check(&[]).contains("will migrate"));
}

#[test]
fn a_key_that_is_given_in_place_of_its_path_is_not_shown() {
    let folder = tempfile::tempdir().unwrap();
    for variable in ["NOUGHTS_NATS_CREDS", "NOUGHTS_TLS_KEY"] {
        for gap in ["\n", " "] {
            let key = ["-----BEGIN KEY-----", "hunter2", "-----END KEY-----"].join(gap);
            let (shown, said) = check(noughts(folder.path()).arg("check").env(variable, key));
            assert!(
                said.contains("give its path") && !(shown + &said).contains("hunter2"),
                "{said}"
            );
        }
    }
}
