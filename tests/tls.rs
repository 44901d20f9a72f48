//! TLS on the public port, as `curl` and our own clients see it.

use std::{fs, process::Command};

use crate::harness::*;

/// Makes `NAME.pem` and `NAME.key`, for the server's address and signed by `ca.pem`.
fn certify(suite: &Suite, name: &str) {
    let mut openssl = Command::new("openssl");
    openssl
        .current_dir(suite.folder.path())
        .args("req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(' '));
    openssl.args([
        "-subj",
        &format!("/CN={name}"),
        "-out",
        &format!("{name}.pem"),
        "-keyout",
        &format!("{name}.key"),
    ]);
    if name != "ca" {
        openssl
            .args("-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext".split(' '));
        openssl.arg(format!("subjectAltName=IP:{}", suite.addresses[0]));
    }
    output_of(&mut openssl);
}

/// With its `https` URL.
fn secured() -> (Suite, String) {
    let mut suite =
        Suite::stopped(Layout::OneProcess, &["--tls-cert=first.pem", "--tls-key=first.key"]);
    ["ca", "first", "second"].into_iter().for_each(|name| certify(&suite, name));
    suite.restart();
    let url = suite.url().replace("http:", "https:");
    assert_eq!(suite.process("gateway").url, url);
    (suite, url)
}

/// The page, and then the version of HTTP and the certificates.
fn fetch(suite: &Suite, url: &str, flag: &str) -> String {
    let mut curl = Command::new("curl");
    curl.current_dir(suite.folder.path()).args([
        "--silent",
        "--show-error",
        "--noproxy",
        "*",
        "--cacert",
        "ca.pem",
    ]);
    output_of(curl.args([flag, "--write-out", " over HTTP/%{http_version} %{certs}", url]))
}

#[tokio::test]
async fn it_speaks_both_versions_of_http_and_tells_a_plain_caller_to_use_https() {
    let (suite, url) = secured();
    for (flag, version) in [("--http2", "over HTTP/2 "), ("--http1.1", "over HTTP/1.1 ")] {
        let page = fetch(&suite, &url, flag);
        assert!(page.contains("<title>") && page.contains(version), "{page}");
    }
    assert!(http_get(&suite.url()).ends_with("This port speaks https://."));
}

#[tokio::test]
async fn a_renewed_certificate_is_taken_up_once_it_is_whole_and_breaks_no_game() {
    let (mut suite, url) = secured();
    let authority = suite.folder.path().join("ca.pem").display().to_string();
    suite.set_variables(&[("SSL_CERT_FILE", &authority)]);
    let mut terminal = Terminal::open(&suite, &["--url", &url]);
    terminal.shows("Play the computer").await;

    let renew = |ending| {
        let file = |name| suite.folder.path().join(format!("{name}.{ending}"));
        fs::rename(file("second"), file("first")).unwrap();
    };
    renew("pem");
    suite.process("gateway").logs("the old certificate stays in use").await;
    assert!(fetch(&suite, &url, "--http2").contains("CN = first"));
    renew("key");
    eventually(async || fetch(&suite, &url, "--http2").contains("CN = second").then_some(())).await;
    terminal.at("Play the computer", "q").await;
    terminal.exits_well().await;
}

#[tokio::test]
async fn the_client_crate_plays_over_https_only_with_a_server_that_it_trusts() {
    let (mut suite, url) = secured();
    let mut bench = suite.tool(&["bench", "--url", &url, "--rooms=1", "--seconds=1", "--json"]);
    assert!(complaint(&mut bench).contains("certificate"));
    assert!(complaint(&mut suite.tool(&["device", "--url", &url])).contains("SSL_CERT_FILE"));
    let report: serde_json::Value =
        serde_json::from_str(&output_of(bench.env("SSL_CERT_FILE", "ca.pem"))).unwrap();
    assert!(report["moves"].as_u64().unwrap() > 0);
    let over_wss = output_of(bench.args(["--transport=ws", "--brief"]));
    assert!(
        serde_json::from_str::<serde_json::Value>(&over_wss).unwrap()["moves"].as_u64() > Some(0)
    );

    let said =
        complaint(&mut suite.tool(&["--listen=0", "--tls-cert=first.pem", "--tls-key=second.key"]));
    assert!(said.contains("second.key is not a key for first.pem"), "{said}");
}
