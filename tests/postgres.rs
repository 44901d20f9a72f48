//! PostgreSQL that is late, frozen, cut off, encrypted or wrongly set up.

use std::{fs, net::Ipv4Addr, os::unix::fs::PermissionsExt, path::Path, process::Command};

use rustix::process::Signal;

use crate::harness::*;

in_layouts! {
    services_start_in_any_order_and_say_what_they_wait_for: replicas;
    streams_end_while_the_database_is_frozen_and_play_goes_on_after: replicas;
    a_move_whose_commit_is_never_confirmed_counts_once_and_reaches_the_watchers: replicas;
    play_goes_on_from_what_is_stored_after_a_failover_that_lost_commits: replicas;
}

async fn services_start_in_any_order_and_say_what_they_wait_for(layout: Layout) {
    let mut cluster = Cluster::stopped("noughts", "hunter2", &[]);
    let mut suite = Suite::stopped(layout, &[]);
    suite.database_url = Some(cluster.url("postgres"));
    suite.variables.push(("RUST_LOG".into(), "debug".into()));
    suite.nats.as_mut().unwrap().kill();
    suite.revive("gateway");
    suite.process("gateway").logs("waiting for rooms at").await;
    assert!(http_get(&format!("{}/readyz", suite.url())).starts_with("HTTP/1.1 200"));

    let waiting = format!("waiting for PostgreSQL at {}", cluster.host_and_port());
    let mut early = Vec::new();
    for (service, replica) in [("matchmaking", 0), ("rooms", 0), ("rooms", 1), ("matchmaking", 1)] {
        early.push(Process::spawn(&mut suite.command(service, replica)));
        early[early.len() - 1].logs(&waiting).await;
    }
    assert!(early.pop().unwrap().terminate().await.success());
    cluster.revive();
    early.iter_mut().for_each(Process::wait_until_ready);
    early[1].logs("waiting for NATS at").await;
    suite.table().await.play(&FIRST_WINS).await;

    suite.nats.as_mut().unwrap().revive();
    early[1].logs("connected to NATS").await;
    assert!(
        !["hunter2", "pass%40word", "pass@word"]
            .iter()
            .any(|password| early[1].log().contains(password))
    );
}

async fn streams_end_while_the_database_is_frozen_and_play_goes_on_after(layout: Layout) {
    let cluster = Cluster::start(&[]);
    let mut suite = Suite::stopped(layout, &[]);
    suite.database_url = Some(cluster.url("postgres"));
    suite.restart();
    let mut table = suite.table().await;
    let (mut stream, mut inbox) =
        (table.x.stream(&table.room, None).await.unwrap(), table.x.inbox_stream().await);
    let readiness = |service| http_get(&format!("{}/readyz", suite.url_of(service)));
    assert!(readiness("rooms").starts_with("HTTP/1.1 200"));

    cluster.signal(Signal::STOP);
    let impatient = table.x.with_patience(std::time::Duration::ZERO);
    refused(impatient.make_move(&table.room, 0).await, ErrorReason::ServiceUnavailable);
    refused(drain(&mut stream).await.1, ErrorReason::ServiceUnavailable);
    refused(drain(&mut inbox).await.1, ErrorReason::ServiceUnavailable);
    for service in ["rooms", "matchmaking"] {
        suite.process(service).logs("waiting for PostgreSQL").await;
        assert!(readiness(service).starts_with("HTTP/1.1 503"));
    }

    cluster.signal(Signal::CONT);
    table.play(&FIRST_WINS).await;
    for service in ["rooms", "matchmaking"] {
        suite.process(service).logs("PostgreSQL answers again").await;
        assert!(readiness(service).starts_with("HTTP/1.1 200"));
    }
}

async fn a_move_whose_commit_is_never_confirmed_counts_once_and_reaches_the_watchers(
    layout: Layout,
) {
    let cluster = Cluster::start(&[]);
    let proxy = Proxy::to(&cluster.host_and_port());
    let mut suite = Suite::stopped(layout, &[]);
    suite.database_url =
        Some(cluster.url("postgres").replace(&cluster.host_and_port(), &proxy.address));
    suite.restart();
    let (x, o) = (suite.guest().await, suite.guest().await);
    x.rename("Zebedee").await.unwrap();
    let Table { x, o, room } = Table::seat(x, o).await;
    let mut stream = o.stream(&room, None).await.unwrap();

    // The name is in the room's state, so only a write carries it to the database.
    proxy.cut_the_reply_to("Zebedee");
    let impatient = x.with_patience(std::time::Duration::ZERO);
    refused(impatient.make_move(&room, 4).await, ErrorReason::ServiceUnavailable);
    let moved = room_until(&mut stream, |seen| seen.version > room.version).await;
    assert_eq!((moved.version, &*game(&moved).board), (room.version + 1, "....X...."));
    assert_eq!(x.make_move(&room, 4).await.unwrap(), moved);
}

async fn play_goes_on_from_what_is_stored_after_a_failover_that_lost_commits(layout: Layout) {
    let mut cluster = Cluster::start(&[]);
    let mut suite = Suite::stopped(layout, &[]);
    suite.database_url = Some(cluster.url("postgres"));
    suite.restart();
    let mut table = suite.table().await;
    let (earlier, data, lagging) =
        (table.room.clone(), cluster.folder.join("data"), cluster.folder.join("lagging"));
    cluster.crash();
    output_of(Command::new("cp").arg("-a").args([&data, &lagging]));
    cluster.revive();
    let resets = |replica| suite.replica("rooms", replica).unwrap().log().matches("afresh").count();
    let both_have_noticed =
        |times| eventually(async move || (resets(0).min(resets(1)) >= times).then_some(()));
    both_have_noticed(1).await;
    table.play(&[0, 3]).await;
    let mut stream = table.o.stream(&table.room, None).await.unwrap();

    cluster.crash();
    fs::remove_dir_all(&data).unwrap();
    fs::rename(lagging, data).unwrap();
    cluster.revive();
    refused(drain(&mut stream).await.1, ErrorReason::ServiceUnavailable);
    both_have_noticed(2).await;
    let mut watch = table.o.watch_room(&earlier.id, None);
    assert_eq!(next_news(&mut watch).await.room.unwrap(), earlier);
    let moved = table.x.make_move(&earlier, 4).await.unwrap();
    while next_news(&mut watch).await.room.as_ref() != Some(&moved) {}
}

fn serve_on(folder: &Path, url: &str) -> Command {
    let mut command = noughts(folder);
    command.args(["--listen", "127.0.0.1:0", "--secret", SECRET, "--database-url", url]);
    command
}

#[tokio::test]
async fn a_database_that_cannot_serve_gets_one_line_with_the_cause_and_the_mend() {
    let (cluster, folder) = (Cluster::start(&[]), tempfile::tempdir().unwrap());
    let admin = cluster.url("postgres");
    psql(&admin, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    psql(&admin, "CREATE ROLE humble LOGIN PASSWORD 'hunter2'");
    let humble = format!("postgres://humble:hunter2@{}/postgres", cluster.host_and_port());
    for (url, cause, mend) in [
        (humble.replace("hunter2", "hunter22"), "password authentication failed", "check the user"),
        (cluster.url("missing"), "\"missing\" does not exist", "create it"),
        (cluster.url("latin"), "LATIN1", "UTF8"),
        (format!("{admin}?sslmode=require"), "TLS", "sslmode"),
        (humble.clone(), "permission denied", "can create schemas"),
    ] {
        let said = complaint(&mut serve_on(folder.path(), &url));
        assert!(said.contains(cause) && said.contains(mend) && !said.contains("hunter2"), "{said}");
    }

    for service in ["rooms", "matchmaking", "notifier"] {
        psql(&admin, &format!("CREATE SCHEMA noughts_{service} AUTHORIZATION humble"));
    }
    let server = Process::serve(&mut serve_on(folder.path(), &humble));
    Caller::guest(&server.url).await.host().await;
    assert!(!folder.path().join("noughts-data").exists());
}

/// Makes `NAME.crt` and `NAME.key` for an address. The certificate is its own authority.
fn make_certificate(folder: &Path, name: &str, address: Ipv4Addr) -> String {
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
         -addext subjectAltName=IP:{address} -addext basicConstraints=CA:FALSE \
         -keyout {name}.key -out {name}.crt"
    );
    output_of(
        Command::new(program("openssl")).args(request.split_whitespace()).current_dir(folder),
    );
    for file in ["key", "crt"].map(|kind| folder.join(format!("{name}.{kind}"))) {
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        Cluster::hand_over(&file);
    }
    format!("{}/{name}.crt", folder.display())
}

/// The cluster's URL under a name that is not this machine's, with the variables that make it resolve.
fn as_another_host(cluster: &Cluster, folder: &Path) -> (String, [(String, String); 2]) {
    let mut hosts = Hosts::in_folder(folder);
    hosts.set([("db.test", cluster.address)]);
    (cluster.url("postgres").replace(&cluster.address.to_string(), "db.test"), hosts.variables())
}

#[tokio::test]
async fn tls_is_used_and_only_the_named_authority_is_believed() {
    let mut cluster =
        Cluster::stopped("noughts", "hunter2", &["ssl=on", "ssl_ca_file=noughts.crt"]);
    let data = cluster.folder.join("data");
    let [right, wrong, client] =
        ["server", "other", "noughts"].map(|it| make_certificate(&data, it, cluster.address));
    fs::write(
        data.join("pg_hba.conf"),
        "hostssl all all all scram-sha-256 clientcert=verify-full\n",
    )
    .unwrap();
    cluster.revive();

    let (url, folder) = (cluster.url("postgres"), tempfile::tempdir().unwrap());
    let (misnamed, variables) = as_another_host(&cluster, folder.path());
    let serve = |url: &str, parameters: &str| {
        let identity = format!("sslcert={client}&sslkey={}", client.replace(".crt", ".key"));
        let mut command = serve_on(folder.path(), &format!("{url}?{identity}&{parameters}"));
        // The machine itself believes the server, which must count for nothing beside an `sslrootcert`.
        command.env("SSL_CERT_FILE", &right).envs(variables.clone());
        command
    };
    for (url, parameters, cause) in [
        (&url, "sslmode=disable".into(), "no encryption"),
        (&url, "sslmode=verify-full&sslrootcert=missing.crt".into(), "cannot read missing.crt"),
        (&url, format!("sslmode=require&sslrootcert={wrong}"), "certificate"),
        (&url, format!("sslmode=verify-ca&sslrootcert={wrong}"), "certificate"),
        (&url, format!("sslmode=verify-full&sslrootcert={wrong}"), "certificate"),
        (&misnamed, format!("sslrootcert={right}"), "not valid for name"),
        (&misnamed, String::new(), "not valid for name"),
    ] {
        let said = complaint(&mut serve(url, &parameters));
        assert!(said.contains(cause), "{parameters}: {said}");
    }
    assert!(
        complaint(serve(&url, "sslmode=verify-full").env_remove("SSL_CERT_FILE"))
            .contains("certificate")
    );
    Process::serve(&mut serve(&url, "sslmode=verify-full"));
    Process::serve(&mut serve(&url, "sslrootcert=system"));
    assert!(complaint(&mut serve(&misnamed, "sslrootcert=system")).contains("not valid for name"));
    Process::serve(&mut serve(&misnamed, &format!("sslmode=verify-ca&sslrootcert={right}")));
    let server =
        Process::serve(&mut serve(&url, &format!("sslmode=verify-full&sslrootcert={right}")));
    let (x, o) = tokio::join!(Caller::guest(&server.url), Caller::guest(&server.url));
    Table::seat(x, o).await.play(&FIRST_WINS).await;
}

#[test]
fn a_certificate_of_the_first_version_is_named_with_its_mend() {
    let mut cluster = Cluster::stopped("noughts", "hunter2", &["ssl=on"]);
    let data = cluster.folder.join("data");
    make_certificate(&data, "server", cluster.address);
    // PostgreSQL's own manual signs a request in this way, with no extension.
    let script = "openssl req -new -key server.key -subj /CN=db | openssl x509 -req -signkey server.key -out server.crt";
    output_of(Command::new("sh").args(["-c", script]).current_dir(&data));
    cluster.revive();
    let said = complaint(&mut serve_on(&cluster.folder, &cluster.url("postgres")));
    assert!(said.contains("X.509 v1") && said.contains("subjectAltName"), "{said}");
}

#[test]
fn no_password_goes_to_another_host_in_the_clear_unless_the_url_says_so() {
    let (cluster, folder) = (Cluster::start(&[]), tempfile::tempdir().unwrap());
    let (url, variables) = as_another_host(&cluster, folder.path());
    let serve = |url: &str| {
        let mut command = serve_on(folder.path(), url);
        command.envs(variables.clone());
        command
    };
    assert!(complaint(&mut serve(&url)).contains("sslmode=disable for a private network"));
    assert!(complaint(serve(&url).env("PGSSLMODE", "verify_full")).contains("PGSSLMODE cannot be"));
    assert!(complaint(serve(&url).env("PGCHANNELBINDING", "requier")).contains("PGCHANNELBINDING"));
    for (variable, demand) in [("PGGSSENCMODE", "require"), ("PGREQUIRESSL", "1")] {
        assert!(complaint(serve(&url).env(variable, demand)).contains(variable));
    }
    Process::serve(&mut serve(&format!("{url}?sslmode=disable")));
    Process::serve(serve(&url).env("PGSSLMODE", "disable"));

    let said = complaint(serve(&url).arg("--nats=nats://me:hunter2@db.test"));
    assert!(
        said.contains("tls://") && said.contains("?tls=off") && !said.contains("hunter2"),
        "{said}"
    );
}
