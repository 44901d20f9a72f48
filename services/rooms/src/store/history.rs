//! One player's finished games, and the counts of how they ended.

use std::collections::{BTreeMap, HashMap};

use noughts_base::Time;
use noughts_proto::{
    PlayerId,
    paging::{AfterGame, AfterRoom},
};
use noughts_service::storage::Result;
use noughts_store::{Statement, Transaction, Value, row, sql};

use super::{
    Store,
    feed::{StoredResult, with_rooms},
    new_results::{DRAW, LOSS, WIN},
};

/// Which of a player's games are wanted.
pub(crate) struct HistoryFilter {
    pub player: PlayerId,
    /// Empty for any.
    pub opponent_id: String,
    /// A `RoomMode`, or 0 for any.
    pub mode: i32,
    pub start_time: Option<Time>,
    pub end_time: Option<Time>,
}

/// Wins, losses and draws, by a board's key and a `RoomMode`.
pub(crate) type Totals = BTreeMap<(String, i32), [i64; 3]>;

/// Takes the [`values`](HistoryFilter::values) of a filter.
macro_rules! from_history {
    () => {
        " FROM player_results WHERE player_id = $1 AND $2 IN ('', opponent_id) AND $3 IN (0, mode) AND end_time >= $4"
    };
}

impl HistoryFilter {
    fn values(&self, more: Vec<Value>) -> Vec<Value> {
        let start_time = self.start_time.unwrap_or_default();
        [row![self.player.as_str(), self.opponent_id, self.mode, start_time], more].concat()
    }
}

impl Store {
    /// The last to end comes first.
    pub(crate) async fn history(
        &self,
        filter: &HistoryFilter,
        after: Option<AfterGame>,
        limit: u32,
    ) -> Result<Vec<StoredResult>> {
        let select = with_rooms!(
            concat!(
                "SELECT number, end_time, room_id, game_number, rated, CAST(NULL AS BYTEA)",
                from_history!(),
                " AND (end_time, room_id, game_number) < ($5, $6, $7)
                 ORDER BY end_time DESC, room_id DESC, game_number DESC LIMIT $8"
            ),
            "page.end_time DESC, page.room_id DESC, page.game_number DESC"
        );
        let end = (filter.end_time.unwrap_or(Time::MAX).0, "", 0);
        let (time, room, game) = match &after {
            Some(AfterGame(AfterRoom(time, room), game)) => end.min((*time, room.as_str(), *game)),
            None => end,
        };
        let select = Statement::new(select, filter.values(row![time, room, game, limit]));
        Ok(self.database.read(select).await?.all()?)
    }

    pub(crate) async fn totals(&self, filter: &HistoryFilter) -> Result<Totals> {
        let select = if filter.opponent_id.is_empty()
            && filter.start_time.or(filter.end_time).is_none()
        {
            let select = "SELECT board, mode, outcome, games FROM player_totals WHERE player_id = $1 AND $2 IN (0, mode)";
            sql!(select, filter.player.as_str(), filter.mode)
        } else {
            let select = concat!(
                "SELECT board, mode, outcome, count(*)",
                from_history!(),
                " AND end_time < $5 GROUP BY board, mode, outcome"
            );
            Statement::new(select, filter.values(row![filter.end_time.unwrap_or(Time::MAX)]))
        };
        let mut totals = Totals::new();
        for (board, mode, outcome, games) in
            self.database.read(select).await?.all::<(String, i64, i64, i64)>()?
        {
            if let Some(index) = [WIN, LOSS, DRAW].iter().position(|&it| it == outcome) {
                totals.entry((board, mode as i32)).or_default()[index] = games;
            }
        }
        Ok(totals)
    }
}

/// Takes deleted rooms' games out of the histories, the totals and the feed. Each row of `seats` has
/// a player, the room's creation time, the room, and a time after its last game.
pub(super) async fn delete_results(
    transaction: &mut Transaction,
    seats: Vec<Vec<Value>>,
) -> Result<()> {
    let delete = "DELETE FROM player_results WHERE (player_id, end_time, room_id, game_number) IN (
            SELECT player_id, end_time, room_id, game_number FROM ({rows}) AS old CROSS JOIN player_results
            WHERE player_id = column1 AND end_time BETWEEN column2 AND column4 AND room_id = column3
        ) RETURNING number, player_id, board, mode, outcome";
    let deleted = transaction.run(Statement::with_rows(delete, seats)).await?;
    let (mut numbers, mut counts) = (Vec::new(), HashMap::<_, i64>::new());
    for (number, player, board, mode, outcome) in
        deleted.all::<(i64, String, String, i64, i64)>()?
    {
        numbers.push(row![number]);
        *counts.entry((player, board, mode, outcome)).or_default() += 1;
    }
    let players = Vec::from_iter(counts.keys().map(|(player, ..)| row![player]));
    let counts = counts
        .iter()
        .map(|((player, board, mode, outcome), games)| row![player, board, mode, outcome, games]);
    let subtract = "UPDATE player_totals SET games = games - column5 FROM ({rows}) AS old
        WHERE (player_id, board, mode, outcome) = (column1, column2, column3, column4)";
    for (statement, rows) in [
        ("DELETE FROM results WHERE number IN ({rows})", numbers),
        (subtract, counts.collect()),
        ("DELETE FROM player_totals WHERE games = 0 AND player_id IN ({rows})", players),
    ] {
        transaction.run(Statement::with_rows(statement, rows)).await?;
    }
    Ok(())
}
