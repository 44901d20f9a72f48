//! The queue's one transaction. Replicas take turns at it, so each sees every ticket and no two take
//! the same one. A round touches only the tickets and pools that something has happened to.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use noughts_proto::{PlayerId, RoomId, internal::v1::CreateRoomRequest};
use noughts_roster::Roster;
use noughts_store::{StoreError, Transaction, Value, read, row};
use prost::Message;

use super::{Store, deletion::ids, player_id, room_id};
use crate::{
    clock::{Time, between, micros},
    queue::{Match, Searches, Ticket, pair_up},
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
    /// Those whose streams are open here, the arrivals too.
    pub searches: &'a Searches,
    pub arrivals: Vec<Ticket>,
    pub departures: Vec<Ticket>,
    /// From the last round's news.
    pub crowded_pools: &'a HashSet<Vec<u8>>,
    pub renews_tickets: bool,
    pub settled: Vec<SettledPair>,
}

/// A pair that is no longer owed a room: it has one, or has been refused one for good.
pub(crate) struct SettledPair {
    pub room_id: RoomId,
    pub has_room: bool,
}

/// What the queue has to tell that replica.
pub(crate) struct News {
    /// For each search, in order, of each player whose ticket may have changed.
    pub fates: Vec<(PlayerId, Fate)>,
    /// Pools where time alone may bring a pair, so that the next round has to look again.
    pub crowded_pools: HashSet<Vec<u8>>,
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
        let mut writer = self.database.writer().await?;
        let mut transaction = writer.take_turn("queue").await?;
        let had_expired = round.renews_tickets && !renew(&mut transaction, round).await?;
        tidy(&mut transaction, round).await?;
        admit(&mut transaction, round).await?;
        let (waits, crowded_pools) = pair(&mut transaction, round).await?;
        let mut changed = take_closed_tickets(&mut transaction, round.keeper).await?;
        changed.extend(round.arrivals.iter().map(|ticket| ticket.player));
        if had_expired {
            changed.extend(round.searches.keys());
        }
        let news = News {
            waits,
            crowded_pools,
            fates: fates(&mut transaction, round, changed).await?,
            overdue: lease(&mut transaction, round.now).await?,
        };
        transaction.commit().await?;
        Ok(news)
    }

    pub(crate) async fn was_paired(&self, ticket: &Ticket) -> Result<bool, StoreError> {
        let room: Option<String> = read!(self.database, "SELECT searches", |db| {
            sqlx::query_scalar(
                "SELECT room_id FROM searches WHERE player_id = $1 AND request_id = $2",
            )
            .bind(ticket.player.as_str())
            .bind(&ticket.request_id)
            .fetch_optional(db)
        })?;
        Ok(room.is_some())
    }

    /// The rooms of a player's latest quick matches, newest first.
    pub(crate) async fn latest_matches(
        &self,
        player: PlayerId,
        limit: i64,
    ) -> Result<Vec<String>, StoreError> {
        let mut rooms: Vec<String> = read!(self.database, "SELECT searches", |db| {
            sqlx::query_scalar("SELECT room_id FROM searches WHERE player_id = $1 ORDER BY pair_time DESC LIMIT $2")
                .bind(player.as_str())
                .bind(limit)
                .fetch_all(db)
        })?;
        // Two searches can share a room.
        rooms.dedup();
        Ok(rooms)
    }
}

/// Puts off the expiry of all the replica's tickets. False if it had none left to put off.
async fn renew(transaction: &mut Transaction<'_>, round: &Round<'_>) -> Result<bool, StoreError> {
    let keeper = || row![round.keeper, round.now + TICKET_LIFE];
    let sql = "UPDATE keepers SET expire_time = $2 WHERE id = $1 RETURNING id";
    let was_listed = !transaction.fetch::<()>(sql, keeper()).await?.is_empty();
    if !was_listed {
        transaction
            .execute("INSERT INTO keepers (id, expire_time) VALUES ($1, $2)", keeper())
            .await?;
    }
    Ok(was_listed)
}

async fn tidy(transaction: &mut Transaction<'_>, round: &Round<'_>) -> Result<(), StoreError> {
    let sql = "DELETE FROM keepers WHERE expire_time < $1 AND id <> $2 RETURNING id";
    let dead: Vec<(i64,)> = transaction.fetch(sql, row![round.now, round.keeper]).await?;
    for sql in [
        "DELETE FROM tickets WHERE keeper IN ({rows})",
        "DELETE FROM closed_tickets WHERE keeper IN ({rows})",
    ] {
        transaction.execute_rows(sql, dead.iter().map(|&(id,)| row![id]).collect()).await?;
    }

    // A search that has been sent again keeps its place.
    let goes_on = |left: &Ticket| {
        let mut searches = round.searches.get(&left.player).into_iter().flatten();
        searches.any(|search| search.ticket.request_id == left.request_id)
    };
    let departures = (round.departures.iter().filter(|ticket| !goes_on(ticket)))
        .map(|it| row![it.player.as_str(), &*it.request_id, round.keeper]);
    let sql = "DELETE FROM tickets WHERE (player_id, request_id, keeper)
               IN (SELECT column1, column2, column3 FROM ({rows}) AS departed)";
    transaction.execute_rows(sql, departures.collect()).await?;

    let room = |pair: &SettledPair| row![pair.room_id.as_str()];
    let settled = round.settled.iter().map(room).collect();
    transaction.execute_rows("DELETE FROM pairs WHERE room_id IN ({rows})", settled).await?;
    // So that the same request ids start new searches.
    let refused = round.settled.iter().filter(|pair| !pair.has_room).map(room).collect();
    transaction.execute_rows("DELETE FROM searches WHERE room_id IN ({rows})", refused).await
}

async fn admit(transaction: &mut Transaction<'_>, round: &Round<'_>) -> Result<(), StoreError> {
    let arrivals = Vec::from_iter(&round.arrivals);
    let repeats = matches_of(transaction, &arrivals).await?;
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

    tell_keepers(transaction, &Vec::from_iter(new.keys().copied())).await?;
    let tickets = new.into_values().map(|it| {
        let Ticket {
            player,
            request_id,
            pool,
            name,
            character_id,
            rating,
            x_share,
            avoids,
            start_time,
        } = it;
        let avoids = Vec::from_iter(avoids.iter().map(PlayerId::as_str)).join(" ");
        row![
            player.as_str(),
            &**request_id,
            &**pool,
            &**name,
            &**character_id,
            *rating,
            *x_share,
            &*avoids,
            *start_time,
            round.keeper
        ]
    });
    let sql = "INSERT INTO tickets
               (player_id, request_id, pool, name, character_id, rating, x_share, avoids, start_time, keeper) {rows}
               ON CONFLICT (player_id) DO UPDATE SET
                   start_time = CASE WHEN tickets.request_id = excluded.request_id
                       THEN tickets.start_time ELSE excluded.start_time END,
                   request_id = excluded.request_id, pool = excluded.pool, name = excluded.name,
                   character_id = excluded.character_id, rating = excluded.rating, x_share = excluded.x_share,
                   avoids = excluded.avoids, keeper = excluded.keeper";
    transaction.execute_rows(sql, tickets.collect()).await
}

/// Gives the wait of each player who is paired, and the pools where several still wait.
async fn pair(
    transaction: &mut Transaction<'_>,
    round: &Round<'_>,
) -> Result<(Vec<Duration>, HashSet<Vec<u8>>), StoreError> {
    let pools = round.arrivals.iter().map(|ticket| &ticket.pool).chain(round.crowded_pools);
    let pools = HashSet::<_>::from_iter(pools).into_iter().map(|pool| row![&**pool]).collect();
    // A deleted player's ticket is taken out only a moment later.
    let sql = "SELECT player_id, request_id, pool, name, character_id, rating, x_share, avoids, start_time
               FROM tickets WHERE pool IN ({rows}) AND EXISTS (SELECT 1 FROM players WHERE id = player_id)";
    let mut tickets = Vec::new();
    for (player, request_id, pool, name, character_id, rating, x_share, avoids, start_time) in
        transaction.fetch_rows::<(String, _, _, _, _, _, _, String, _)>(sql, pools).await?
    {
        let (player, avoids) =
            (player_id(&player)?, avoids.split(' ').filter_map(PlayerId::parse).collect());
        tickets.push(Ticket {
            player,
            request_id,
            pool,
            name,
            character_id,
            rating,
            x_share,
            avoids,
            start_time,
        });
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
    let waits = paired.iter().map(|(ticket, _)| between(ticket.start_time, round.now)).collect();

    let paired = HashSet::<_>::from_iter(paired.iter().map(|(ticket, _)| ticket.player));
    tickets.retain(|ticket| !paired.contains(&ticket.player));
    // `pair_up` has sorted them by pool.
    let crowded = tickets.chunk_by(|a, b| a.pool == b.pool).filter(|waiting| waiting.len() > 1);
    Ok((waits, crowded.map(|waiting| waiting[0].pool.clone()).collect()))
}

/// Takes each player's ticket, and notes the room that their search has led to.
async fn close_searches(
    transaction: &mut Transaction<'_>,
    found: &[(&Ticket, String)],
    now: Time,
) -> Result<(), StoreError> {
    close_tickets(transaction, &Vec::from_iter(found.iter().map(|(it, _)| it.player))).await?;
    let rows =
        found.iter().map(|(it, room)| row![it.player.as_str(), &*it.request_id, &**room, now]);
    let sql = "INSERT INTO searches (player_id, request_id, room_id, pair_time) {rows}";
    transaction.execute_rows(sql, rows.collect()).await
}

/// Takes the players out of the queue.
pub(super) async fn close_tickets(
    transaction: &mut Transaction<'_>,
    players: &[PlayerId],
) -> Result<(), StoreError> {
    tell_keepers(transaction, players).await?;
    transaction.execute_rows("DELETE FROM tickets WHERE player_id IN ({rows})", ids(players)).await
}

/// Leaves word for the replicas that have these players' tickets, which are about to go or be replaced.
async fn tell_keepers(
    transaction: &mut Transaction<'_>,
    players: &[PlayerId],
) -> Result<(), StoreError> {
    let sql = "INSERT INTO closed_tickets (keeper, player_id)
               SELECT keeper, player_id FROM tickets WHERE player_id IN ({rows}) ON CONFLICT DO NOTHING";
    transaction.execute_rows(sql, ids(players)).await
}

async fn take_closed_tickets(
    transaction: &mut Transaction<'_>,
    keeper: i64,
) -> Result<HashSet<PlayerId>, StoreError> {
    let sql = "DELETE FROM closed_tickets WHERE keeper = $1 RETURNING player_id";
    let closed: Vec<(String,)> = transaction.fetch(sql, row![keeper]).await?;
    closed.iter().map(|(id,)| player_id(id)).collect()
}

async fn fates(
    transaction: &mut Transaction<'_>,
    round: &Round<'_>,
    players: HashSet<PlayerId>,
) -> Result<Vec<(PlayerId, Fate)>, StoreError> {
    let searches = players.iter().filter_map(|player| round.searches.get(player)).flatten();
    let searches = Vec::from_iter(searches.map(|search| &search.ticket));
    let sql =
        "SELECT player_id, request_id, start_time, keeper FROM tickets WHERE player_id IN ({rows})";
    let stored: Vec<(_, _, _, i64)> =
        transaction.fetch_rows(sql, ids(&Vec::from_iter(players))).await?;
    let kept = stored.into_iter().filter(|&(.., keeper)| keeper == round.keeper);
    let mut kept =
        HashMap::<SearchId, Time>::from_iter(kept.map(|(a, b, since, _)| ((a, b), since)));
    // Backwards, since of two streams with one request id the later has the ticket.
    let waiting = searches.iter().rev().map(|ticket| kept.remove(&id_of(ticket)));
    let mut waiting = Vec::from_iter(waiting);
    waiting.reverse();

    let gone = searches.iter().zip(&waiting).filter(|(_, since)| since.is_none());
    let mut gone = Vec::from_iter(gone.map(|(&ticket, _)| ticket));
    let matches = matches_of(transaction, &gone).await?;
    gone.retain(|ticket| !matches.contains_key(&id_of(ticket)));
    let replaced = searched_since(transaction, &gone).await?;

    let fate = |ticket: &Ticket, since: Option<Time>| match (since, matches.get(&id_of(ticket))) {
        (Some(since), _) => Fate::Waiting { since },
        (None, Some(found)) => Fate::Paired(found.clone()),
        (None, None) if replaced.contains(&ticket.player) => Fate::Replaced,
        (None, None) => Fate::Lost,
    };
    Ok(searches.into_iter().zip(waiting).map(|(it, since)| (it.player, fate(it, since))).collect())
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
    // Rooms refuses the empty request that a damaged one becomes, and that frees the pair.
    let owed = owed.map(|bytes| CreateRoomRequest::decode(&*bytes).unwrap_or_default().into());
    Ok(Match { room_id: room_id(&id)?, owed })
}

fn id_of(ticket: &Ticket) -> SearchId {
    (ticket.player.to_string(), ticket.request_id.clone())
}
