//! Who has a rank, and that it is always 1 plus the number of ranked players with a higher rating.

use std::time::Duration;

use crate::harness::*;

in_layouts! {
    ranks_follow_games_deletions_and_ninety_days_without_play: one_process, postgres;
}

const DAY: Duration = Duration::from_hours(24);

/// Reads the leaderboard in pages of every small size, checks each rank, and gives the ranked players.
async fn ranked(players: &[Caller]) -> Vec<String> {
    let whole = players[0].leaderboard(None, "").await.unwrap().entries;
    let (ranked, rest) = whole.split_at(whole.partition_point(|entry| entry.rank > 0));
    for part in [ranked, rest] {
        assert!(part.is_sorted_by(|a, b| a.rating >= b.rating), "{whole:?}");
    }
    for entry in ranked {
        let higher = ranked.iter().filter(|other| other.rating > entry.rating).count();
        assert_eq!((entry.rank, entry.provisional), (1 + higher as i32, false), "{whole:?}");
    }
    for (page_size, me) in (1..).zip(players) {
        let (mut entries, mut page_token) = (Vec::new(), String::new());
        while entries.is_empty() || !page_token.is_empty() {
            let request = GetLeaderboardRequest { rules: None, page_size, page_token };
            let page = me.raw_matchmaking().get_leaderboard(request).await.unwrap().into_inner();
            assert_eq!(page.my_entry.as_ref(), whole.iter().find(|it| id(it) == me.id));
            entries.extend(page.entries);
            page_token = page.next_page_token;
        }
        assert_eq!(entries, whole);
    }
    ranked.iter().map(id).collect()
}

fn id(entry: &LeaderboardEntry) -> String {
    entry.player.clone().unwrap().id
}

async fn play(x: &Caller, o: &Caller, squares: &[i32]) {
    let mut table = Table::of_strangers(None, x.clone(), o.clone()).await;
    table.play(squares).await;
    table.counted().await;
}

async fn ranks_follow_games_deletions_and_ninety_days_without_play(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut players = Vec::new();
    for _ in 0..10 {
        players.push(suite.guest().await);
    }
    // One game short of a rank. Draws leave ties, and ratings that share a bucket of either width.
    for (player, rating) in
        players.iter().zip([1500.0, 1500.0, 1500.0, 1500.0, 1500.01, 1500.01, 1503.0, 1503.0])
    {
        let insert = "INSERT INTO ratings (player_id, board, rating, deviation, volatility, games, count_time)";
        suite
            .sql(
                "matchmaking",
                &format!("{insert} VALUES ('{}', '3x3/3', {rating}, 110, 0.06, 0, 0)", player.id),
            )
            .await;
    }
    assert_eq!(ranked(&players).await, [""; 0]);
    for pair in players[..8].chunks(2) {
        play(&pair[0], &pair[1], &CATS_GAME).await;
    }
    play(&players[8], &players[9], &FIRST_WINS).await;
    assert_eq!(ranked(&players).await.len(), 8);

    suite.skip(89 * DAY);
    // The second was O before, so is X now, and wins.
    play(&players[0], &players[1], &FIRST_WINS).await;
    let order = ranked(&players).await;
    assert_eq!([&order[0], &order[7]], [&players[1].id, &players[0].id]);

    players.remove(1).delete_me().await.unwrap();
    assert_eq!(ranked(&players).await.len(), 7);
    suite.skip(2 * DAY);
    let second_rank = async || players[0].leaderboard(None, "").await.unwrap().entries[1].rank;
    eventually(async || (second_rank().await == 0).then_some(())).await;
    assert_eq!(ranked(&players).await, [&*players[0].id]);
    play(&players[1], &players[2], &CATS_GAME).await;
    assert_eq!(ranked(&players).await.len(), 3);
}
