//! The queue's SQL outside a round.

use noughts_proto::{PlayerId, v1::RoomRequest};
use noughts_service::storage::{Result, id_rows, player_id};
use noughts_store::{Database, Statement, Transaction, sql};

use super::pairing::Ticket;

/// Held by every transaction on the queue. `SKIP LOCKED` would hide two waiting players from each
/// other.
pub(super) const QUEUE_LOCK: &str = "queue";
const EXPORT_PAGE_SIZE: i64 = 200;

#[derive(Clone)]
pub(crate) struct QueueStore(pub Database);

impl QueueStore {
    pub(super) async fn was_paired(&self, ticket: &Ticket) -> Result<bool> {
        let select = "SELECT 1 FROM searches WHERE player_id = $1 AND request_id = $2";
        Ok(!self.0.read(sql!(select, ticket.player.as_str(), ticket.request_id)).await?.is_empty())
    }

    /// The rooms of a player's latest quick matches, newest first.
    pub(super) async fn latest_matches(&self, player: PlayerId, limit: i64) -> Result<Vec<String>> {
        let select =
            "SELECT room_id FROM searches WHERE player_id = $1 ORDER BY pair_time DESC LIMIT $2";
        let mut rooms = self.0.read(sql!(select, player.as_str(), limit)).await?.all()?;
        // Two searches can share a room.
        rooms.dedup();
        Ok(rooms)
    }

    /// A page of a player's searches, in order of request id. Each comes with its id as stored.
    pub(crate) async fn searches_of(
        &self,
        player: PlayerId,
        after: &[u8],
    ) -> Result<Vec<(Vec<u8>, RoomRequest)>> {
        let select =
            "SELECT request_id, room_id FROM searches WHERE player_id = $1 AND request_id > $2
            ORDER BY request_id LIMIT $3";
        let searches = self.0.read(sql!(select, player.as_str(), after, EXPORT_PAGE_SIZE)).await?;
        let show = |(id, room_id): (Vec<u8>, String)| {
            // A search that came without an id was given random bytes.
            let request_id = String::from_utf8(id.clone()).unwrap_or_default();
            (id, RoomRequest { request_id, room_id })
        };
        Ok(searches.all()?.into_iter().map(show).collect())
    }

    /// Changes the name on a player's ticket, unless it is `except_name`.
    pub(crate) async fn rename_ticket(
        &self,
        player: PlayerId,
        name: &str,
        except_name: &str,
    ) -> Result<()> {
        let update =
            "UPDATE tickets SET name = $2 WHERE player_id = $1 AND (name <> $3 OR $3 = '')";
        Ok(self.0.write(sql!(update, player.as_str(), name, except_name)).await.map(drop)?)
    }

    /// Takes deleted players out of the queue. Returns those whose name is still in a pending room.
    pub(crate) async fn end_searches(&self, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
        let mut transaction = self.0.transaction(&[QUEUE_LOCK]).await?;
        close_tickets(&mut transaction, players).await?;
        let select = "SELECT column1 FROM ({rows}) AS asked
            WHERE EXISTS (SELECT 1 FROM pairs WHERE x_player_id = column1 OR o_player_id = column1)";
        let paired: Vec<String> =
            transaction.run(Statement::with_rows(select, id_rows(players))).await?.all()?;
        self.0.request_scrub();
        transaction.commit().await?;
        paired.iter().map(|id| player_id(id)).collect()
    }
}

/// Takes the players out of the queue.
pub(super) async fn close_tickets(
    transaction: &mut Transaction,
    players: &[PlayerId],
) -> Result<()> {
    notify_workers(transaction, players).await?;
    let delete =
        Statement::with_rows("DELETE FROM tickets WHERE player_id IN ({rows})", id_rows(players));
    Ok(transaction.run(delete).await.map(drop)?)
}

/// Notifies the workers that hold these players' tickets, which are about to go or be replaced.
pub(super) async fn notify_workers(
    transaction: &mut Transaction,
    players: &[PlayerId],
) -> Result<()> {
    let insert = "INSERT INTO closed_tickets (worker, player_id)
        SELECT worker, player_id FROM tickets WHERE player_id IN ({rows}) ON CONFLICT DO NOTHING";
    Ok(transaction.run(Statement::with_rows(insert, id_rows(players))).await.map(drop)?)
}
