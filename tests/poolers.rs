//! A real PgBouncer, in each of its modes.

use std::{fs, net::TcpStream, process::Command};

use crate::harness::*;

/// Each database that it offers is named for its mode.
async fn start_pgbouncer(cluster: &Cluster, more: &str) -> (Process, String) {
    let (server, folder) = (cluster.host_and_port().replace(':', " port="), &cluster.folder);
    let modes = ["session", "transaction", "statement"];
    let databases =
        modes.map(|it| format!("{it} = host={server} dbname=postgres pool_mode={it}\n"));
    let address = own_address();
    let settings = format!(
        "[databases]\n{}[pgbouncer]\nlisten_addr = {address}\nlisten_port = 16432\nunix_socket_dir =\n\
         auth_type = scram-sha-256\nauth_file = users\ndefault_pool_size = 30\n{more}",
        databases.concat()
    );
    fs::write(folder.join("pgbouncer.ini"), settings).unwrap();
    fs::write(folder.join("users"), "\"noughts\" \"a-password-for-tests\"\n").unwrap();
    let mut command = Command::new(program("pgbouncer"));
    if rustix::process::geteuid().is_root() {
        command.arg("--user=nobody");
    }
    let process = Process::spawn(command.arg("pgbouncer.ini").current_dir(folder));
    eventually(async || TcpStream::connect((address, 16432)).ok()).await;
    (process, format!("postgres://noughts:a-password-for-tests@{address}:16432"))
}

fn serve_on(cluster: &Cluster, url: &str) -> Command {
    let mut noughts = noughts(&cluster.folder);
    noughts.args(["serve", "--listen=0", "--secret", SECRET, "--database-url", url]);
    noughts
}

#[tokio::test]
async fn games_are_played_through_session_mode() {
    let cluster = Cluster::start(&[]);
    let (_pooler, url) = start_pgbouncer(&cluster, "").await;
    let server = Process::serve(&mut serve_on(&cluster, &format!("{url}/session")));
    let (x, o) = tokio::join!(Caller::guest(&server.url), Caller::guest(&server.url));
    Table::seat(x, o).await.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn what_cannot_work_through_it_stops_a_start_and_names_the_mend() {
    let cluster = Cluster::start(&[]);
    for more in ["", "server_round_robin = 1\nmin_pool_size = 3"] {
        let (_pooler, url) = start_pgbouncer(&cluster, more).await;
        for (url, mend) in [
            (format!("{url}/transaction"), "direct URL"),
            (format!("{url}/statement"), "direct URL"),
            (format!("{url}/missing"), "name another"),
            (format!("{url}/session?options=-c%20jit%3Doff"), "ignore_startup_parameters"),
            (format!("{url}/session").replace("a-password", "another"), "check the user"),
        ] {
            let said = complaint(&mut serve_on(&cluster, &url));
            assert!(said.contains(mend), "{url}: {said}");
        }
    }
    assert_eq!(psql(&cluster.url("postgres"), "SELECT to_regnamespace('noughts_rooms')"), "");
}
