//! Gives finished games their numbers in the feed, and adds them to their players' histories.
//!
//! A number that a commit drew for itself could become visible after a higher one, and a reader
//! would skip it. So games are numbered after their commit, under one lock.

use noughts_base::{Time, observe::TraceParent};
use noughts_rules::Mark;
use noughts_service::storage::Result;
use noughts_store::{Value, row, sql};

use super::Store;
use crate::{
    api_enums::mode_of,
    record::Record,
    room::{Ending, Game, Occupant, Seating},
};

/// Held by every transaction on numbered results and histories.
pub(super) const RESULTS_LOCK: &str = "results";
/// Small, since on SQLite moves wait meanwhile.
const BATCH_SIZE: u32 = 512;

/// The values of `player_results.outcome`.
const UNCOUNTED: i64 = 0;
pub(super) const WIN: i64 = 1;
pub(super) const LOSS: i64 = 2;
pub(super) const DRAW: i64 = 3;

/// `sides` has a row for each player of each game that is numbered after `$1`.
macro_rules! with_sides {
    ($statement:literal) => {
        concat!(
            "WITH batch AS (
                SELECT number, ended.* FROM results CROSS JOIN new_results AS ended WHERE number > $1
                AND (ended.end_time, ended.room_id, ended.game_number) = (results.end_time, results.room_id, results.game_number)
            ), sides AS (
                SELECT x_id AS player_id, end_time, room_id, game_number, number, rated, o_id, mode, board, x_outcome AS outcome
                FROM batch UNION ALL
                SELECT o_id, end_time, room_id, game_number, number, rated, x_id, mode, board, o_outcome
                FROM batch WHERE o_outcome IS NOT NULL
            ) ",
            $statement
        )
    };
}

/// A finished game's row of `new_results`.
pub(super) fn row(record: &Record, game: &Game, in_feed: bool) -> Option<Vec<Value>> {
    let (room, (ending, end_time)) = (&record.room, game.end.as_ref()?);
    let [x, o] = [&room.x, room.o.as_ref()?].map(|seat| match &seat.occupant {
        Occupant::Person { player, .. } => player.as_str(),
        Occupant::Computer { opponent_id } => opponent_id,
    });
    let counts =
        game.is_played() && *ending != Ending::Abandoned && room.seating() != Seating::SharedDevice;
    let [x_outcome, o_outcome] = Mark::BOTH.map(|mark| match ending.winner() {
        _ if !counts => UNCOUNTED,
        Some(winner) if winner == mark => WIN,
        Some(_) => LOSS,
        None => DRAW,
    });
    let o_outcome = (room.seating() == Seating::TwoPlayers).then_some(o_outcome);
    let (id, mode, board) = (room.id.as_str(), i32::from(mode_of(room)), room.terms.rules.key());
    let (rated, trace) = (room.is_rated_by(game), record.trace_parent.map(TraceParent::to_bytes));
    Some(row![
        end_time,
        id,
        game.number,
        x,
        o,
        x_outcome,
        o_outcome,
        mode,
        board,
        rated,
        in_feed,
        trace
    ])
}

/// A NULL of the right type for each column of [`row`].
pub(super) fn no_row() -> Vec<Value> {
    let (number, text) = (None::<i64>, None::<&str>);
    row![
        number,
        text,
        number,
        text,
        text,
        number,
        number,
        number,
        text,
        number,
        number,
        None::<&[u8]>
    ]
}

impl Store {
    /// When the oldest game that has yet to enter the feed ended.
    pub(crate) async fn oldest_unnumbered_time(&self) -> Result<Option<Time>> {
        let select = "SELECT min(end_time) FROM new_results WHERE in_feed = 1";
        Ok(self.database.read(sql!(select)).await?.one()?)
    }

    /// Numbers the oldest new results. True if there may be more.
    pub(crate) async fn number_results(&self, now: Time) -> Result<bool> {
        // A read comes first, so that an idle server writes nothing.
        if self.database.read(sql!("SELECT 1 FROM new_results LIMIT 1")).await?.is_empty() {
            return Ok(false);
        }
        let mut transaction = self.database.transaction(&[RESULTS_LOCK]).await?;
        let select = sql!("SELECT number, number_time FROM feed_cursors WHERE name = 'end'");
        let (end, time): (i64, Time) = transaction.run(select).await?.first()?.unwrap_or_default();
        let time = now.max(Time(time.0 + 1));
        let number = "INSERT INTO results
            SELECT $1 + row_number() OVER (ORDER BY end_time, room_id, game_number), $2,
                end_time, room_id, game_number, rated, in_feed, trace_parent
            FROM (SELECT * FROM new_results ORDER BY end_time, room_id, game_number LIMIT $3) AS oldest";
        let count = transaction.run(sql!(number, end, time, BATCH_SIZE)).await?.affected as i64;
        for statement in [
            with_sides!("INSERT INTO player_results SELECT * FROM sides"),
            with_sides!(
                "INSERT INTO player_totals SELECT player_id, board, mode, outcome, count(*) FROM sides
                 WHERE outcome > 0 GROUP BY player_id, board, mode, outcome
                 ON CONFLICT (player_id, board, mode, outcome) DO UPDATE SET games = player_totals.games + excluded.games"
            ),
            "DELETE FROM new_results WHERE (end_time, room_id, game_number)
             IN (SELECT end_time, room_id, game_number FROM results WHERE number > $1)",
            "DELETE FROM results WHERE number > $1 AND in_feed = 0",
        ] {
            transaction.run(sql!(statement, end)).await?;
        }
        let advance = "INSERT INTO feed_cursors VALUES ('end', $1, $2)
            ON CONFLICT (name) DO UPDATE SET number = $1, number_time = $2";
        transaction.run(sql!(advance, end + count, time)).await?;
        transaction.commit().await?;
        Ok(count == i64::from(BATCH_SIZE))
    }
}
