//! Reads ratings, and the changes that games have made to them.

use noughts_base::Time;
use noughts_proto::{
    PlayerId, RoomId,
    paging::AfterRating,
    v1::{BoardRating, Mark, RatedGame, RatingChange},
};
use noughts_rules::{Rules, Terms};
use noughts_service::storage::{Result, player_at};
use noughts_store::{Database, FromRow, Row, StoreError, sql};

use super::rating::{Rating, is_provisional};
use crate::players::Player;

/// Held by every transaction that changes a rating or a rank.
pub(crate) const RATINGS_LOCK: &str = "ratings";
/// As `rating_changes` stores X and O.
pub(super) const MARKS: [&str; 2] = ["X", "O"];
const EXPORT_PAGE_SIZE: i64 = 200;

#[derive(Clone)]
pub(crate) struct RatingStore(pub Database);

/// One player's rating on one board.
pub(crate) struct Entry {
    pub player: Player,
    pub board: String,
    pub rating: Rating,
    pub is_ranked: bool,
    count_time: Time,
}

/// Selects each [`Entry`] of a player who still exists.
macro_rules! entries_where {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, name, board, rating, deviation, volatility, games, games_as_x,
                 established, ranked, count_time, name_locked
             FROM ratings CROSS JOIN players WHERE id = player_id AND ",
            $rest
        )
    };
}

/// Selects the rows that [`rated_game`] reads.
macro_rules! changes_where {
    ($rest:literal) => {
        concat!(
            "SELECT room_id, mark, old_rating, new_rating, new_deviation, established
             FROM rating_changes WHERE ",
            $rest
        )
    };
}

impl FromRow for Entry {
    fn from_row(row: &Row) -> Result<Self, StoreError> {
        Ok(Self {
            player: Player {
                id: player_at(row, 0)?,
                name: row.get(1)?,
                is_name_locked: row.get::<i64>(11)? == 1,
            },
            board: row.get(2)?,
            rating: rating_at(row, 3)?,
            is_ranked: row.get::<i64>(9)? == 1,
            count_time: row.get(10)?,
        })
    }
}

/// Reads `rating, deviation, volatility, games, games_as_x, established`, from column `first` on.
pub(super) fn rating_at(row: &Row, first: usize) -> Result<Rating, StoreError> {
    let glicko: (f64, f64, f64) = (row.get(first)?, row.get(first + 1)?, row.get(first + 2)?);
    let (games, games_as_x) = (row.get(first + 3)?, row.get(first + 4)?);
    let is_established = row.get::<i64>(first + 5)? == 1;
    Ok(Rating { glicko: glicko.into(), games, games_as_x, is_established })
}

impl RatingStore {
    pub(crate) async fn entry(&self, board: &str, player: PlayerId) -> Result<Option<Entry>> {
        let select = entries_where!("player_id = $1 AND board = $2");
        Ok(self.0.read(sql!(select, player.as_str(), board)).await?.first()?)
    }

    pub(crate) async fn ratings_of(&self, player: PlayerId) -> Result<Vec<BoardRating>> {
        let entries = self.0.read(sql!(entries_where!("player_id = $1"), player.as_str())).await?;
        let show = |Entry { board, rating, count_time, .. }| BoardRating {
            rules: Rules::from_key(&board).map(|rules| Terms { rules, ..Terms::CLASSIC }.into()),
            rating: rating.glicko.rating,
            deviation: rating.glicko.deviation,
            volatility: rating.glicko.volatility,
            games: rating.games.try_into().unwrap_or(i32::MAX),
            count_time: Some(count_time.system_time().into()),
            provisional: !rating.is_established,
            games_as_x: rating.games_as_x.try_into().unwrap_or(i32::MAX),
        };
        Ok(entries.all()?.into_iter().map(show).collect())
    }

    /// The ranked players and then the rest, each best first, from after a cursor.
    pub(super) async fn leaderboard(
        &self,
        board: &str,
        after: Option<AfterRating>,
        limit: u32,
    ) -> Result<Vec<Entry>> {
        let select = entries_where!(
            "suspended_until IS NULL AND board = $1 AND (ranked, rating, player_id) < ($2, $3, $4)
             ORDER BY ranked DESC, rating DESC, player_id DESC LIMIT $5"
        );
        let (is_ranked, rating, player) = after
            .as_ref()
            .map_or((true, f64::MAX, ""), |it| (it.is_ranked, it.rating, it.player.as_str()));
        Ok(self.0.read(sql!(select, board, is_ranked, rating, player, limit)).await?.all()?)
    }

    /// X's change and O's, once the room's game has been counted. A deleted player's is erased.
    pub(crate) async fn rating_changes(&self, room: RoomId) -> Result<[Option<RatingChange>; 2]> {
        let changes = self.0.read(sql!(changes_where!("room_id = $1"), room.as_str())).await?;
        let changes = Vec::from_iter(changes.all()?.into_iter().map(rated_game));
        Ok([Mark::X, Mark::O].map(|mark| {
            let &RatedGame { old_rating, new_rating, provisional, .. } =
                changes.iter().find(|game| game.mark() == mark)?;
            Some(RatingChange { old_rating, new_rating, provisional })
        }))
    }

    /// A page of a player's rated games, in order of the rooms' ids.
    pub(crate) async fn rated_games_of(
        &self,
        player: PlayerId,
        after_room: &str,
    ) -> Result<Vec<RatedGame>> {
        let select = changes_where!("player_id = $1 AND room_id > $2 ORDER BY room_id LIMIT $3");
        let changes =
            self.0.read(sql!(select, player.as_str(), after_room, EXPORT_PAGE_SIZE)).await?;
        Ok(changes.all()?.into_iter().map(rated_game).collect())
    }
}

fn rated_game(row: (String, String, f64, f64, f64, i64)) -> RatedGame {
    let (room_id, mark, old_rating, new_rating, new_deviation, established) = row;
    let mark = if mark == MARKS[0] { Mark::X } else { Mark::O }.into();
    // Rows written by 0.1.0 never set `established`, so the deviation has to decide.
    let provisional = established == 0 && is_provisional(new_deviation);
    RatedGame { room_id, mark, old_rating, new_rating, new_deviation, provisional }
}
