//! Ranks. Counting everyone above a player would read half the leaderboard, so `rank_counts` keeps how
//! many ranked players there are in each range of ratings. Whatever changes a ranked rating corrects
//! those counts in the same transaction, which holds the lock named "ratings".

use std::collections::HashMap;

use noughts_proto::PlayerId;
use noughts_store::{StoreError, Transaction, read, row};

use super::{Store, deletion::ids};
use crate::clock::Time;

/// Both are fixed by the stored counts.
const BUCKETS_IN_A_POINT: f64 = 16.0;
const BUCKETS_IN_A_WIDE_ONE: i64 = 256;
const UNRANKED_AT_ONCE: i64 = 500;

/// By how many each count has to change, by board, level and bucket.
#[derive(Default)]
pub(super) struct RankCountChanges(HashMap<(String, i64, i64), i64>);

impl RankCountChanges {
    pub(super) fn add(&mut self, board: &str, rating: f64, players: i64) {
        let bucket = bucket_of(rating);
        for (level, bucket) in [(0, bucket), (1, bucket / BUCKETS_IN_A_WIDE_ONE)] {
            *self.0.entry((board.into(), level, bucket)).or_default() += players;
        }
    }

    pub(super) async fn store(self, transaction: &mut Transaction<'_>) -> Result<(), StoreError> {
        let changes = self.0.into_iter().filter(|&(_, players)| players != 0);
        let rows =
            changes.map(|((board, level, bucket), players)| row![&*board, level, bucket, players]);
        let sql = "INSERT INTO rank_counts (board, level, bucket, players) {rows}
                   ON CONFLICT (board, level, bucket) DO UPDATE SET players = rank_counts.players + excluded.players";
        transaction.execute_rows(sql, rows.collect()).await
    }

    /// For ratings, each with its board, that are ranked no longer.
    fn without(unranked: &[(String, f64)]) -> Self {
        let mut changes = Self::default();
        unranked.iter().for_each(|(board, rating)| changes.add(board, *rating, -1));
        changes
    }
}

impl Store {
    /// 1 plus the number of ranked players with a higher rating.
    pub(crate) async fn rank_of(&self, board: &str, rating: f64) -> Result<i64, StoreError> {
        let bucket = bucket_of(rating);
        let wide_bucket = bucket / BUCKETS_IN_A_WIDE_ONE;
        read!(self.database, "SELECT rank_counts ratings", |db| {
            sqlx::query_scalar(
                "SELECT CAST(1
                 + (SELECT coalesce(sum(players), 0) FROM rank_counts WHERE board = $1 AND level = 1 AND bucket > $2)
                 + (SELECT coalesce(sum(players), 0) FROM rank_counts
                    WHERE board = $1 AND level = 0 AND bucket > $3 AND bucket < $4)
                 + (SELECT count(*) FROM ratings WHERE board = $1 AND ranked = 1 AND rating > $5 AND rating < $6)
                 AS BIGINT)",
            )
            .bind(board)
            .bind(wide_bucket)
            .bind(bucket)
            .bind((wide_bucket + 1) * BUCKETS_IN_A_WIDE_ONE)
            .bind(rating)
            .bind((bucket + 1) as f64 / BUCKETS_IN_A_POINT)
            .fetch_one(db)
        })
    }

    /// Takes the rank from some who have had no game since the cutoff. False if there were none.
    pub(crate) async fn unrank_inactive(&self, cutoff: Time) -> Result<bool, StoreError> {
        // A read first, so that an idle server writes nothing.
        let oldest: Option<Time> = read!(self.database, "SELECT ratings", |db| {
            sqlx::query_scalar("SELECT min(count_time) FROM ratings WHERE ranked = 1").fetch_one(db)
        })?;
        if oldest.is_none_or(|oldest| oldest >= cutoff) {
            return Ok(false);
        }
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("ratings").await?;
        let sql = "UPDATE ratings SET ranked = 0 WHERE (player_id, board) IN
                   (SELECT player_id, board FROM ratings WHERE ranked = 1 AND count_time < $1 ORDER BY count_time LIMIT $2)
                   RETURNING board, rating";
        let unranked = transaction.fetch(sql, row![cutoff, UNRANKED_AT_ONCE]).await?;
        RankCountChanges::without(&unranked).store(&mut transaction).await?;
        transaction.commit().await.map(|()| true)
    }

    /// For deleted players, whose ratings stay a little longer.
    pub(crate) async fn unrank(&self, players: &[PlayerId]) -> Result<(), StoreError> {
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("ratings").await?;
        // The cast keeps SQLite off the index of all ranked players.
        let sql = "UPDATE ratings SET ranked = 0 WHERE player_id IN ({rows}) AND CAST(ranked AS BIGINT) = 1
                   RETURNING board, rating";
        let unranked = transaction.fetch_rows(sql, ids(players)).await?;
        RankCountChanges::without(&unranked).store(&mut transaction).await?;
        transaction.commit().await
    }
}

/// The lowest bucket has every rating below it too.
fn bucket_of(rating: f64) -> i64 {
    (rating.max(0.0) * BUCKETS_IN_A_POINT) as i64
}

#[cfg(test)]
mod tests {
    use noughts_store::{Database, Location, Schema};
    use noughts_test_servers::fresh_database;

    use super::*;
    use crate::{SCHEMA, clock};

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
        for location in [
            Location::Folder(folder.path().into()),
            Location::Postgres(fresh_database().parse().unwrap()),
        ] {
            let database = Database::open(&location, &old).await.unwrap();
            let mut writer = database.writer().await.unwrap();
            let mut transaction = writer.take_turn("ratings").await.unwrap();
            for (rating, deviation, days, lowest) in ratings {
                let (id, time) = (PlayerId::random(), clock::now() - days * 86_400_000_000);
                for (sql, values) in [
                    ("INSERT INTO players VALUES ($1, NULL, 0, 0)", row![id.as_str()]),
                    (
                        "INSERT INTO ratings VALUES ('3x3/3', $1, $2, $3, 0.06, 41, $4)",
                        row![id.as_str(), rating, deviation, time],
                    ),
                    (
                        "INSERT INTO rating_changes VALUES ($1, 'X', $1, 0, 0, $2)",
                        row![id.as_str(), lowest],
                    ),
                ] {
                    transaction.execute(sql, values).await.unwrap();
                }
            }
            transaction.commit().await.unwrap();
            drop(writer);
            database.close().await;
            drop(database);

            let store = Store::new(Database::open(&location, &SCHEMA).await.unwrap());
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
            assert_eq!(
                (Vec::from_iter(listed), entries[0].rating.games_as_x),
                (expected.into(), 20)
            );
            for (rating, rank) in [(1900.0, 1), (1899.99, 2), (1890.0, 2), (-5.0, 2), (-6.0, 3)] {
                assert_eq!(
                    store.rank_of("3x3/3", rating).await.unwrap(),
                    rank,
                    "{location}: {rating}"
                );
            }
        }
    }
}
