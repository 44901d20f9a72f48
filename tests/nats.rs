//! NATS servers that ask for more than a password.

use std::{fs, net::TcpStream, process::Command};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use nkeys::KeyPair;
use serde_json::{Value, json};

use crate::harness::*;

/// A stopped suite, and a NATS server with these settings that it is to log in to as `user`.
async fn start_nats(settings: &str, user: &str) -> (Suite, Process) {
    let (mut suite, address) = (Suite::stopped(Layout::Postgres, &[]), own_address());
    let file = suite.folder.path().join("nats.conf");
    fs::write(&file, format!("listen: \"{address}:14222\"\n{settings}")).unwrap();
    let nats = Process::spawn(Command::new(program("nats-server")).arg("-c").arg(file));
    eventually(async || TcpStream::connect((address, 14222)).ok()).await;
    suite.flags.push(format!("--nats=nats://{user}{address}:14222"));
    suite.has_metrics = true;
    (suite, nats)
}

#[tokio::test]
async fn a_user_who_may_not_publish_or_subscribe_counts_as_down_until_allowed() {
    for denied in ["publish", "subscribe"] {
        let permissions = format!("permissions: {{ {denied}: {{ deny: \">\" }} }}");
        let settings =
            format!("authorization {{ users: [{{ user: me, password: pw, {permissions} }}] }}");
        let (mut suite, nats) = start_nats(&settings, "me:pw@").await;
        suite.restart();
        let server = suite.process("rooms");
        server.logs("let this user publish and subscribe").await;
        suite.table().await.play(&FIRST_WINS).await;
        assert_eq!(suite.metric_if_any("noughts_nats_connected", &[]), Some(0.0));

        let file = suite.folder.path().join("nats.conf");
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("deny", "allow")).unwrap();
        nats.signal(rustix::process::Signal::HUP);
        server.logs("connected to NATS").await;
        assert_eq!(server.log().matches("NATS counts as down").count(), 1, "{}", server.log());
    }
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, mut nats: Value) -> String {
    nats["version"] = 2.into();
    let claims =
        json!({ "iss": issuer.public_key(), "sub": subject.public_key(), "iat": 1, "nats": nats });
    let parts = [json!({ "typ": "JWT", "alg": "ed25519-nkey" }), claims];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

#[tokio::test]
async fn a_creds_file_logs_in() {
    let (operator, account, user) =
        (KeyPair::new_operator(), KeyPair::new_account(), KeyPair::new_user());
    let limits = json!({ "conn": -1, "subs": -1, "data": -1, "payload": -1 });
    let settings = format!(
        "operator: {}\nresolver: MEMORY\nresolver_preload: {{ {}: {} }}",
        jwt(&operator, &operator, json!({ "type": "operator" })),
        account.public_key(),
        jwt(&operator, &account, json!({ "type": "account", "limits": limits })),
    );
    let creds = format!(
        "-----BEGIN NATS USER JWT-----\r\n{}\r\n------END NATS USER JWT------\r\n\r\n\
         -----BEGIN USER NKEY SEED-----\r\n{}\r\n------END USER NKEY SEED------",
        jwt(&account, &user, json!({ "type": "user", "subs": -1, "data": -1, "payload": -1 })),
        user.seed().unwrap(),
    );
    let (mut suite, _nats) = start_nats(&settings, "").await;
    suite.restart();
    suite.process("rooms").logs("waiting for NATS").await;

    fs::write(suite.folder.path().join("user.creds"), creds).unwrap();
    suite.flags.push("--nats-creds=user.creds".into());
    suite.restart();
    suite.process("rooms").logs("connected to NATS").await;
}
