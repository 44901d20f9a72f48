//! Puts the games that 0.1.0 stored into their players' histories, a batch at a time.

use noughts_service::storage::Result;
use noughts_store::{Statement, sql};

use super::{
    Store, format,
    new_results::{self, RESULTS_LOCK},
    rooms::decode,
};

/// Latest games go first, since a rematch moves a game from its room to the earlier ones.
const LATEST_GAMES: i64 = 1;
const EARLIER_GAMES: i64 = 2;
const BATCH_SIZE: u32 = 200;

/// A room's id, a game's number, the room's version and state, and the game if it is an earlier one.
type OldGame = (String, i64, i64, Vec<u8>, Option<Vec<u8>>);

impl Store {
    /// False once there is nothing left to do.
    pub(crate) async fn backfill_histories(&self) -> Result<bool> {
        let cursor =
            self.database.read(sql!("SELECT stage, room_id, game_number FROM backfill")).await?;
        let Some((stage, room, number)) = cursor.first::<(i64, String, i64)>()? else {
            return Ok(false);
        };
        let select = if stage == LATEST_GAMES {
            "SELECT id, $2, version, state, nullif(state, state) FROM rooms WHERE id > $1 ORDER BY id LIMIT $3"
        } else {
            "SELECT room_id, number, version, state, game FROM games CROSS JOIN rooms
             WHERE id = room_id AND (room_id, number) > ($1, $2) ORDER BY room_id, number LIMIT $3"
        };
        let games: Vec<OldGame> =
            self.database.read(sql!(select, room, number, BATCH_SIZE)).await?.all()?;
        let rows = games.iter().filter_map(|(id, _, version, state, earlier)| {
            let record = decode(id.parse().ok()?, *version, state).ok()?;
            let game = match earlier {
                Some(game) => format::decode_game(game, record.room.terms)?,
                None => record.room.game.clone()?,
            };
            new_results::row(&record, &game, false)
        });
        // A game that has ended since the upgrade is in one of these two tables already.
        let insert = "INSERT INTO new_results SELECT * FROM ({rows}) AS old
            WHERE EXISTS (SELECT 1 FROM rooms WHERE id = column2) AND NOT EXISTS (
                SELECT 1 FROM player_results
                WHERE (player_id, end_time, room_id, game_number) = (column4, column1, column2, column3)
            ) ON CONFLICT DO NOTHING";
        let insert = Statement::with_rows(insert, rows);
        let advance = match games.last() {
            Some((room, number, ..)) => {
                let update = "UPDATE backfill SET room_id = $2, game_number = $3 WHERE stage = $1";
                sql!(update, stage, room, number)
            }
            None if stage == LATEST_GAMES => {
                let update = "UPDATE backfill SET stage = $2, room_id = '' WHERE stage = $1";
                sql!(update, stage, EARLIER_GAMES)
            }
            None => sql!("DELETE FROM backfill"),
        };
        let mut transaction = self.database.transaction(&[RESULTS_LOCK]).await?;
        transaction.run(insert).await?;
        transaction.run(advance).await?;
        transaction.commit().await?;
        Ok(true)
    }
}
