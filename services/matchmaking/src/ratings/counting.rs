//! The transaction that applies the results of games to ratings.

use std::collections::{HashMap, HashSet};

use noughts_base::{observe::TraceParent, wall_time};
use noughts_proto::{PlayerId, RoomId};
use noughts_rules::Mark;
use noughts_service::storage::Result;
use noughts_store::{FromRow, Row, Statement, StoreError, Transaction, row};

use super::{
    ranks::RankCountChanges,
    rating::Rating,
    store::{MARKS, RATINGS_LOCK, RatingStore, rating_at},
};

pub(super) struct GameResult {
    pub room: RoomId,
    pub board: String,
    /// X and O.
    pub players: [PlayerId; 2],
    pub winner: Option<Mark>,
    pub trace_parent: Option<TraceParent>,
}

/// A player and a board.
type RatingKey = (String, String);

/// A rating before the results are applied. Its player may have been deleted just now.
struct StoredRating {
    key: RatingKey,
    is_ranked: bool,
    rating: Rating,
}

impl FromRow for StoredRating {
    fn from_row(row: &Row) -> Result<Self, StoreError> {
        Ok(Self {
            key: (row.get(0)?, row.get(1)?),
            is_ranked: row.get::<i64>(2)? == 1,
            rating: rating_at(row, 3)?,
        })
    }
}

impl GameResult {
    fn keys(&self) -> [RatingKey; 2] {
        self.players.map(|player| (player.to_string(), self.board.clone()))
    }
}

impl RatingStore {
    /// Counts the results in order, skipping any that were counted before. Returns the new ones.
    pub(super) async fn count_results<'a>(
        &self,
        results: &'a [GameResult],
    ) -> Result<Vec<&'a GameResult>> {
        let mut transaction = self.0.transaction(&[RATINGS_LOCK]).await?;
        let insert =
            "INSERT INTO counted_games (room_id) {rows} ON CONFLICT DO NOTHING RETURNING room_id";
        let insert =
            Statement::with_rows(insert, results.iter().map(|result| row![result.room.as_str()]));
        let mut uncounted = HashSet::<String>::from_iter(transaction.run(insert).await?.all()?);
        let new =
            Vec::from_iter(results.iter().filter(|result| uncounted.remove(result.room.as_str())));

        let select = "SELECT player_id, board, ranked, rating, deviation, volatility, games, games_as_x, established
            FROM ({rows}) AS asked CROSS JOIN ratings WHERE player_id = column1 AND board = column2";
        let keys = new.iter().flat_map(|result| result.keys()).map(|(id, board)| row![id, board]);
        let select = Statement::with_rows(select, keys);
        let (mut ratings, mut was_ranked) = (HashMap::new(), HashMap::new());
        for StoredRating { key, is_ranked, rating } in transaction.run(select).await?.all()? {
            was_ranked.extend(is_ranked.then(|| (key.clone(), rating.glicko.rating)));
            ratings.insert(key, rating);
        }

        let mut changes = Vec::new();
        for result in &new {
            let old = result.keys().map(|key| ratings.get(&key).copied().unwrap_or(Rating::NEW));
            let new = Rating::after_game(old, result.winner);
            ratings.extend(result.keys().into_iter().zip(new));
            for side in [0, 1] {
                let (room, player) = (result.room.as_str(), result.players[side].as_str());
                let (mark, old) = (MARKS[side], old[side].glicko.rating);
                let Rating { glicko, is_established, .. } = new[side];
                let (new, deviation) = (glicko.rating, glicko.deviation);
                changes.push(row![room, mark, player, old, new, deviation, is_established]);
            }
        }
        let insert = "INSERT INTO rating_changes
            (room_id, mark, player_id, old_rating, new_rating, new_deviation, established)
            SELECT * FROM ({rows}) AS new WHERE EXISTS (SELECT 1 FROM players WHERE id = column3)";
        transaction.run(Statement::with_rows(insert, changes)).await?;
        store_ratings(&mut transaction, ratings, &was_ranked).await?;
        transaction.commit().await?;
        Ok(new)
    }
}

/// Stores ratings that have just had a game. `was_ranked` has the old value of each ranked one.
async fn store_ratings(
    transaction: &mut Transaction,
    ratings: HashMap<RatingKey, Rating>,
    was_ranked: &HashMap<RatingKey, f64>,
) -> Result<()> {
    let now = wall_time();
    let rows = ratings.into_iter().map(|((player, board), rating)| {
        let Rating { glicko, games, games_as_x, is_established } = rating;
        let (rating, deviation, volatility) = (glicko.rating, glicko.deviation, glicko.volatility);
        row![player, board, rating, deviation, volatility, games, games_as_x, now, is_established]
    });
    // A deleted player gets no row, but their resignation still counts for the other.
    let upsert = "INSERT INTO ratings
        (player_id, board, rating, deviation, volatility, games, games_as_x, count_time, established, ranked)
        SELECT new.*, CASE WHEN suspended_until IS NULL THEN column9 ELSE 0 END
        FROM ({rows}) AS new CROSS JOIN players WHERE id = column1
        ON CONFLICT (player_id, board) DO UPDATE SET rating = excluded.rating,
            deviation = excluded.deviation, volatility = excluded.volatility, games = excluded.games,
            games_as_x = excluded.games_as_x, count_time = excluded.count_time,
            established = excluded.established, ranked = excluded.ranked
        RETURNING player_id, board, rating, ranked";
    let stored = transaction.run(Statement::with_rows(upsert, rows)).await?;
    let mut counts = RankCountChanges::default();
    for (player, board, rating, ranked) in stored.all::<(String, String, f64, i64)>()? {
        counts.add(&board, rating, ranked);
        if let Some(&old) = was_ranked.get(&(player, board.clone())) {
            counts.add(&board, old, -1);
        }
    }
    counts.store(transaction).await
}
