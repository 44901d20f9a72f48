//! `noughts bench` counts truly. How fast the server is, is no test's business.

use crate::harness::*;

in_layouts! {
    it_reports_as_many_moves_as_the_server_stored: one_process;
}

async fn it_reports_as_many_moves_as_the_server_stored(layout: Layout) {
    let suite = Suite::start(layout);
    let arguments = ["bench", "--url", &suite.url(), "--rooms", "3", "--seconds", "2", "--json"];
    let output = noughts(suite.folder.path()).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let figure = |name: &str| report[name].as_f64().unwrap();
    assert!(
        figure("moves_per_second") > 0.0
            && 0.0 < figure("p50_ms")
            && figure("p50_ms") <= figure("p99_ms")
            && figure("p50_ms") <= figure("longest_pause_ms")
    );

    let ids = match &suite.database_url {
        Some(url) => {
            psql(url, "SELECT id FROM noughts_rooms.rooms").lines().map(Into::into).collect()
        }
        None => {
            let file = suite.folder.path().join("noughts-data/rooms.db");
            let url = format!("sqlite:{}?mode=ro", file.display());
            let database = sqlx::SqlitePool::connect(&url).await.unwrap();
            sqlx::query_scalar::<_, String>("SELECT id FROM rooms")
                .fetch_all(&database)
                .await
                .unwrap()
        }
    };
    let mut stored = 0;
    for id in &ids {
        stored += suite
            .visitor()
            .games(id)
            .await
            .unwrap()
            .iter()
            .map(|game| game.moves.len())
            .sum::<usize>();
    }
    assert_eq!((ids.len(), figure("moves")), (3, stored as f64));
}

#[test]
fn with_no_server_it_says_so() {
    let mut suite = Suite::start(Layout::OneProcess);
    suite.kill_all();
    let said = complaint(noughts(suite.folder.path()).args(["bench", "--url", &suite.url()]));
    assert!(said.contains("`noughts serve`"), "{said}");
}

#[tokio::test]
async fn a_crowd_of_searchers_gets_half_as_many_rooms_and_meets_no_real_player() {
    let suite = Suite::start(Layout::OneProcess);
    let mut real = Vec::new();
    for rated in [false, true] {
        let player = suite.guest().await;
        real.push((player.search(FindMatchRequest { rated, ..Default::default() }).await, player));
    }
    let arguments = ["bench", "--url", &suite.url(), "--pairs", "20", "--json"];
    let report = output_of(noughts(suite.folder.path()).args(arguments));
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!((report["searchers"].as_u64(), report["rooms"].as_u64()), (Some(40), Some(20)));
    for (_, player) in &real {
        assert_eq!(player.rooms(true).await.unwrap(), []);
    }
}

#[test]
fn it_also_plays_by_unary_calls_before_spectators_and_seats_idle_players() {
    let mut suite = Suite::stopped(Layout::OneProcess, &[]);
    suite.has_metrics = true;
    suite.restart();
    let bench = |suite: &mut Suite, flags: &str| {
        let mut command = suite.tool(&["bench", "--url", &suite.url(), "--seconds=1", "--json"]);
        serde_json::from_str::<serde_json::Value>(&output_of(command.args(flags.split(' '))))
            .unwrap()
    };
    let calls = |suite: &Suite, method| {
        suite.metric("rpc_server_call_duration_seconds_count", &["gateway", method])
    };
    let moves = bench(&mut suite, "--rooms=1 --unary --spectators=3")["moves"].as_f64();
    assert_eq!(
        (moves, calls(&suite, "WatchRoom"), calls(&suite, "Play")),
        (Some(calls(&suite, "MakeMove")), 5.0, 0.0)
    );
    assert_eq!(bench(&mut suite, "--rooms=7 --idle --connections=2")["watches"], 14);
    assert_eq!((calls(&suite, "WatchRoom"), calls(&suite, "Play")), (19.0, 2.0));
}
