//! Where each search stands, as a round reads it from the tables.

use std::collections::{HashMap, HashSet};

use noughts_base::Time;
use noughts_proto::{PlayerId, RoomId, internal::v1::CreateRoomRequest};
use noughts_service::storage::{Result, id_rows, player_id, room_id};
use noughts_store::{Statement, Transaction, row};
use prost::Message;
use tokio::sync::watch;

use super::pairing::Ticket;

/// One open stream. A search is cancelled when the last receiver of its status is dropped.
pub(super) struct Search {
    pub ticket: Ticket,
    /// `None` until the search's first round.
    pub status: watch::Sender<Option<SearchStatus>>,
}

/// One replica's searches, in order of arrival. A player has several only for a moment.
pub(super) type Searches = HashMap<PlayerId, Vec<Search>>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SearchStatus {
    Waiting {
        since: Time,
    },
    Paired(Match),
    /// A later search of the same player has replaced this one.
    Replaced,
    /// The ticket has expired, or may not have been stored.
    Lost,
}

/// The room that a pair has been given.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Match {
    pub room_id: RoomId,
    /// The request that makes the room, until the room is known to exist.
    pub pending: Option<Box<CreateRoomRequest>>,
}

/// A player and a request id.
pub(super) type SearchId = (String, Vec<u8>);

/// The status of each search of these players, in order.
pub(super) async fn statuses(
    transaction: &mut Transaction,
    worker: i64,
    searches: &Searches,
    players: &[PlayerId],
) -> Result<Vec<(PlayerId, SearchStatus)>> {
    let searches = players.iter().filter_map(|player| searches.get(player)).flatten();
    let tickets = Vec::from_iter(searches.map(|search| &search.ticket));
    let select =
        "SELECT player_id, request_id, start_time, worker FROM tickets WHERE player_id IN ({rows})";
    let stored: Vec<(String, Vec<u8>, Time, i64)> =
        transaction.run(Statement::with_rows(select, id_rows(players))).await?.all()?;
    let own = stored.into_iter().filter(|&(.., holder)| holder == worker);
    let own = own.map(|(player, request, since, _)| ((player, request), since));
    let mut own = HashMap::<SearchId, Time>::from_iter(own);
    // Backwards, since of two streams with one request id the later has the ticket.
    let mut waiting = Vec::from_iter(tickets.iter().rev().map(|ticket| own.remove(&id_of(ticket))));
    waiting.reverse();

    let gone = tickets.iter().zip(&waiting).filter(|(_, since)| since.is_none());
    let mut gone = Vec::from_iter(gone.map(|(&ticket, _)| ticket));
    let matches = matches_of(transaction, &gone).await?;
    gone.retain(|ticket| !matches.contains_key(&id_of(ticket)));
    let replaced = searched_since(transaction, &gone).await?;
    let status = |ticket: &Ticket, since: Option<Time>| match (since, matches.get(&id_of(ticket))) {
        (Some(since), _) => SearchStatus::Waiting { since },
        (None, Some(found)) => SearchStatus::Paired(found.clone()),
        (None, None) if replaced.contains(&ticket.player) => SearchStatus::Replaced,
        (None, None) => SearchStatus::Lost,
    };
    Ok(tickets.into_iter().zip(waiting).map(|(it, since)| (it.player, status(it, since))).collect())
}

/// The match of each of the searches that has been paired.
pub(super) async fn matches_of(
    transaction: &mut Transaction,
    searches: &[&Ticket],
) -> Result<HashMap<SearchId, Match>> {
    let select = "SELECT player_id, request_id, room_id, (SELECT room FROM pairs WHERE room_id = searches.room_id)
        FROM ({rows}) AS asked CROSS JOIN searches WHERE player_id = column1 AND request_id = column2";
    let keys = searches.iter().map(|it| row![it.player.as_str(), it.request_id]);
    let rows = transaction.run(Statement::with_rows(select, keys)).await?.all()?;
    let load =
        |(player, request, room, pending)| Ok(((player, request), load_match((room, pending))?));
    rows.into_iter().map(load).collect()
}

/// The players who have another ticket, or have been paired, since these searches began.
async fn searched_since(
    transaction: &mut Transaction,
    searches: &[&Ticket],
) -> Result<HashSet<PlayerId>> {
    let select = "SELECT column1 FROM ({rows}) AS asked
        WHERE EXISTS (SELECT 1 FROM tickets WHERE player_id = column1)
        OR EXISTS (SELECT 1 FROM searches WHERE player_id = column1 AND pair_time >= column2)";
    let rows = searches.iter().map(|it| row![it.player.as_str(), it.start_time]);
    let players: Vec<String> = transaction.run(Statement::with_rows(select, rows)).await?.all()?;
    players.iter().map(|id| player_id(id)).collect()
}

pub(super) fn load_match((id, pending): (String, Option<Vec<u8>>)) -> Result<Match> {
    // A damaged request becomes an empty one. Rooms refuses that, which frees the pair.
    let pending =
        pending.map(|bytes| CreateRoomRequest::decode(&*bytes).unwrap_or_default().into());
    Ok(Match { room_id: room_id(&id)?, pending })
}

pub(super) fn id_of(ticket: &Ticket) -> SearchId {
    (ticket.player.to_string(), ticket.request_id.clone())
}
