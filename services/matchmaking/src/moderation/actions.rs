//! The record of who did what.

use noughts_base::{Time, wall_time};
use noughts_proto::{PlayerId, read_time, timestamp, v1::ModerationAction};
use noughts_service::storage::Result;
use noughts_store::{Database, FromRow, Row, StoreError, Transaction, sql};

pub(crate) struct NumberedAction(pub i64, pub ModerationAction);

impl FromRow for NumberedAction {
    fn from_row(row: &Row) -> Result<Self, StoreError> {
        let action = ModerationAction {
            action_time: timestamp(row.get(1)?),
            actor: row.get(2)?,
            kind: row.get::<i64>(3)? as i32,
            player_id: row.get(4)?,
            player_name: row.get(5)?,
            room_id: row.get(6)?,
            new_name: row.get(7)?,
            name_locked: row.get::<i64>(8)? == 1,
            reason: row.get(9)?,
            end_time: row.get::<Option<Time>>(10)?.and_then(timestamp),
            winner: row.get::<i64>(11)? as i32,
            game_number: row.get::<i64>(12)? as i32,
        };
        Ok(Self(row.get(0)?, action))
    }
}

/// The transaction must hold the lock on players. A repeated action on a room is recorded once. The
/// log gets no name or reason.
pub(crate) async fn record(
    transaction: &mut Transaction,
    action: &ModerationAction,
    [x_player_id, o_player_id]: [Option<&str>; 2],
) -> Result<()> {
    let ModerationAction {
        actor,
        kind,
        player_id,
        player_name,
        room_id,
        new_name,
        name_locked,
        reason,
        winner,
        game_number,
        ..
    } = action;
    let end_time = read_time("", action.end_time).unwrap_or_default();
    let insert = "INSERT INTO actions
        VALUES ((SELECT coalesce(max(number), 0) + 1 FROM actions), $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
        ON CONFLICT DO NOTHING";
    let insert = sql!(
        insert,
        wall_time(),
        actor,
        kind,
        player_id,
        player_name,
        room_id,
        new_name,
        name_locked,
        reason,
        end_time,
        winner,
        game_number,
        x_player_id,
        o_player_id
    );
    transaction.run(insert).await?;
    tracing::info!(actor, player = player_id, room = room_id, "moderation: {:?}", action.kind());
    Ok(())
}

/// Those before a number, newest first: all, or one player's.
pub(crate) async fn list(
    database: &Database,
    player: Option<PlayerId>,
    before: Option<i64>,
    limit: u32,
) -> Result<Vec<NumberedAction>> {
    let before = before.unwrap_or(i64::MAX);
    let select = match player {
        Some(player) => {
            let select = "SELECT * FROM actions WHERE (player_id = $3 OR x_player_id = $3 OR o_player_id = $3)
                AND number < $1 ORDER BY number DESC LIMIT $2";
            sql!(select, before, limit, player.as_str())
        }
        None => sql!(
            "SELECT * FROM actions WHERE number < $1 ORDER BY number DESC LIMIT $2",
            before,
            limit
        ),
    };
    Ok(database.read(select).await?.all()?)
}
