//! What a replica asks PostgreSQL, to learn what the others have written.

use std::collections::HashMap;

use noughts_proto::{PlayerId, RoomId};
use noughts_store::{StoreError, in_time};
use sqlx::PgPool;

use super::{room_id, version};
use crate::room::Time;

pub(crate) struct SharedStore(pub(super) PgPool);

/// Rooms, each with its version.
pub(crate) type Versions = HashMap<RoomId, i64>;

impl SharedStore {
    /// It changes when the server restarts, or another takes its place.
    pub(crate) async fn server_start_time(&self) -> Result<String, StoreError> {
        let start = sqlx::query_scalar("SELECT pg_postmaster_start_time()::text");
        in_time(start.fetch_one(&self.0)).await
    }

    /// Those of the rooms that are stored at a later version than the one given.
    pub(crate) async fn later_versions(
        &self,
        known: &[(RoomId, i64)],
    ) -> Result<Versions, StoreError> {
        let later = sqlx::query_as(
            "SELECT id, stored FROM unnest($1::text[], $2::bigint[]) AS asked (id, known),
             LATERAL (SELECT version AS stored FROM rooms WHERE rooms.id = asked.id LIMIT 1) AS room
             WHERE stored > known",
        )
        .bind(Vec::from_iter(known.iter().map(|(id, _)| id.as_str())))
        .bind(Vec::from_iter(known.iter().map(|&(_, version)| version)));
        in_time(later.fetch_all(&self.0)).await?.into_iter().map(version).collect()
    }

    /// Notes that the side to move in each room is online here. A room that is being written is passed over.
    pub(crate) async fn store_sightings(
        &self,
        rooms: &[RoomId],
        now: Time,
    ) -> Result<(), StoreError> {
        let update = sqlx::query(
            "UPDATE rooms SET seen_time = $2
             WHERE id = ANY (ARRAY(SELECT id FROM rooms WHERE id = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED))",
        )
        .bind(Vec::from_iter(rooms.iter().map(RoomId::as_str)))
        .bind(now.0);
        in_time(update.execute(&self.0)).await.map(drop)
    }

    /// When any replica last noted that, for those of the rooms where one has.
    pub(crate) async fn sightings(
        &self,
        rooms: &[RoomId],
    ) -> Result<HashMap<RoomId, Time>, StoreError> {
        let select = sqlx::query_as(
            "SELECT id, seen_time FROM rooms WHERE id = ANY ($1) AND seen_time IS NOT NULL",
        )
        .bind(Vec::from_iter(rooms.iter().map(RoomId::as_str)));
        let rows: Vec<(String, i64)> = in_time(select.fetch_all(&self.0)).await?;
        rows.into_iter().map(|(id, time)| Ok((room_id(&id)?, Time(time)))).collect()
    }

    /// The open rooms of each of the players, in their order.
    pub(crate) async fn open_rooms(
        &self,
        players: &[PlayerId],
    ) -> Result<Vec<Versions>, StoreError> {
        let seats = sqlx::query_as::<_, (String, String, i64)>(
            "SELECT player_id, room_id, (SELECT version FROM rooms WHERE id = room_id)
             FROM seats WHERE player_id = ANY ($1) AND open",
        )
        .bind(Vec::from_iter(players.iter().map(PlayerId::as_str)));
        let mut by_player = HashMap::<_, Versions>::new();
        for (player, id, version) in in_time(seats.fetch_all(&self.0)).await? {
            by_player.entry(player).or_default().insert(room_id(&id)?, version);
        }
        Ok(players.iter().map(|id| by_player.remove(id.as_str()).unwrap_or_default()).collect())
    }
}
