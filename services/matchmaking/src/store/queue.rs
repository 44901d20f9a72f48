//! The queue's one transaction. Replicas take turns at it, so each sees every ticket and no two take
//! the same one.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use noughts_proto::{PlayerId, RoomId, internal::v1::CreateRoomRequest};
use noughts_roster::Roster;
use noughts_store::{StoreError, Transaction, Value, read, row};
use prost::Message;

use super::{Store, player_id, room_id, unreadable};
use crate::{
    clock::{Time, between, micros},
    queue::{Match, Ticket, pair_up},
};

/// How long the tickets of a replica that has died can still be paired.
const TICKET_LIFE: i64 = micros(Duration::from_secs(4));
/// How long a pair's streams, or whoever has leased it, have to make its room.
const LEASE: i64 = micros(Duration::from_secs(5));
const LEASED_AT_ONCE: i64 = 256;

/// What one replica has to tell the queue.
pub(crate) struct Round<'a> {
    pub now: Time,
    pub keeper: i64,
    pub roster: &'a Roster,
    /// Those whose streams are open here, in order of arrival.
    pub searches: Vec<&'a Ticket>,
    /// How many of them, at the end, have just arrived.
    pub arrivals: usize,
    pub departures: &'a [Ticket],
    pub renews_tickets: bool,
    pub rooms_made: Vec<RoomId>,
}

/// What the queue has to tell that replica.
pub(crate) struct News {
    /// For each of the searches.
    pub fates: Vec<Fate>,
    /// Of each player who has just been paired.
    pub waits: Vec<Duration>,
    /// Rooms that this replica has leased the making of.
    pub overdue: Vec<Match>,
}

/// Where a search stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fate {
    Waiting {
        since: Time,
    },
    Paired(Match),
    /// By a later search of the same player.
    Replaced,
    /// Its ticket has expired, or may not have been stored.
    Lost,
}

/// A player and a request id.
type SearchId = (String, Vec<u8>);

impl Store {
    pub(crate) async fn run_round(&self, round: &Round<'_>) -> Result<News, StoreError> {
        let mut writer = self.0.writer().await?;
        let mut transaction = writer.take_turn("queue").await?;
        tidy(&mut transaction, round).await?;
        admit(&mut transaction, round).await?;
        let news = News {
            waits: pair(&mut transaction, round).await?,
            fates: fates(&mut transaction, round).await?,
            overdue: lease(&mut transaction, round.now).await?,
        };
        transaction.commit().await?;
        Ok(news)
    }

    pub(crate) async fn was_paired(&self, ticket: &Ticket) -> Result<bool, StoreError> {
        let room: Option<String> = read!(self.0, "SELECT searches", |db| {
            sqlx::query_scalar(
                "SELECT room_id FROM searches WHERE player_id = $1 AND request_id = $2",
            )
            .bind(ticket.player.as_str())
            .bind(&ticket.request_id)
            .fetch_optional(db)
        })?;
        Ok(room.is_some())
    }
}

async fn tidy(transaction: &mut Transaction<'_>, round: &Round<'_>) -> Result<(), StoreError> {
    if round.renews_tickets {
        let sql = "UPDATE tickets SET expire_time = $2 WHERE keeper = $1";
        transaction.execute(sql, row![round.keeper, round.now + TICKET_LIFE]).await?;
    }
    transaction.execute("DELETE FROM tickets WHERE expire_time < $1", row![round.now]).await?;

    // A search that has been sent again keeps its place.
    let goes_on =
        HashSet::<_>::from_iter(round.searches.iter().map(|it| (it.player, &it.request_id)));
    let departures = (round.departures.iter())
        .filter(|it| !goes_on.contains(&(it.player, &it.request_id)))
        .map(|it| row![it.player.as_str(), &*it.request_id, round.keeper]);
    let sql = "DELETE FROM tickets WHERE (player_id, request_id, keeper) IN ({rows})";
    transaction.execute_rows(sql, departures.collect()).await?;

    let made = round.rooms_made.iter().map(|room| row![room.as_str()]);
    transaction.execute_rows("DELETE FROM pairs WHERE room_id IN ({rows})", made.collect()).await
}

async fn admit(transaction: &mut Transaction<'_>, round: &Round<'_>) -> Result<(), StoreError> {
    let arrivals = &round.searches[round.searches.len() - round.arrivals..];
    let repeats = matches_of(transaction, arrivals).await?;
    let new = arrivals.iter().filter(|it| !repeats.contains_key(&id_of(it)));
    // Of one player's, the last stays.
    let mut new = HashMap::<_, _>::from_iter(new.map(|&ticket| (ticket.player, ticket)));

    // Whoever is owed a room that they know nothing of gets that one, and not a second.
    let asked = new.values().map(|it| row![it.player.as_str()]);
    let sql = "WITH asked AS (SELECT * FROM ({rows}) AS asked)
               SELECT x_player_id, room_id FROM asked CROSS JOIN pairs WHERE x_player_id = column1
               UNION ALL
               SELECT o_player_id, room_id FROM asked CROSS JOIN pairs WHERE o_player_id = column1";
    let mut owed = Vec::new();
    for (player, room) in transaction.fetch_rows::<(String, String)>(sql, asked.collect()).await? {
        owed.extend(new.remove(&player_id(&player)?).map(|ticket| (ticket, room)));
    }
    close_searches(transaction, &owed, round.now).await?;

    let tickets = new.into_values().map(|it| {
        let (player, expire_time) = (it.player.as_str(), round.now + TICKET_LIFE);
        let Ticket { request_id, pool, name, character_id, rating, start_time, .. } = it.clone();
        row![
            player,
            &*request_id,
            &*pool,
            &*name,
            &*character_id,
            rating,
            start_time,
            round.keeper,
            expire_time
        ]
    });
    let sql = "INSERT INTO tickets
               (player_id, request_id, pool, name, character_id, rating, start_time, keeper, expire_time) {rows}
               ON CONFLICT (player_id) DO UPDATE SET
                   start_time = CASE WHEN tickets.request_id = excluded.request_id
                       THEN tickets.start_time ELSE excluded.start_time END,
                   request_id = excluded.request_id, pool = excluded.pool, name = excluded.name,
                   character_id = excluded.character_id, rating = excluded.rating,
                   keeper = excluded.keeper, expire_time = excluded.expire_time";
    transaction.execute_rows(sql, tickets.collect()).await
}

/// Gives the wait of each player who is paired.
async fn pair(
    transaction: &mut Transaction<'_>,
    round: &Round<'_>,
) -> Result<Vec<Duration>, StoreError> {
    let sql =
        "SELECT player_id, request_id, pool, name, character_id, rating, start_time FROM tickets
               WHERE pool IN (SELECT pool FROM tickets GROUP BY pool HAVING count(*) > 1)";
    let mut tickets = Vec::new();
    for (player, request_id, pool, name, character_id, rating, start_time) in
        transaction.fetch::<(String, _, _, _, _, _, _)>(sql, row![]).await?
    {
        let player = player_id(&player)?;
        tickets.push(Ticket { player, request_id, pool, name, character_id, rating, start_time });
    }
    let pairs = pair_up(&mut tickets, round.roster, round.now);

    let rows = pairs.iter().map(|pair| {
        let ([x, o], room) = (pair.tickets, pair.room.encode_to_vec());
        row![&*pair.room.room_id, x.player.as_str(), o.player.as_str(), &*room, round.now + LEASE]
    });
    let sql = "INSERT INTO pairs (room_id, x_player_id, o_player_id, room, due_time) {rows}";
    transaction.execute_rows(sql, rows.collect()).await?;
    let paired =
        pairs.iter().flat_map(|pair| pair.tickets.map(|it| (it, pair.room.room_id.clone())));
    let paired = Vec::from_iter(paired);
    close_searches(transaction, &paired, round.now).await?;
    Ok(paired.iter().map(|(ticket, _)| between(ticket.start_time, round.now)).collect())
}

/// Takes each player's ticket, and notes the room that their search has led to.
async fn close_searches(
    transaction: &mut Transaction<'_>,
    found: &[(&Ticket, String)],
    now: Time,
) -> Result<(), StoreError> {
    let players = found.iter().map(|(ticket, _)| row![ticket.player.as_str()]);
    transaction
        .execute_rows("DELETE FROM tickets WHERE player_id IN ({rows})", players.collect())
        .await?;
    let rows =
        found.iter().map(|(it, room)| row![it.player.as_str(), &*it.request_id, &**room, now]);
    let sql = "INSERT INTO searches (player_id, request_id, room_id, pair_time) {rows}";
    transaction.execute_rows(sql, rows.collect()).await
}

async fn fates(
    transaction: &mut Transaction<'_>,
    round: &Round<'_>,
) -> Result<Vec<Fate>, StoreError> {
    if round.searches.is_empty() {
        return Ok(Vec::new());
    }
    let sql = "SELECT player_id, request_id, start_time FROM tickets WHERE keeper = $1";
    let kept = transaction.fetch(sql, row![round.keeper]).await?;
    let mut kept =
        HashMap::<SearchId, Time>::from_iter(kept.into_iter().map(|(a, b, c)| ((a, b), c)));
    // Backwards, since of two streams with one request id the later has the ticket.
    let waiting = round.searches.iter().rev().map(|ticket| kept.remove(&id_of(ticket)));
    let mut waiting = Vec::from_iter(waiting);
    waiting.reverse();

    let gone = round.searches.iter().zip(&waiting).filter(|(_, since)| since.is_none());
    let mut gone = Vec::from_iter(gone.map(|(&ticket, _)| ticket));
    let matches = matches_of(transaction, &gone).await?;
    gone.retain(|ticket| !matches.contains_key(&id_of(ticket)));
    let replaced = searched_since(transaction, &gone).await?;

    let fate =
        |(ticket, since): (&&Ticket, Option<Time>)| match (since, matches.get(&id_of(ticket))) {
            (Some(since), _) => Fate::Waiting { since },
            (None, Some(found)) => Fate::Paired(found.clone()),
            (None, None) if replaced.contains(&ticket.player) => Fate::Replaced,
            (None, None) => Fate::Lost,
        };
    Ok(round.searches.iter().zip(waiting).map(fate).collect())
}

/// For those of the searches that have been paired.
async fn matches_of(
    transaction: &mut Transaction<'_>,
    searches: &[&Ticket],
) -> Result<HashMap<SearchId, Match>, StoreError> {
    let asked = searches.iter().map(|it| row![it.player.as_str(), &*it.request_id]);
    let sql = "SELECT player_id, request_id, room_id, (SELECT room FROM pairs WHERE room_id = searches.room_id)
               FROM ({rows}) AS asked CROSS JOIN searches WHERE player_id = column1 AND request_id = column2";
    let rows = transaction.fetch_rows(sql, asked.collect()).await?.into_iter();
    rows.map(|(player, request, room, owed)| Ok(((player, request), load_match((room, owed))?)))
        .collect()
}

/// Those of the players who have another ticket, or have been paired, since these searches began.
async fn searched_since(
    transaction: &mut Transaction<'_>,
    searches: &[&Ticket],
) -> Result<HashSet<PlayerId>, StoreError> {
    let asked: Vec<Vec<Value>> =
        searches.iter().map(|it| row![it.player.as_str(), it.start_time]).collect();
    let sql = "SELECT column1 FROM ({rows}) AS asked
               WHERE EXISTS (SELECT 1 FROM tickets WHERE player_id = column1)
               OR EXISTS (SELECT 1 FROM searches WHERE player_id = column1 AND pair_time >= column2)";
    transaction
        .fetch_rows::<(String,)>(sql, asked)
        .await?
        .iter()
        .map(|(id,)| player_id(id))
        .collect()
}

async fn lease(transaction: &mut Transaction<'_>, now: Time) -> Result<Vec<Match>, StoreError> {
    let sql = "UPDATE pairs SET due_time = $2
               WHERE room_id IN (SELECT room_id FROM pairs WHERE due_time <= $1 ORDER BY due_time LIMIT $3)
               RETURNING room_id, room";
    let leased = transaction.fetch(sql, row![now, now + LEASE, LEASED_AT_ONCE]).await?;
    leased.into_iter().map(load_match).collect()
}

fn load_match((id, owed): (String, Option<Vec<u8>>)) -> Result<Match, StoreError> {
    let owed = owed.map(|bytes| CreateRoomRequest::decode(&*bytes).map(Box::new)).transpose();
    Ok(Match { room_id: room_id(&id)?, owed: owed.map_err(|_| unreadable("a pair"))? })
}

fn id_of(ticket: &Ticket) -> SearchId {
    (ticket.player.to_string(), ticket.request_id.clone())
}
