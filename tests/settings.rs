//! Flags, variables and the config file.

use std::{fs, net::TcpListener, process::Command};

use crate::harness::*;

/// Seconds to claim, seconds to close, and spectators.
async fn settings_of(command: &mut Command) -> (i64, i64, i32) {
    let server = Process::serve(command.args(["--listen", "127.0.0.1:0"]));
    let info = Caller::visitor(&server.url).server_info().await.unwrap();
    (info.claim_after.unwrap().seconds, info.close_after.unwrap().seconds, info.max_spectators)
}

#[tokio::test]
async fn with_no_set_up_it_serves_with_the_defaults() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(settings_of(&mut noughts(folder.path())).await, (2 * 86_400, 7 * 86_400, 50));
    assert!(folder.path().join("noughts-data/rooms.db").exists());
}

#[tokio::test]
async fn a_flag_beats_a_variable_which_beats_the_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("n.toml"),
        "claim-after = '1s'\nclose-after = '2s'\nmax-spectators = 3",
    )
    .unwrap();
    let mut command = noughts(folder.path());
    command.args(["serve", "--claim-after", "90s"]).env("NOUGHTS_CONFIG", "n.toml");
    command.envs([
        ("NOUGHTS_CLAIM_AFTER", "1h"),
        ("NOUGHTS_CLOSE_AFTER", "36h"),
        ("NOUGHTS_MAX_SPECTATORS", ""),
    ]);
    assert_eq!(settings_of(&mut command).await, (90, 36 * 3600, 3));
}

#[tokio::test]
async fn links_start_with_the_public_url() {
    let suite =
        Suite::with_flags(Layout::OneProcess, &["--public-url", "https://example.com/games/"]);
    let room = suite.guest().await.host().await;
    assert_eq!(room.url, format!("https://example.com/games/r/{}", room.id));
}

#[test]
fn a_server_that_could_make_no_link_that_opens_does_not_start() {
    let folder = tempfile::tempdir().unwrap();
    let apart = ["--listen=0", "--secret", SECRET, "--rooms=127.0.0.1:1", "--opponent=127.0.0.1:1"];
    let mut starts =
        vec![vec!["--listen=0.0.0.0:0"], vec!["--listen=0", "--public-url=http://0.0.0.0:8080"]];
    starts.extend(
        ["rooms", "matchmaking", "opponent", "notifier"]
            .map(|it| [&["serve", it], &apart[..]].concat()),
    );
    for arguments in starts {
        let said = complaint(noughts(folder.path()).args(arguments));
        assert!(said.contains("--public-url"), "{said}");
    }
    assert!(!folder.path().join("noughts-data").exists());
}

#[tokio::test]
async fn the_file_is_read_however_an_editor_saved_it() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "# Zoë's\nclaim_after = \"1m\"\nClose-After = \" 2 hours \"\nmax-spectators = \"7\"\n\
         rate-limit = false\nsecret = [\"{SECRET}\", \"old-{SECRET}\"]\n"
    );
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pasted = text.replace(" = ", "\u{a0}=\u{a0}");
    for bytes in [text.as_bytes(), windows.as_bytes(), &utf16, pasted.as_bytes()] {
        fs::write(folder.path().join("n.toml"), bytes).unwrap();
        assert_eq!(
            settings_of(noughts(folder.path()).args(["--config", "n.toml"])).await,
            (60, 7200, 7)
        );
    }
}

#[tokio::test]
async fn what_is_ignored_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        "serve opponent --listen 0 --public-url http://games.invalid --tls-cert chain.pem";
    let variables =
        [("NOUGHTS_SECRET", SECRET), ("NOUGHTS_COLOR", "red"), ("NOUGHTS_PROFILE", "ana")];
    let server = Process::serve(noughts(folder.path()).args(arguments.split(' ')).envs(variables));
    server.logs("--tls-cert and --tls-key are only for the gateway").await;
    server.logs("NOUGHTS_COLOR is not a setting").await;
    assert!(!server.log().contains("NOUGHTS_PROFILE"));
}

#[test]
fn a_service_does_not_demand_the_rest_of_another_services_settings() {
    let folder = tempfile::tempdir().unwrap();
    let halves = "--webhook-url http://bot.invalid --oidc-audience games --tls-key key.pem";
    let arguments = format!(
        "serve opponent --listen 0 --public-url http://games.invalid --secret {SECRET} {halves}"
    );
    let server = Process::serve(noughts(folder.path()).args(arguments.split(' ')));
    assert!(server.url.starts_with("http://127.0.0.1:"));
}

#[test]
fn a_mistake_gets_one_line_with_its_cause_and_mend_and_makes_no_data() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("key.toml", "claim-afer = '2d'"),
        ("bare.toml", "\nclaim-after = 2d"),
        ("value.toml", "claim-after = 2"),
        ("section.toml", "[server]\nlisten = '1'"),
        ("secret.toml", "secret = 'hunter2"),
        ("empty.toml", "public-url = ''"),
        ("false.toml", "delete-after = false"),
        ("curly.toml", "claim-after = “2d”"),
        ("blank", "\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let listen_on_taken = format!("--listen {}", taken.local_addr().unwrap());
    let without_urls = format!("serve gateway --secret {SECRET}");
    for (arguments, cause, mend) in [
        ("--claim-afer 2d", "--claim-afer", "did you mean --claim-after?"),
        ("serv", "serv", "did you mean serve?"),
        ("serve lobby", "lobby", "gateway, rooms, matchmaking, opponent"),
        ("--claim-after 2", "--claim-after: \"2\" is not a duration", "2d, 36h"),
        ("--close-after 0s", "--close-after", "7d"),
        ("--max-spectators many", "--max-spectators", "whole number"),
        ("--max-spectators -1", "--max-spectators", "whole number"),
        (
            "--public-url --database-url=postgres://me:hunter2@db",
            "--public-url",
            "a value is required",
        ),
        ("--data-dir --secret=hunter2", "--data-dir", "a value is required"),
        ("--listen 127.0.0.1", "--listen", "127.0.0.1:8080"),
        ("--public-url example.com", "--public-url", "https://example.com"),
        ("--rate-limit maybe", "--rate-limit", "on or off"),
        ("--secret hunter2", "--secret", "32 characters"),
        ("--database-url mysql://me:hunter2@db", "--database-url", "postgres://user:password@host"),
        ("--database-url postgres://me:hunter2@db/games?ssl=true", "\"ssl\"", "sslmode"),
        ("--database-url postgres://me:hunter2@db/games", "need a secret", "--secret"),
        ("--nats http://me:hunter2@bus", "--nats", "nats://127.0.0.1:4222"),
        ("--webhook-url http://bot/hunter2", "--webhook-secret", "openssl rand"),
        ("--webhook-url bot/hunter2", "--webhook-url", "https://example.com"),
        ("--webhook-secret whsec_hunter2", "--webhook-secret", "24 or more bytes"),
        ("--push-allow push.internal", "--push-allow", "https://push.internal"),
        ("--trusted-proxies 10.0.0.0/33", "--trusted-proxies", "10.0.0.0/8"),
        ("--unlimited-addresses bots", "--unlimited-addresses", "10.0.0.0/8"),
        ("--tls-key key.toml", "needs its certificate", "--tls-cert"),
        ("--tls-cert missing.pem", "cannot read missing.pem", "--tls-cert"),
        ("--tls-cert secret.toml", "no certificate in PEM form", "--tls-cert"),
        ("--oidc-issuer http://id.example.com", "not an https URL", "https://accounts.example.com"),
        ("--oidc-audience games", "--oidc-issuer", "go together"),
        ("--delete-after 30m", "less than a day", "90d"),
        ("copy", "nowhere to copy to", "--database-url"),
        ("copy --database-url postgres://me:hunter2@db/games", "rooms.db", "--data-dir"),
        ("serve rooms", "need a secret", "--secret"),
        (&without_urls, "calls matchmaking", "--matchmaking"),
        (&listen_on_taken, "is in use", "--listen"),
        ("--config missing.toml", "missing.toml", "check the path"),
        ("--config key.toml", "\"claim-afer\" in key.toml", "did you mean claim-after?"),
        ("--config bare.toml", "bare.toml, line 2", "\"2d\""),
        ("--config value.toml", "claim-after in value.toml", "2d, 36h"),
        ("--config section.toml", "\"server\" in section.toml", "top level"),
        ("--config secret.toml", "secret.toml, line 1", "write each setting"),
        ("--config empty.toml", "public-url in empty.toml is empty", "remove the line"),
        ("--config false.toml", "delete-after in false.toml", "90d, or never"),
        ("--config curly.toml", "curly quotes", "straight"),
        ("--config /dev/zero", "over 16 MiB", "check the path"),
        ("--secret /run/secrets/a-path-of-over-32-characters", "is a path", "--secret-file"),
        ("--api-key key.toml", "is a path", "--api-key-file"),
        ("--secret-file hunter2", "no such file", "check the path"),
        ("--secret-file blank", "blank is empty", "put the secret in it"),
        ("--secret-file blank --secret hunter2", "both given", "keep one"),
        ("--nats-creds secret.toml", "no JWT and key", ".creds file"),
        ("--push-contact localhost", "not a contact", "mailto:you@example.com"),
        ("--oidc-issuer https://login.microsoftonline.com/common/v2.0", "one tenant", "TENANT-ID"),
        ("bench --rooms 0", "--rooms", "1..=100000"),
    ] {
        let said =
            complaint(noughts(folder.path()).env("NOUGHTS_LISTEN", "0").args(arguments.split(' ')));
        assert!(
            said.contains(cause) && said.contains(mend) && !said.contains("hunter2"),
            "{arguments}: {said}"
        );
    }
    for (variable, expected) in [
        ("NOUGHTS_CLAIM_AFTER", "NOUGHTS_CLAIM_AFTER: \"soon\" is not a duration"),
        ("NOUGHTS_CLAIM_AFER", "did you mean NOUGHTS_CLAIM_AFTER?"),
    ] {
        let said =
            complaint(noughts(folder.path()).env("NOUGHTS_LISTEN", "0").env(variable, "soon"));
        assert!(said.contains(expected), "{said}");
    }
    assert!(!folder.path().join("noughts-data").exists());
}

#[test]
fn bash_completes_commands_and_flags() {
    let folder = tempfile::tempdir().unwrap();
    let script = output_of(noughts(folder.path()).args(["completions", "bash"]));
    fs::write(folder.path().join("script"), script).unwrap();
    let press_tab = "source ./script; COMP_WORDS=(noughts serve --claim); COMP_CWORD=2
                     _noughts noughts --claim serve; printf %s ${COMPREPLY[@]}";
    let completed = output_of(Command::new("bash").args(["-c", press_tab]).current_dir(&folder));
    assert_eq!(completed, "--claim-after");
}
