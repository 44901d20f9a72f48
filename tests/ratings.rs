//! Ratings and leaderboards.

use std::process::Command;

use crate::harness::*;

in_layouts! {
    only_game_one_counts_and_each_kind_of_board_has_its_own_rating: one_process, postgres;
    a_leaderboard_comes_in_pages_best_first: one_process, postgres;
    a_result_waits_for_matchmaking_through_a_crash: four_processes, replicas;
}

async fn strangers(suite: &Suite) -> Table {
    Table::of_strangers(None, suite.guest().await, suite.guest().await).await
}

/// Each entry's player, rounded rating and games.
async fn standings(caller: &Caller, rules: Option<Rules>) -> Vec<(String, i32, i32)> {
    let entries = caller.leaderboard(rules, "").await.unwrap().entries;
    entries
        .into_iter()
        .map(|it| (it.player.unwrap().id, it.rating.round() as i32, it.games))
        .collect()
}

/// What one win between two newcomers comes to, by the formulas in Glickman's paper.
fn after_one_win(winner: &Caller, loser: &Caller) -> Vec<(String, i32, i32)> {
    vec![(winner.id.clone(), 1742, 1), (loser.id.clone(), 1258, 1)]
}

async fn only_game_one_counts_and_each_kind_of_board_has_its_own_rating(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = strangers(&suite).await;
    assert_eq!(table.x.rating_changes(&table.room.url).await.unwrap(), None);
    table.play(&FIRST_WINS).await;
    let [x, o] = table.counted().await;
    assert_eq!(
        (x.old_rating, x.new_rating.round(), o.new_rating.round(), o.provisional),
        (1500.0, 1742.0, 1258.0, true)
    );
    table.rematch().await;
    table.play(&FIRST_WINS).await;

    let wide = Rules { width: 4, height: 3, line_length: 3, ..Rules::default() };
    let loser_starts = Rules { starter: Starter::Loser.into(), ..wide };
    let mut table = Table::of_strangers(Some(loser_starts), table.x, table.o).await;
    table.play(&[0, 1]).await;
    table.x.resign(&table.room).await.unwrap();
    table.counted().await;
    assert_eq!(standings(&suite.visitor(), None).await, after_one_win(&table.x, &table.o));
    assert_eq!(standings(&suite.visitor(), Some(wide)).await, after_one_win(&table.o, &table.x));
}

async fn a_leaderboard_comes_in_pages_best_first(layout: Layout) {
    let suite = Suite::with_flags(layout, &["--public-names=typed"]);
    for squares in [&FIRST_WINS[..], &CATS_GAME, &FIRST_WINS] {
        let mut table = strangers(&suite).await;
        table.play(squares).await;
        table.counted().await;
    }
    let mut table = strangers(&suite).await;
    table.play(&FIRST_WINS).await;
    table.counted().await;
    table.o.rename("<b>Last</b>").await.unwrap();

    let page = async |page_size, page_token: &str| {
        let request =
            GetLeaderboardRequest { rules: None, page_size, page_token: page_token.into() };
        table.o.raw_matchmaking().get_leaderboard(request).await.map(|reply| reply.into_inner())
    };
    let mut pages = vec![page(2, "").await.unwrap()];
    while let Some(token) = pages.last().map(|it| &it.next_page_token).filter(|it| !it.is_empty()) {
        pages.push(page(2, token).await.unwrap());
    }
    let whole = suite.visitor().leaderboard(None, "").await.unwrap();
    assert_eq!(Vec::from_iter(pages.iter().flat_map(|it| it.entries.clone())), whole.entries);
    let ratings = Vec::from_iter(whole.entries.iter().map(|it| it.rating.round() as i32));
    assert_eq!((pages.len(), ratings), (4, vec![1742, 1742, 1742, 1500, 1500, 1258, 1258, 1258]));
    assert_eq!(
        (whole.my_entry, pages[0].my_entry.clone().unwrap().player.unwrap().name),
        (None, "<b>Last</b>".into())
    );
    for (size, token) in [(-1, ""), (1, "g1"), (1, "l7ff8000000000000-x")] {
        refused(page(size, token).await, ErrorReason::InvalidRequest);
    }
}

async fn a_result_waits_for_matchmaking_through_a_crash(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut table = strangers(&suite).await;
    suite.kill("matchmaking");
    table.play(&FIRST_WINS).await;
    suite.restart();
    table.counted().await;
    assert_eq!(standings(&table.x, None).await, after_one_win(&table.x, &table.o));
}

/// Rooms is put back to before the acknowledgement, and then to before the game's end.
#[tokio::test]
async fn a_result_that_comes_again_from_a_restored_backup_is_not_counted_again() {
    let mut suite = Suite::start(Layout::FourProcesses);
    let data = suite.folder.path().join("noughts-data");
    let shell =
        |script: &str| output_of(Command::new("sh").args(["-ec", script]).current_dir(&data));
    let mut table = strangers(&suite).await;
    table.play(&FIRST_WINS[..4]).await;
    let unfinished = table.room.clone();
    suite.kill("matchmaking");
    shell("mkdir playing; cp rooms.db* playing");
    table.play(&FIRST_WINS[4..]).await;
    shell("mkdir unacknowledged; cp rooms.db* unacknowledged");
    suite.restart();
    table.counted().await;

    for (moment, drawn) in [("unacknowledged", 2), ("playing", 4)] {
        suite.kill_all();
        shell(&format!("rm rooms.*; cp {moment}/* ."));
        suite.restart();
        if moment == "playing" {
            table.x.resign(&unfinished).await.unwrap();
        }
        // Results are counted in order, so this one shows that the other has been seen.
        table.x.me().await.unwrap();
        let mut later = strangers(&suite).await;
        later.play(&CATS_GAME).await;
        later.counted().await;
        let mut all = standings(&table.x, None).await;
        all.drain(1..=drawn);
        assert_eq!(all, after_one_win(&table.x, &table.o), "{moment}");
    }
}

#[tokio::test]
async fn two_players_alone_are_paired_however_far_apart_their_ratings() {
    let suite = Suite::start(Layout::OneProcess);
    let mut table = strangers(&suite).await;
    table.play(&FIRST_WINS).await;
    table.counted().await;
    let mut again = in_time(Table::of_strangers(None, table.o, table.x)).await;
    again.play(&[4, 0]).await;
    again.o.resign(&again.room).await.unwrap();
    let [x, o] = again.counted().await;
    assert!(
        x.old_rating < 1300.0 && o.old_rating > 1700.0 && x.new_rating > o.new_rating,
        "{x:?} {o:?}"
    );
}
