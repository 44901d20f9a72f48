//! Ranks. Counting everyone above a player would read half the leaderboard, so `rank_counts` keeps
//! how many ranked players there are in each range of ratings. Whatever changes a ranked rating
//! corrects those counts in the same transaction, which holds [`RATINGS_LOCK`].

use std::{collections::HashMap, time::Duration};

use noughts_base::{Time, wall_time};
use noughts_proto::PlayerId;
use noughts_service::storage::{Result, id_rows};
use noughts_store::{Statement, Transaction, row, sql};

use super::store::{RATINGS_LOCK, RatingStore};

pub(super) const RANK_LIFETIME: Duration = Duration::from_hours(90 * 24);
/// The stored counts depend on both bucket sizes, so neither can change.
const BUCKETS_PER_POINT: f64 = 16.0;
const BUCKETS_PER_WIDE_BUCKET: i64 = 256;
const UNRANK_BATCH_SIZE: i64 = 500;

/// By how many each count has to change, by board, level and bucket.
#[derive(Default)]
pub(super) struct RankCountChanges(HashMap<(String, i64, i64), i64>);

impl RankCountChanges {
    pub(super) fn add(&mut self, board: &str, rating: f64, players: i64) {
        let bucket = bucket_of(rating);
        for (level, bucket) in [(0, bucket), (1, bucket / BUCKETS_PER_WIDE_BUCKET)] {
            *self.0.entry((board.into(), level, bucket)).or_default() += players;
        }
    }

    pub(super) async fn store(self, transaction: &mut Transaction) -> Result<()> {
        let changes = self.0.into_iter().filter(|&(_, players)| players != 0);
        let rows =
            changes.map(|((board, level, bucket), players)| row![board, level, bucket, players]);
        let upsert = "INSERT INTO rank_counts (board, level, bucket, players) {rows}
                   ON CONFLICT (board, level, bucket) DO UPDATE SET players = rank_counts.players + excluded.players";
        Ok(transaction.run(Statement::with_rows(upsert, rows)).await.map(drop)?)
    }
}

impl RatingStore {
    /// 1 plus the number of ranked players with a higher rating.
    pub(super) async fn rank_of(&self, board: &str, rating: f64) -> Result<i64> {
        let select = "SELECT CAST(1
            + (SELECT coalesce(sum(players), 0) FROM rank_counts WHERE board = $1 AND level = 1 AND bucket > $2)
            + (SELECT coalesce(sum(players), 0) FROM rank_counts
               WHERE board = $1 AND level = 0 AND bucket > $3 AND bucket < $4)
            + (SELECT count(*) FROM ratings WHERE board = $1 AND ranked = 1 AND rating > $5 AND rating < $6)
            AS BIGINT)";
        let bucket = bucket_of(rating);
        let wide_bucket = bucket / BUCKETS_PER_WIDE_BUCKET;
        let wide_end = (wide_bucket + 1) * BUCKETS_PER_WIDE_BUCKET;
        let end = (bucket + 1) as f64 / BUCKETS_PER_POINT;
        let select = sql!(select, board, wide_bucket, bucket, wide_end, rating, end);
        Ok(self.0.read(select).await?.one()?)
    }

    /// Unranks a batch of players who have had no game since the cutoff. False if there were none.
    pub(super) async fn unrank_inactive(&self, cutoff: Time) -> Result<bool> {
        // A read comes first, so that an idle server writes nothing.
        let oldest =
            self.0.read(sql!("SELECT min(count_time) FROM ratings WHERE ranked = 1")).await?;
        if oldest.one::<Option<Time>>()?.is_none_or(|oldest| oldest >= cutoff) {
            return Ok(false);
        }
        let update = "UPDATE ratings SET ranked = 0 WHERE (player_id, board) IN (
                SELECT player_id, board FROM ratings WHERE ranked = 1 AND count_time < $1
                ORDER BY count_time LIMIT $2
            ) RETURNING board, rating";
        let mut transaction = self.0.transaction(&[RATINGS_LOCK]).await?;
        change_ranks(&mut transaction, sql!(update, cutoff, UNRANK_BATCH_SIZE), -1).await?;
        Ok(transaction.commit().await.map(|()| true)?)
    }
}

/// For suspended players, and deleted ones, whose ratings stay a little longer. The transaction must
/// hold [`RATINGS_LOCK`].
pub(crate) async fn unrank(transaction: &mut Transaction, players: &[PlayerId]) -> Result<()> {
    // The cast keeps SQLite off the index of all ranked players.
    let update =
        "UPDATE ratings SET ranked = 0 WHERE player_id IN ({rows}) AND CAST(ranked AS BIGINT) = 1
        RETURNING board, rating";
    change_ranks(transaction, Statement::with_rows(update, id_rows(players)), -1).await
}

/// Undoes [`unrank`], once a suspension is over.
pub(crate) async fn rerank(transaction: &mut Transaction, player: PlayerId) -> Result<()> {
    let update = "UPDATE ratings SET ranked = 1
        WHERE player_id = $1 AND ranked = 0 AND established = 1 AND count_time >= $2 RETURNING board, rating";
    change_ranks(transaction, sql!(update, player.as_str(), wall_time() - RANK_LIFETIME), 1).await
}

/// `update` must return the board and the rating of each row that gains (1) or loses (-1) its rank.
async fn change_ranks(transaction: &mut Transaction, update: Statement, change: i64) -> Result<()> {
    let mut counts = RankCountChanges::default();
    for (board, rating) in transaction.run(update).await?.all::<(String, f64)>()? {
        counts.add(&board, rating, change);
    }
    counts.store(transaction).await
}

/// The lowest bucket has every rating below it too.
fn bucket_of(rating: f64) -> i64 {
    (rating.max(0.0) * BUCKETS_PER_POINT) as i64
}

#[cfg(test)]
mod tests {
    use noughts_store::{Database, Location, Schema};
    use noughts_test_servers::fresh_database;

    use super::*;
    use crate::SCHEMA;

    #[tokio::test]
    async fn the_upgrade_from_0_1_0_establishes_ranks_and_counts_them() {
        let folder = tempfile::tempdir().unwrap();
        let old = Schema { sqlite: &SCHEMA.sqlite[..1], postgres: &SCHEMA.postgres[..1], ..SCHEMA };
        // Rating, deviation, days since the last game, and the lowest deviation before.
        let ratings = [
            (1900.0, 120.0, 0, 100.0),
            (1800.0, 120.0, 0, 120.0),
            (1700.0, 60.0, 91, 60.0),
            (-5.0, 60.0, 89, 60.0),
        ];
        let postgres = Location::Postgres(fresh_database().parse().unwrap());
        for location in [Location::Folder(folder.path().into()), postgres] {
            let database = Database::open(&location, &old).await.unwrap();

            for (rating, deviation, days, lowest) in ratings {
                let player = PlayerId::random();
                let id = player.as_str();
                let time = noughts_base::wall_time().0 - days * 86_400_000_000;
                let insert = "INSERT INTO players VALUES ($1, NULL, 0, 0)";
                database.write(sql!(insert, id)).await.unwrap();
                let insert = "INSERT INTO ratings VALUES ('3x3/3', $1, $2, $3, 0.06, 41, $4)";
                database.write(sql!(insert, id, rating, deviation, time)).await.unwrap();
                let insert = "INSERT INTO rating_changes VALUES ($1, 'X', $1, 0, 0, $2)";
                database.write(sql!(insert, id, lowest)).await.unwrap();
            }

            database.close().await;
            drop(database);

            let store = RatingStore(Database::open(&location, &SCHEMA).await.unwrap());
            let entries = store.leaderboard("3x3/3", None, 9).await.unwrap();
            let listed = entries
                .iter()
                .map(|it| (it.rating.glicko.rating, it.rating.is_established, it.is_ranked));
            let expected = [
                (1900.0, true, true),
                (-5.0, true, true),
                (1800.0, false, false),
                (1700.0, true, false),
            ];
            assert_eq!(Vec::from_iter(listed), expected);
            assert_eq!(entries[0].rating.games_as_x, 20);
            for (rating, rank) in [(1900.0, 1), (1899.99, 2), (1890.0, 2), (-5.0, 2), (-6.0, 3)] {
                let found = store.rank_of("3x3/3", rating).await.unwrap();
                assert_eq!(found, rank, "{location}: {rating}");
            }
        }
    }
}
