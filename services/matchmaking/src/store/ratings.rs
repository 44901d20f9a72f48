use std::collections::{HashMap, HashSet};

use noughts_proto::{
    PlayerId, RoomId,
    paging::AfterRating,
    v1::{BoardRating, RatingChange},
};
use noughts_rules::Terms;
use noughts_store::{StoreError, read, row};

use super::{Player, Store, player_id};
use crate::{
    clock,
    rating::{Rating, board_named, is_provisional},
    results::GameResult,
};

/// A row of a leaderboard.
pub(crate) struct Entry {
    pub player: Player,
    pub rating: Rating,
}

const MARKS: [&str; 2] = ["X", "O"];

type EntryRow = (String, Option<String>, f64, f64, f64, i64);

macro_rules! entries_where {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, name, rating, deviation, volatility, games
             FROM ratings CROSS JOIN players WHERE id = player_id AND ",
            $rest
        )
    };
}

impl Store {
    pub(crate) async fn entry(
        &self,
        board: &str,
        player: PlayerId,
    ) -> Result<Option<Entry>, StoreError> {
        let row = read!(self.database, "SELECT ratings players", |db| {
            sqlx::query_as(entries_where!("player_id = $1 AND board = $2"))
                .bind(player.as_str())
                .bind(board)
                .fetch_optional(db)
        })?;
        row.map(entry).transpose()
    }

    pub(crate) async fn ratings_of(
        &self,
        player: PlayerId,
    ) -> Result<Vec<BoardRating>, StoreError> {
        let rows: Vec<(String, f64, f64, f64, i64, i64)> = read!(
            self.database,
            "SELECT ratings",
            |db| {
                sqlx::query_as("SELECT board, rating, deviation, volatility, games, count_time FROM ratings WHERE player_id = $1")
                .bind(player.as_str())
                .fetch_all(db)
            }
        )?;
        let show = |(board, rating, deviation, volatility, games, count_time): (
            String,
            _,
            _,
            _,
            i64,
            _,
        )| BoardRating {
            rules: board_named(&board).map(|rules| Terms { rules, ..Terms::CLASSIC }.into()),
            rating,
            deviation,
            volatility,
            games: games.try_into().unwrap_or(i32::MAX),
            count_time: Some(clock::system_time(count_time).into()),
        };
        Ok(rows.into_iter().map(show).collect())
    }

    /// Best first, from after a place in that order.
    pub(crate) async fn leaderboard(
        &self,
        board: &str,
        after: Option<AfterRating>,
        limit: u32,
    ) -> Result<Vec<Entry>, StoreError> {
        let rows = read!(self.database, "SELECT ratings players", |db| {
            sqlx::query_as(entries_where!(
                "board = $1 AND (rating, player_id) < ($2, $3) ORDER BY rating DESC, player_id DESC LIMIT $4"
            ))
            .bind(board)
            .bind(after.map_or(f64::MAX, |place| place.0))
            .bind(after.as_ref().map_or("", |place| place.1.as_str()))
            .bind(i64::from(limit))
            .fetch_all(db)
        })?;
        rows.into_iter().map(entry).collect()
    }

    /// X's and O's, once the room's game has been counted. A deleted player's is erased.
    pub(crate) async fn rating_changes(
        &self,
        room: RoomId,
    ) -> Result<[Option<RatingChange>; 2], StoreError> {
        let rows: Vec<(String, f64, f64, f64)> = read!(
            self.database,
            "SELECT rating_changes",
            |db| {
                sqlx::query_as(
                "SELECT mark, old_rating, new_rating, new_deviation FROM rating_changes WHERE room_id = $1",
            )
            .bind(room.as_str())
            .fetch_all(db)
            }
        )?;
        Ok(MARKS.map(|mark| {
            let &(_, old_rating, new_rating, deviation) = rows.iter().find(|row| row.0 == mark)?;
            Some(RatingChange { old_rating, new_rating, provisional: is_provisional(deviation) })
        }))
    }

    /// Counts the results in order, but for those that have been counted. Gives the new ones.
    pub(crate) async fn count_results<'a>(
        &self,
        results: &'a [GameResult],
    ) -> Result<Vec<&'a GameResult>, StoreError> {
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("ratings").await?;
        let rooms = results.iter().map(|result| row![result.room.as_str()]);
        let sql = "SELECT room_id FROM counted_games WHERE room_id IN ({rows})";
        let counted = transaction.fetch_rows::<(String,)>(sql, rooms.collect()).await?;
        let mut counted = HashSet::<_>::from_iter(counted.into_iter().map(|(room,)| room));
        let new = Vec::from_iter(results.iter().filter(|it| counted.insert(it.room.to_string())));

        let keys =
            |result: &GameResult| result.players.map(|it| (it.to_string(), result.board.clone()));
        let asked =
            new.iter().flat_map(|result| keys(result)).map(|(id, board)| row![&*id, &*board]);
        let sql = "SELECT player_id, board, rating, deviation, volatility, games
                   FROM ({rows}) AS asked CROSS JOIN ratings WHERE player_id = column1 AND board = column2";
        let mut ratings = HashMap::new();
        for (player, board, rating, deviation, volatility, games) in
            transaction.fetch_rows(sql, asked.collect()).await?
        {
            let glicko = <(f64, f64, f64)>::into((rating, deviation, volatility));
            ratings.insert((player, board), Rating { glicko, games });
        }

        let mut changes = Vec::new();
        for result in &new {
            let old = keys(result).map(|key| ratings.get(&key).copied().unwrap_or(Rating::NEW));
            let new = Rating::after_game(old, result.winner);
            ratings.extend(keys(result).into_iter().zip(new));
            for (side, (old, new)) in
                old.map(|it| it.glicko).into_iter().zip(new.map(|it| it.glicko)).enumerate()
            {
                let (room, player) = (result.room.as_str(), result.players[side].as_str());
                changes.push(row![
                    room,
                    MARKS[side],
                    player,
                    old.rating,
                    new.rating,
                    new.deviation
                ]);
            }
        }

        let rooms = new.iter().map(|result| row![result.room.as_str()]).collect();
        transaction.execute_rows("INSERT INTO counted_games (room_id) {rows}", rooms).await?;
        let sql = "INSERT INTO rating_changes (room_id, mark, player_id, old_rating, new_rating, new_deviation)
                   SELECT * FROM ({rows}) AS new WHERE EXISTS (SELECT 1 FROM players WHERE id = column3)";
        transaction.execute_rows(sql, changes).await?;
        let now = clock::now();
        let ratings = ratings.into_iter().map(|((player, board), Rating { glicko, games })| {
            row![&*player, &*board, glicko.rating, glicko.deviation, glicko.volatility, games, now]
        });
        // A deleted player's resignation still counts for the other.
        let sql = "INSERT INTO ratings (player_id, board, rating, deviation, volatility, games, count_time)
                   SELECT * FROM ({rows}) AS new WHERE EXISTS (SELECT 1 FROM players WHERE id = column1)
                   ON CONFLICT (player_id, board) DO UPDATE SET rating = excluded.rating,
                   deviation = excluded.deviation, volatility = excluded.volatility, games = excluded.games,
                   count_time = excluded.count_time";
        transaction.execute_rows(sql, ratings.collect()).await?;
        transaction.commit().await?;
        Ok(new)
    }
}

fn entry((id, name, rating, deviation, volatility, games): EntryRow) -> Result<Entry, StoreError> {
    Ok(Entry {
        player: Player { id: player_id(&id)?, name },
        rating: Rating { glicko: (rating, deviation, volatility).into(), games },
    })
}
