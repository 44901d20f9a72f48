use std::collections::{HashMap, HashSet};

use noughts_proto::{
    PlayerId, RoomId,
    paging::AfterRating,
    v1::{BoardRating, RatingChange},
};
use noughts_rules::Terms;
use noughts_store::{StoreError, Transaction, read, row};
use sqlx::{ColumnIndex, Decode, FromRow, Row, Type};

use super::{Player, Store, player_id, ranks::RankCountChanges};
use crate::{
    clock::{self, Time},
    rating::{Rating, board_named, is_provisional},
    results::GameResult,
};

/// A row of a leaderboard.
pub(crate) struct Entry {
    pub player: Player,
    pub rating: Rating,
    pub is_ranked: bool,
}

const MARKS: [&str; 2] = ["X", "O"];

/// A player and a board.
type RatingKey = (String, String);

/// A row of `ratings`, as [`rating_columns`] selects it.
struct RatingRow {
    key: RatingKey,
    rating: Rating,
    is_ranked: bool,
    count_time: Time,
}

type RatingColumns = (String, String, f64, f64, f64, i64, i64, i64, i64, Time);

macro_rules! rating_columns {
    () => {
        "player_id, board, rating, deviation, volatility, games, games_as_x, established, ranked, count_time"
    };
}

/// Each entry's [`RatingRow`], and then its name.
macro_rules! entries_where {
    ($rest:literal) => {
        concat!(
            "SELECT ",
            rating_columns!(),
            ", name FROM ratings CROSS JOIN players WHERE id = player_id AND ",
            $rest
        )
    };
}

struct EntryRow(RatingRow, Option<String>);

impl<'r, R: Row> FromRow<'r, R> for RatingRow
where
    RatingColumns: FromRow<'r, R>,
{
    fn from_row(row: &'r R) -> sqlx::Result<Self> {
        let (
            player,
            board,
            rating,
            deviation,
            volatility,
            games,
            games_as_x,
            established,
            ranked,
            count_time,
        ) = RatingColumns::from_row(row)?;
        let glicko = (rating, deviation, volatility).into();
        let rating = Rating { glicko, games, games_as_x, is_established: established == 1 };
        Ok(Self { key: (player, board), rating, is_ranked: ranked == 1, count_time })
    }
}

impl<'r, R: Row> FromRow<'r, R> for EntryRow
where
    RatingRow: FromRow<'r, R>,
    &'static str: ColumnIndex<R>,
    Option<String>: Decode<'r, R::Database> + Type<R::Database>,
{
    fn from_row(row: &'r R) -> sqlx::Result<Self> {
        Ok(Self(RatingRow::from_row(row)?, row.try_get("name")?))
    }
}

/// Of a row of `rating_changes`. Those of 0.1.0 have only the deviation to tell by.
pub(super) fn was_provisional(established: i64, new_deviation: f64) -> bool {
    established == 0 && is_provisional(new_deviation)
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
        let rows: Vec<RatingRow> = read!(self.database, "SELECT ratings", |db| {
            sqlx::query_as(concat!(
                "SELECT ",
                rating_columns!(),
                " FROM ratings WHERE player_id = $1"
            ))
            .bind(player.as_str())
            .fetch_all(db)
        })?;
        let show = |RatingRow { key: (_, board), rating, count_time, .. }| BoardRating {
            rules: board_named(&board).map(|rules| Terms { rules, ..Terms::CLASSIC }.into()),
            rating: rating.glicko.rating,
            deviation: rating.glicko.deviation,
            volatility: rating.glicko.volatility,
            games: rating.games.try_into().unwrap_or(i32::MAX),
            count_time: Some(clock::system_time(count_time).into()),
            provisional: !rating.is_established,
            games_as_x: rating.games_as_x.try_into().unwrap_or(i32::MAX),
        };
        Ok(rows.into_iter().map(show).collect())
    }

    /// The ranked and then the rest, each best first, from after a place in that order.
    pub(crate) async fn leaderboard(
        &self,
        board: &str,
        after: Option<AfterRating>,
        limit: u32,
    ) -> Result<Vec<Entry>, StoreError> {
        let rows = read!(self.database, "SELECT ratings players", |db| {
            sqlx::query_as(entries_where!(
                "board = $1 AND (ranked, rating, player_id) < ($2, $3, $4)
                 ORDER BY ranked DESC, rating DESC, player_id DESC LIMIT $5"
            ))
            .bind(board)
            .bind(i64::from(after.is_none_or(|place| place.is_ranked)))
            .bind(after.map_or(f64::MAX, |place| place.rating))
            .bind(after.as_ref().map_or("", |place| place.player.as_str()))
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
        const SQL: &str = "SELECT mark, old_rating, new_rating, new_deviation, established FROM rating_changes WHERE room_id = $1";
        let rows: Vec<(String, f64, f64, f64, i64)> =
            read!(self.database, "SELECT rating_changes", |db| {
                sqlx::query_as(SQL).bind(room.as_str()).fetch_all(db)
            })?;
        Ok(MARKS.map(|mark| {
            let &(_, old_rating, new_rating, deviation, established) =
                rows.iter().find(|row| row.0 == mark)?;
            Some(RatingChange {
                old_rating,
                new_rating,
                provisional: was_provisional(established, deviation),
            })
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
        let sql = concat!(
            "SELECT ",
            rating_columns!(),
            " FROM ({rows}) AS asked CROSS JOIN ratings WHERE player_id = column1 AND board = column2"
        );
        let (mut ratings, mut was_ranked) = (HashMap::new(), HashMap::new());
        for row in transaction.fetch_rows::<RatingRow>(sql, asked.collect()).await? {
            was_ranked.extend(row.is_ranked.then(|| (row.key.clone(), row.rating.glicko.rating)));
            ratings.insert(row.key, row.rating);
        }

        let mut changes = Vec::new();
        for result in &new {
            let old = keys(result).map(|key| ratings.get(&key).copied().unwrap_or(Rating::NEW));
            let new = Rating::after_game(old, result.winner);
            ratings.extend(keys(result).into_iter().zip(new));
            for (side, (old, new)) in old.into_iter().zip(new).enumerate() {
                let (room, player) = (result.room.as_str(), result.players[side].as_str());
                let (old, established, new) =
                    (old.glicko, i64::from(new.is_established), new.glicko);
                changes.push(row![
                    room,
                    MARKS[side],
                    player,
                    old.rating,
                    new.rating,
                    new.deviation,
                    established
                ]);
            }
        }

        let rooms = new.iter().map(|result| row![result.room.as_str()]).collect();
        transaction.execute_rows("INSERT INTO counted_games (room_id) {rows}", rooms).await?;
        let sql = "INSERT INTO rating_changes (room_id, mark, player_id, old_rating, new_rating, new_deviation, established)
                   SELECT * FROM ({rows}) AS new WHERE EXISTS (SELECT 1 FROM players WHERE id = column3)";
        transaction.execute_rows(sql, changes).await?;
        store_ratings(&mut transaction, ratings, &was_ranked).await?;
        transaction.commit().await?;
        Ok(new)
    }
}

/// Stores ratings that have just had a game. `was_ranked` has the old ratings of those that had a rank.
async fn store_ratings(
    transaction: &mut Transaction<'_>,
    ratings: HashMap<RatingKey, Rating>,
    was_ranked: &HashMap<RatingKey, f64>,
) -> Result<(), StoreError> {
    let now = clock::now();
    let rows = ratings.into_iter().map(|((player, board), rating)| {
        let (Rating { glicko, games, games_as_x, .. }, established) =
            (rating, i64::from(rating.is_established));
        row![
            &*player,
            &*board,
            glicko.rating,
            glicko.deviation,
            glicko.volatility,
            games,
            games_as_x,
            now,
            established
        ]
    });
    // A deleted player's resignation still counts for the other.
    let sql = "INSERT INTO ratings
               (player_id, board, rating, deviation, volatility, games, games_as_x, count_time, established, ranked)
               SELECT *, column9 FROM ({rows}) AS new WHERE EXISTS (SELECT 1 FROM players WHERE id = column1)
               ON CONFLICT (player_id, board) DO UPDATE SET rating = excluded.rating,
               deviation = excluded.deviation, volatility = excluded.volatility, games = excluded.games,
               games_as_x = excluded.games_as_x, count_time = excluded.count_time,
               established = excluded.established, ranked = excluded.ranked
               RETURNING player_id, board, rating, ranked";
    let mut counts = RankCountChanges::default();
    for (player, board, rating, ranked) in
        transaction.fetch_rows::<(_, String, _, _)>(sql, rows.collect()).await?
    {
        counts.add(&board, rating, ranked);
        if let Some(&old) = was_ranked.get(&(player, board.clone())) {
            counts.add(&board, old, -1);
        }
    }
    counts.store(transaction).await
}

fn entry(EntryRow(row, name): EntryRow) -> Result<Entry, StoreError> {
    let player = Player { id: player_id(&row.key.0)?, name };
    Ok(Entry { player, rating: row.rating, is_ranked: row.is_ranked })
}
