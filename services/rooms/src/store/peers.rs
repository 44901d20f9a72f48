//! What a replica asks PostgreSQL, to learn what the others have written. All of it uses the write
//! connections: a flood of reads would otherwise fail the comparison, and end every stream.

use std::collections::HashMap;

use noughts_base::Time;
use noughts_proto::{PlayerId, RoomId};
use noughts_service::storage::{Result, room_id};
use noughts_store::{Statement, row, sql};

use super::{Store, rooms::versions};

/// Rooms, each with its version.
pub(crate) type Versions = HashMap<RoomId, i64>;

impl Store {
    /// Changes when PostgreSQL restarts, or another server takes its place.
    pub(crate) async fn server_start_time(&self) -> Result<String> {
        Ok(self.database.write(sql!("SELECT pg_postmaster_start_time()::text")).await?.one()?)
    }

    /// The rooms that are stored at a later version than the one given.
    pub(crate) async fn later_versions(
        &self,
        known: &[(RoomId, i64)],
    ) -> Result<Vec<(RoomId, i64)>> {
        let select = "SELECT id, stored FROM unnest($1::text[], $2::bigint[]) AS asked (id, known),
            LATERAL (SELECT version AS stored FROM rooms WHERE rooms.id = asked.id LIMIT 1) AS room
            WHERE stored > known";
        let known = known.iter().map(|(id, version)| row![id.as_str(), version]);
        versions(&self.database.write(Statement::with_arrays(select, known)).await?)
    }

    /// Records that each room's side to move is online here, skipping rooms that are locked.
    pub(crate) async fn store_seen_time(&self, rooms: &[RoomId], now: Time) -> Result<()> {
        let update = "UPDATE rooms SET seen_time = ($2::bigint[])[1]
            WHERE id = ANY (ARRAY(SELECT id FROM rooms WHERE id = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED))";
        let rooms = rooms.iter().map(|id| row![id.as_str(), now]);
        Ok(self.database.write(Statement::with_arrays(update, rooms)).await.map(drop)?)
    }

    /// When any replica last noted the side to move as online, for the rooms where one has.
    pub(crate) async fn seen_times(&self, rooms: &[RoomId]) -> Result<HashMap<RoomId, Time>> {
        let select =
            "SELECT id, seen_time FROM rooms WHERE id = ANY ($1) AND seen_time IS NOT NULL";
        let select = Statement::with_arrays(select, rooms.iter().map(|id| row![id.as_str()]));
        let seen: Vec<(String, Time)> = self.database.write(select).await?.all()?;
        seen.into_iter().map(|(id, time)| Ok((room_id(&id)?, time))).collect()
    }

    /// The open rooms of each of the players, in their order.
    pub(crate) async fn open_rooms(&self, players: &[PlayerId]) -> Result<Vec<Versions>> {
        let select = "SELECT player_id, room_id, (SELECT version FROM rooms WHERE id = room_id)
            FROM seats WHERE player_id = ANY ($1) AND open";
        let select = Statement::with_arrays(select, players.iter().map(|id| row![id.as_str()]));
        let rows: Vec<(String, String, i64)> = self.database.write(select).await?.all()?;
        let mut by_player = HashMap::<_, Versions>::new();
        for (player, id, version) in rows {
            by_player.entry(player).or_default().insert(room_id(&id)?, version);
        }
        Ok(players.iter().map(|id| by_player.remove(id.as_str()).unwrap_or_default()).collect())
    }
}
