//! `noughts copy`, from SQLite to PostgreSQL.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use crate::harness::*;

fn copy(suite: &Suite, url: &str) -> Command {
    let mut command = noughts(suite.folder.path());
    command.args(["copy", "--database-url", url]);
    command
}

/// Makes the target's tables, as a server that has only been started there would.
fn start_once_on(suite: &Suite, url: &str) {
    Process::serve(&mut serve_on(suite, url));
}

fn serve_on(suite: &Suite, url: &str) -> Command {
    let mut command = noughts(suite.folder.path());
    command.args(["--listen", "127.0.0.1:0", "--secret", SECRET, "--database-url", url]);
    command
}

/// As a flag.
fn kept_secret(suite: &Suite) -> String {
    format!(
        "--secret={}",
        fs::read_to_string(suite.folder.path().join("noughts-data/secret")).unwrap()
    )
}

/// A stopped server with a game in it, and a target whose tables a test can put triggers on.
async fn one_room_and_empty_tables() -> (Suite, String) {
    let (mut suite, url) = (Suite::start(Layout::OneProcess), fresh_database());
    suite.table().await;
    suite.kill_all();
    start_once_on(&suite, &url);
    (suite, url)
}

fn rows_in(url: &str) -> String {
    psql(
        url,
        "SELECT (SELECT count(*) FROM noughts_matchmaking.players), count(*) FROM noughts_rooms.rooms",
    )
}

#[tokio::test]
async fn links_tokens_and_games_in_progress_keep_working() {
    in_time(async {
        let mut suite = Suite::with_keys(Layout::OneProcess, &[]);
        let (backend, mut fixture) =
            (suite.backend(), suite.fixture(|it| it.metadata("round", "1")).await);
        fixture.play(&FIRST_WINS).await;
        backend.suspend_player("ext:Ben", None, "spam").await.unwrap();
        let mut table = Table::of_strangers(None, suite.guest().await, suite.guest().await).await;
        for _ in 0..3 {
            table.play(&CATS_GAME).await;
            table.rematch().await;
        }
        table.play(&FIRST_WINS[..2]).await;
        table.counted().await;
        let me = table.x.clone();
        let push_key = async || {
            me.raw_notifications().get_push_key(GetPushKeyRequest {}).await.unwrap().into_inner()
        };
        me.rename("Zoë 🐢 \\N").await.unwrap();
        me.close_room(&me.host().await.id).await.unwrap();
        let create = async || {
            let request = CreateInviteRequest { request_id: "a\0b".into(), ..Default::default() };
            me.raw_matchmaking().create_invite(request).await.unwrap().into_inner().room.unwrap()
        };
        let invite = create().await;
        backend.feed(4).await;
        let everything = async || {
            (
                (
                    me.me().await.unwrap(),
                    me.rooms(true).await.unwrap(),
                    me.rooms(false).await.unwrap(),
                ),
                (me.leaderboard(None, "").await.unwrap(), table.counted().await, push_key().await),
                me.games(&table.room.url).await.unwrap(),
                (backend.feed(4).await, me.stats(ResultFilter::default()).await.unwrap()),
                (
                    backend.player("ext:Ben").await.unwrap(),
                    backend.actions(None, "").await.unwrap(),
                ),
                next_news(&mut me.watch_room(&table.room.url, Some(0))).await.events,
            )
        };
        let before = everything().await;

        let url = fresh_database();
        assert!(complaint(&mut copy(&suite, &url)).contains("stop the server"));
        // Killed, so that its latest commits are only in the write-ahead log.
        suite.kill_all();
        let said = output_of(&mut copy(&suite, &url));
        assert!(
            said.contains("copied and verified") && said.contains("noughts-data/secret"),
            "{said}"
        );
        assert!(output_of(&mut copy(&suite, &url)).contains("already holds an exact copy"));

        let data = suite.folder.path().join("noughts-data");
        assert!(complaint(&mut serve_on(&suite, &url)).contains("--secret is not the one"));
        suite.flags.push(kept_secret(&suite));
        suite.database_url = Some(url.clone());
        let moved = suite.folder.path().join("moved");
        fs::rename(data, &moved).unwrap();
        suite.restart();
        assert_eq!(everything().await, before);
        refused(fixture.o.rooms(true).await, ErrorReason::PlayerSuspended);
        assert_eq!(create().await, invite);
        table.o.accept_invite(&invite.url, SeatChoice::default()).await.unwrap();
        table.play(&FIRST_WINS[2..]).await;
        assert_eq!(ending(&table.room), (Mark::O, EndReason::Line));

        let said = complaint(copy(&suite, &url).arg("--data-dir").arg(moved));
        assert!(said.contains("already holds data"), "{said}");
        assert_eq!(me.latest(&table.room).await, table.room);
    })
    .await;
}

#[tokio::test]
async fn an_interrupted_copy_leaves_nothing_and_can_be_run_again() {
    let (suite, url) = one_room_and_empty_tables().await;
    // A late table waits for a lock that this test holds.
    psql(
        &url,
        "CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql
         AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
         CREATE TRIGGER wait BEFORE INSERT ON noughts_matchmaking.players FOR EACH ROW EXECUTE FUNCTION wait()",
    );
    let mut holder = Command::new(program("psql"));
    let mut holder =
        holder.args(["-X", &url]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    writeln!(holder.stdin.as_ref().unwrap(), "SELECT pg_advisory_lock(7);").unwrap();
    let lock_is = async |state: &str| {
        let sql =
            format!("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND {state}");
        eventually(async || (psql(&url, &sql) == "1").then_some(())).await;
    };
    lock_is("granted").await;
    let interrupted = Process::spawn(&mut copy(&suite, &url));
    lock_is("NOT granted").await;
    drop(interrupted);
    holder.wait().unwrap();

    assert_eq!(rows_in(&url), "0|0");
    assert!(complaint(&mut serve_on(&suite, &url)).contains("run `noughts copy` again"));
    output_of(&mut copy(&suite, &url));
    assert_eq!(rows_in(&url), "2|1");
    Process::serve(serve_on(&suite, &url).arg(kept_secret(&suite)));
}

#[tokio::test]
async fn only_one_side_of_a_copy_is_served() {
    let (mut suite, url) = (Suite::start(Layout::OneProcess), fresh_database());
    let table = suite.table().await;
    suite.kill_all();
    let said = complaint(serve_on(&suite, &url).arg(kept_secret(&suite)));
    assert!(said.contains("has no players") && said.contains("noughts copy"), "{said}");

    output_of(&mut copy(&suite, &url));
    let other = fresh_database();
    for mut command in [suite.command("gateway", 0), copy(&suite, &other)] {
        let said = complaint(&mut command);
        assert!(said.contains("delete noughts-data/copied-to-postgres"), "{said}");
    }
    assert!(
        complaint(serve_on(&suite, &other).arg(kept_secret(&suite))).contains("has no players")
    );
    assert!(complaint(&mut suite.tool(&["backup", "stale"])).contains("pg_dump"));
    fs::remove_file(suite.folder.path().join("noughts-data/copied-to-postgres")).unwrap();
    suite.restart();
    assert_eq!(table.x.latest(&table.room).await, table.room);
}

#[tokio::test]
async fn a_copy_that_does_not_read_back_the_same_is_not_kept() {
    let (suite, url) = one_room_and_empty_tables().await;
    psql(
        &url,
        "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql
         AS 'BEGIN NEW.state = set_bit(NEW.state, 9, 1 - get_bit(NEW.state, 9)); RETURN NEW; END';
         CREATE TRIGGER spoil BEFORE INSERT ON noughts_rooms.rooms FOR EACH ROW EXECUTE FUNCTION spoil()",
    );
    assert!(complaint(&mut copy(&suite, &url)).contains("not the same when it was read back"));
    assert_eq!(rows_in(&url), "0|0");
}
