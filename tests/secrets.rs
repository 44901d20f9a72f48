//! No slip with the secret locks players out.

use std::fs;

use crate::harness::*;

const OLD: &str = "the-old-secret-of-more-than-32-characters";
const NEW: &str = "the-new-secret-of-more-than-32-characters";

fn give(suite: &mut Suite, flags: &[&str]) {
    suite.kill_all();
    suite.flags = flags.iter().map(|&flag| flag.into()).collect();
}

fn restart_with(suite: &mut Suite, flags: &[&str]) {
    give(suite, flags);
    suite.restart();
}

#[track_caller]
fn refusal_with(suite: &mut Suite, flags: &[&str]) -> String {
    give(suite, flags);
    let said = complaint(&mut suite.command("gateway", 0));
    assert!(
        said.contains("--replace-secret") && !said.contains(OLD) && !said.contains(NEW),
        "{said}"
    );
    said
}

#[tokio::test]
async fn a_server_starts_only_with_a_secret_in_use_or_when_told_to_replace_it() {
    for database_url in [None, Some(fresh_database())] {
        let mut suite = Suite::stopped(Layout::OneProcess, &["--secret", OLD]);
        suite.database_url = database_url;
        suite.restart();
        let me = suite.guest().await;
        assert!(refusal_with(&mut suite, &["--secret", NEW]).contains("list the old one too"));

        restart_with(&mut suite, &["--secret", &format!("{NEW},{OLD}")]);
        let renewed = me.bearing(&me.me().await.unwrap().token);
        // Whoever has been back holds a token of the new one.
        refusal_with(&mut suite, &["--secret", &format!("{NEW}-mistyped,{OLD}")]);
        restart_with(&mut suite, &["--secret", NEW]);
        suite.process("gateway").logs("a secret has been retired").await;
        renewed.me().await.unwrap();
        refusal_with(&mut suite, &["--secret", OLD]);

        restart_with(&mut suite, &["--secret", SECRET, "--replace-secret"]);
        refused(renewed.me().await, ErrorReason::TokenInvalid);
        restart_with(&mut suite, &["--secret", SECRET]);
        refusal_with(&mut suite, &["--secret", NEW]);
    }
}

#[tokio::test]
async fn the_kept_secret_is_not_passed_over_and_once_retired_never_comes_back_by_itself() {
    let mut suite = Suite::start(Layout::OneProcess);
    let (me, file) = (suite.guest().await, suite.folder.path().join("noughts-data/secret"));
    let both = format!("{NEW},{}", fs::read_to_string(&file).unwrap());
    assert!(
        refusal_with(&mut suite, &["--secret", NEW]).contains("the one in noughts-data/secret")
    );
    restart_with(&mut suite, &["--secret", &both]);
    refusal_with(&mut suite, &[]);
    restart_with(&mut suite, &["--secret", NEW]);

    assert!(complaint(&mut suite.tool(&["backup", "refused"])).contains("another secret"));
    output_of(&mut suite.tool(&["backup", "kept", "--secret", &both]));
    assert_eq!(fs::read_to_string(suite.folder.path().join("kept/secret")).unwrap().trim(), NEW);

    assert!(refusal_with(&mut suite, &[]).contains("another secret than the one in"));
    restart_with(&mut suite, &["--replace-secret"]);
    refused(me.me().await, ErrorReason::TokenInvalid);
    let later = suite.guest().await;
    for flags in [&["--replace-secret"][..], &[]] {
        restart_with(&mut suite, flags);
        later.me().await.unwrap();
    }
}

#[test]
fn a_folder_of_the_first_release_knows_its_secret_too() {
    let release =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/releases/0.1.0/sqlite/noughts-data");
    // Its server's folder has both files, and its backups only the secret.
    for removed in ["secret", "secret.fingerprints"] {
        let mut suite = Suite::stopped(Layout::OneProcess, &[]);
        output_of(std::process::Command::new("cp").args(["-r", release]).arg(suite.folder.path()));
        fs::remove_file(suite.folder.path().join("noughts-data").join(removed)).unwrap();
        refusal_with(&mut suite, &["--secret", NEW]);
        let rooms = |folder: &std::path::Path| fs::read(folder.join("rooms.db")).unwrap();
        assert!(rooms(&suite.folder.path().join("noughts-data")) == rooms(release.as_ref()));
        restart_with(
            &mut suite,
            &["--secret", &fs::read_to_string(format!("{release}/secret")).unwrap()],
        );
        refusal_with(&mut suite, &["--secret", NEW]);
    }
}

#[tokio::test]
async fn no_service_that_runs_apart_serves_with_another_secret() {
    let mut suite = Suite::stopped(Layout::FourProcesses, &[]);
    suite.has_notifier = true;
    suite.restart();
    let me = suite.guest().await.impatient();
    suite.kill("gateway");
    let gateway = suite.command("gateway", 0).args(["--secret", NEW]).output().unwrap();
    let said = String::from_utf8(gateway.stderr).unwrap();
    assert!(
        !gateway.status.success() && said.contains("matchmaking does not accept this --secret"),
        "{said}"
    );
    for service in ["rooms", "notifier", "matchmaking"] {
        suite.kill(service);
        let said = complaint(suite.command(service, 0).args(["--secret", NEW]));
        assert!(said.contains("--secret"), "{said}");
    }

    // A gateway that starts first can find out only later.
    let _gateway = Process::serve(suite.command("gateway", 0).args(["--secret", NEW]));
    suite.revive("matchmaking");
    let readiness = format!("{}/readyz", suite.url());
    eventually(async || http_get(&readiness).contains("another secret").then_some(())).await;
    refused(me.at(&suite.url()).impatient().me().await, ErrorReason::ServiceUnavailable);
}

#[tokio::test]
async fn text_that_was_meant_for_a_shell_signs_nothing_unless_it_is_marked_as_literal() {
    const PLACEHOLDER: &str = "${NOUGHTS_PRODUCTION_SIGNING_SECRET}";
    let mut suite = Suite::stopped(Layout::OneProcess, &["--config=noughts.toml"]);
    let config = suite.folder.path().join("noughts.toml");
    let write = |secret: &str| fs::write(&config, format!("secret = '{secret}'")).unwrap();
    for (secret, cause) in [
        (PLACEHOLDER, "nothing has expanded"),
        (&format!("{NEW},{PLACEHOLDER}"), "nothing has expanded"),
        ("$(cat /run/secrets/noughts-signing-secret)", "nothing has expanded"),
        (&format!("{NEW} {OLD}"), "no comma between them"),
        (&format!("\"{NEW}\""), "quotes"),
    ] {
        write(secret);
        let said = complaint(&mut suite.command("gateway", 0));
        assert!(
            said.contains("secret in noughts.toml") && said.contains(cause) && !said.contains(NEW),
            "{said}"
        );
    }

    write(&format!("{NEW}, literal:{PLACEHOLDER}"));
    suite.restart();
    let player = noughts_proto::PlayerId::parse(&suite.guest().await.id).unwrap();
    let token = noughts_service::Tokens::new(&PLACEHOLDER.parse().unwrap())
        .issue(noughts_service::Claims::non_expiring(player, 0));
    suite.visitor().bearing(&token).me().await.unwrap();
}
