//! A real primary and its synchronous standby.

use std::time::Duration;

use crate::harness::*;

fn suite_on(url: String) -> Suite {
    let mut suite = Suite::stopped(Layout::Postgres, &[]);
    suite.database_url = Some(url);
    suite.restart();
    suite
}

#[tokio::test]
async fn play_moves_to_the_new_primary_although_the_old_one_stays_up() {
    let mut servers = Replicated::start();
    let suite = suite_on(servers.url());
    let mut table = suite.table().await;
    table.play(&FIRST_WINS[..2]).await;
    servers.fail_over_by_fencing();
    table.play(&FIRST_WINS[2..]).await;
    table.x.rename("Zebedee").await.unwrap();
    let names = "SELECT name FROM noughts_matchmaking.players WHERE name IS NOT NULL";
    assert_eq!(psql(&servers.primary.url("postgres"), names), "Zebedee");
}

#[tokio::test]
async fn a_service_is_not_ready_while_its_one_host_is_read_only() {
    let cluster = Cluster::start(&[]);
    let (url, mut suite) = (cluster.url("postgres"), Suite::stopped(Layout::FourProcesses, &[]));
    suite.database_url = Some(url.clone());
    suite.restart();
    let mut table = suite.table().await;
    for (is_read_only, status) in [(true, "HTTP/1.1 503"), (false, "HTTP/1.1 200")] {
        psql(&url, &format!("ALTER SYSTEM SET default_transaction_read_only = {is_read_only}"));
        psql(&url, "SELECT pg_reload_conf()");
        for service in ["rooms", "matchmaking"] {
            let readiness = || http_get(&format!("{}/readyz", suite.url_of(service)));
            eventually(async || readiness().starts_with(status).then_some(())).await;
            suite.process(service).logs("it is read-only").await;
        }
    }
    table.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn commits_do_not_pile_up_behind_a_stopped_standby_or_show_before_it_has_them() {
    let mut servers = Replicated::start();
    let url = servers.primary.url("postgres");
    let suite = suite_on(url.clone());
    let mut tables = Vec::new();
    for _ in 0..3 {
        tables.push(suite.table().await);
    }
    servers.standby.crash();
    let mut waiting = Vec::new();
    for Table { x, room, .. } in &tables {
        let impatient = x.with_patience(Duration::ZERO);
        refused(impatient.make_move(room, 0).await, ErrorReason::ServiceUnavailable);
        waiting
            .push(psql(&url, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"));
    }
    suite.process("rooms").logs("wait for a synchronous standby").await;
    suite.process("rooms").logs("commits are slow").await;
    // Rooms has four writers.
    assert!(waiting.iter().all(|count| count.parse::<u32>().unwrap() <= 4), "{waiting:?}");
    assert_eq!(tables[0].o.latest(&tables[0].room).await.version, tables[0].room.version);

    servers.standby.revive();
    for table in &mut tables {
        table.play(&FIRST_WINS).await;
    }
}

/// As behind a stopped standby: reads go on, and a heartbeat meets the stall up to a second late.
#[tokio::test]
async fn a_stall_of_writes_alone_is_an_outage_from_the_last_heartbeat_before_it() {
    let mut suite = Suite::stopped(Layout::Postgres, &[]);
    suite.has_outages = true;
    suite.restart();
    for statement in [
        "CREATE TABLE stalls (since bigint)",
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
           INSERT INTO noughts_rooms.stalls VALUES (OLD.alive_time); PERFORM pg_sleep(1.3); RETURN NEW;
         END $$",
        "CREATE TRIGGER stall BEFORE UPDATE ON uptime FOR EACH ROW EXECUTE FUNCTION stall()",
    ] {
        suite.sql("rooms", statement).await;
    }
    let given_back = "SELECT since FROM stalls JOIN uptime ON outage_time = since";
    eventually(async || suite.sql("rooms", given_back).await.pop()).await;
}
