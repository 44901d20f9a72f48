//! The queue's one transaction. Replicas run it under one lock, so each sees every ticket and no
//! two take the same one. A round touches only the tickets and pools that have changed.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use noughts_base::Time;
use noughts_proto::{PlayerId, RoomId};
use noughts_roster::Roster;
use noughts_service::storage::{Result, id_rows, player_at, player_id};
use noughts_store::{FromRow, Row, Statement, StoreError, Transaction, Value, row, sql};
use prost::Message;

use super::{
    pairing::{Ticket, pair_up},
    status::{Match, SearchStatus, Searches, id_of, load_match, matches_of, statuses},
    store::{QUEUE_LOCK, QueueStore, close_tickets, notify_workers},
};

/// How long the tickets of a replica that has died can still be paired.
const TICKET_LIFETIME: Duration = Duration::from_secs(4);
/// How long a pair's streams, or the replica that has leased the pair, have to make its room.
const LEASE: Duration = Duration::from_secs(5);
const LEASE_BATCH_SIZE: i64 = 256;

/// What one replica's worker has to tell the queue.
pub(super) struct Round<'a> {
    pub now: Time,
    pub worker: i64,
    pub roster: &'a Roster,
    /// Every search whose stream is open here, the arrivals too.
    pub searches: &'a Searches,
    pub arrivals: Vec<Ticket>,
    pub departures: Vec<Ticket>,
    /// The last round's [`RoundOutcome::crowded_pools`].
    pub crowded_pools: &'a HashSet<Vec<u8>>,
    pub renews_tickets: bool,
    pub settled: Vec<SettledPair>,
}

/// A pair whose room has been made, or has been refused for good.
pub(super) struct SettledPair {
    pub room_id: RoomId,
    pub has_room: bool,
}

pub(super) struct RoundOutcome {
    /// The status of every search, in order, of each player whose ticket may have changed.
    pub statuses: Vec<(PlayerId, SearchStatus)>,
    /// Pools where time alone may bring a pair, so that the next round has to look again.
    pub crowded_pools: HashSet<Vec<u8>>,
    /// The wait of each player who has just been paired.
    pub waits: Vec<Duration>,
    /// Pairs whose room is overdue, which this replica has leased in order to make it.
    pub overdue: Vec<Match>,
}

impl Round<'_> {
    pub(super) async fn run(&self, store: &QueueStore) -> Result<RoundOutcome> {
        let mut transaction = store.0.transaction(&[QUEUE_LOCK]).await?;
        let had_expired = self.renews_tickets && !self.renew(&mut transaction).await?;
        self.remove_finished(&mut transaction).await?;
        self.store_arrivals(&mut transaction).await?;
        let (waits, crowded_pools) = self.pair(&mut transaction).await?;

        let take_closed =
            sql!("DELETE FROM closed_tickets WHERE worker = $1 RETURNING player_id", self.worker);
        let closed: Vec<String> = transaction.run(take_closed).await?.all()?;
        let mut changed = closed.iter().map(|id| player_id(id)).collect::<Result<HashSet<_>>>()?;
        changed.extend(self.arrivals.iter().map(|ticket| ticket.player));
        if had_expired {
            changed.extend(self.searches.keys());
        }
        let changed = Vec::from_iter(changed);
        let statuses = statuses(&mut transaction, self.worker, self.searches, &changed).await?;
        let overdue = self.lease_overdue(&mut transaction).await?;
        transaction.commit().await?;
        Ok(RoundOutcome { statuses, crowded_pools, waits, overdue })
    }

    /// Extends the lifetime of all this worker's tickets. False if they had expired.
    async fn renew(&self, transaction: &mut Transaction) -> Result<bool> {
        let expire_time = self.now + TICKET_LIFETIME;
        let update = "UPDATE workers SET expire_time = $2 WHERE id = $1";
        let updated = transaction.run(sql!(update, self.worker, expire_time)).await?.affected;
        if updated == 0 {
            let insert = "INSERT INTO workers (id, expire_time) VALUES ($1, $2)";
            transaction.run(sql!(insert, self.worker, expire_time)).await?;
        }
        Ok(updated > 0)
    }

    /// Removes the tickets of dead replicas and of closed streams, and the pairs that are settled.
    async fn remove_finished(&self, transaction: &mut Transaction) -> Result<()> {
        let delete = "DELETE FROM workers WHERE expire_time < $1 AND id <> $2 RETURNING id";
        let dead: Vec<i64> = transaction.run(sql!(delete, self.now, self.worker)).await?.all()?;
        let dead = Vec::from_iter(dead.iter().map(|id| row![id]));

        // A search that has been sent again keeps its ticket.
        let was_resent = |left: &Ticket| {
            let mut searches = self.searches.get(&left.player).into_iter().flatten();
            searches.any(|search| search.ticket.request_id == left.request_id)
        };
        let departed = self.departures.iter().filter(|ticket| !was_resent(ticket));
        let departed =
            departed.map(|it| row![it.player.as_str(), it.request_id, self.worker]).collect();
        let delete_departed = "DELETE FROM tickets WHERE (player_id, request_id, worker)
            IN (SELECT column1, column2, column3 FROM ({rows}) AS departed)";

        let room = |pair: &SettledPair| row![pair.room_id.as_str()];
        let settled = self.settled.iter().map(room).collect();
        let refused = self.settled.iter().filter(|pair| !pair.has_room).map(room).collect();
        for (delete, rows) in [
            ("DELETE FROM tickets WHERE worker IN ({rows})", dead.clone()),
            ("DELETE FROM closed_tickets WHERE worker IN ({rows})", dead),
            (delete_departed, departed),
            ("DELETE FROM pairs WHERE room_id IN ({rows})", settled),
            // The same request ids then start new searches.
            ("DELETE FROM searches WHERE room_id IN ({rows})", refused),
        ] {
            transaction.run(Statement::with_rows(delete, rows)).await?;
        }
        Ok(())
    }

    async fn store_arrivals(&self, transaction: &mut Transaction) -> Result<()> {
        let repeats = matches_of(transaction, &Vec::from_iter(&self.arrivals)).await?;
        let new = self.arrivals.iter().filter(|ticket| !repeats.contains_key(&id_of(ticket)));
        // Of one player's tickets, the last stays.
        let mut new = HashMap::<_, _>::from_iter(new.map(|ticket| (ticket.player, ticket)));

        // A player whose last room is still to be made gets that one, and not a second.
        let select = "WITH asked AS (SELECT * FROM ({rows}) AS asked)
            SELECT x_player_id, room_id FROM asked CROSS JOIN pairs WHERE x_player_id = column1
            UNION ALL
            SELECT o_player_id, room_id FROM asked CROSS JOIN pairs WHERE o_player_id = column1";
        let select = Statement::with_rows(select, id_rows(&Vec::from_iter(new.keys().copied())));
        let mut paired = Vec::new();
        for (player, room) in transaction.run(select).await?.all::<(String, String)>()? {
            paired.extend(new.remove(&player_id(&player)?).map(|ticket| (ticket, room)));
        }
        self.finish_searches(transaction, &paired).await?;

        notify_workers(transaction, &Vec::from_iter(new.keys().copied())).await?;
        let upsert = "INSERT INTO tickets
            (player_id, request_id, pool, name, character_id, rating, x_share, avoids, start_time, worker) {rows}
            ON CONFLICT (player_id) DO UPDATE SET
                start_time = CASE WHEN tickets.request_id = excluded.request_id
                    THEN tickets.start_time ELSE excluded.start_time END,
                request_id = excluded.request_id, pool = excluded.pool, name = excluded.name,
                character_id = excluded.character_id, rating = excluded.rating, x_share = excluded.x_share,
                avoids = excluded.avoids, worker = excluded.worker";
        let rows = new.values().map(|ticket| ticket_row(ticket, self.worker));
        Ok(transaction.run(Statement::with_rows(upsert, rows)).await.map(drop)?)
    }

    /// Gives the wait of each player who is paired, and the pools where several still wait.
    async fn pair(
        &self,
        transaction: &mut Transaction,
    ) -> Result<(Vec<Duration>, HashSet<Vec<u8>>)> {
        let arrival_pools = self.arrivals.iter().map(|ticket| &ticket.pool);
        let pools = HashSet::<_>::from_iter(arrival_pools.chain(self.crowded_pools));
        // The ticket of a deleted or suspended player is taken out only a moment later.
        let select = "SELECT player_id, request_id, pool, name, character_id, rating, x_share, avoids, start_time
            FROM tickets WHERE pool IN ({rows})
            AND EXISTS (SELECT 1 FROM players WHERE id = player_id AND suspended_until IS NULL)";
        let select = Statement::with_rows(select, pools.iter().map(|pool| row![pool]));
        let mut tickets = transaction.run(select).await?.all()?;

        let (mut rows, mut paired) = (Vec::new(), Vec::new());
        for pair in pair_up(&mut tickets, self.roster, self.now) {
            let ([x, o], room) = (pair.tickets.map(|it| it.player.as_str()), &pair.room);
            rows.push(row![room.room_id, x, o, room.encode_to_vec(), self.now + LEASE]);
            paired.extend(pair.tickets.map(|ticket| (ticket, room.room_id.clone())));
        }
        let insert = "INSERT INTO pairs (room_id, x_player_id, o_player_id, room, due_time) {rows}";
        transaction.run(Statement::with_rows(insert, rows)).await?;
        self.finish_searches(transaction, &paired).await?;

        let waits = paired.iter().map(|(ticket, _)| ticket.start_time.until(self.now)).collect();
        let paired = HashSet::<_>::from_iter(paired.iter().map(|(ticket, _)| ticket.player));
        tickets.retain(|ticket| !paired.contains(&ticket.player));
        // `pair_up` has sorted the tickets by pool.
        let crowded = tickets.chunk_by(|a, b| a.pool == b.pool).filter(|waiting| waiting.len() > 1);
        Ok((waits, crowded.map(|waiting| waiting[0].pool.clone()).collect()))
    }

    /// Removes each player's ticket, and records the room that their search has led to.
    async fn finish_searches(
        &self,
        transaction: &mut Transaction,
        found: &[(&Ticket, String)],
    ) -> Result<()> {
        close_tickets(transaction, &Vec::from_iter(found.iter().map(|(it, _)| it.player))).await?;
        let insert = "INSERT INTO searches (player_id, request_id, room_id, pair_time) {rows}";
        let rows =
            found.iter().map(|(it, room)| row![it.player.as_str(), it.request_id, room, self.now]);
        Ok(transaction.run(Statement::with_rows(insert, rows)).await.map(drop)?)
    }

    async fn lease_overdue(&self, transaction: &mut Transaction) -> Result<Vec<Match>> {
        let lease = "UPDATE pairs SET due_time = $2
            WHERE room_id IN (SELECT room_id FROM pairs WHERE due_time <= $1 ORDER BY due_time LIMIT $3)
            RETURNING room_id, room";
        let leased =
            transaction.run(sql!(lease, self.now, self.now + LEASE, LEASE_BATCH_SIZE)).await?;
        leased.all()?.into_iter().map(load_match).collect()
    }
}

fn ticket_row(ticket: &Ticket, worker: i64) -> Vec<Value> {
    let Ticket { request_id, pool, name, character_id, rating, x_share, start_time, .. } = ticket;
    let (player, avoids) = (ticket.player.as_str(), ticket.avoids.iter().map(PlayerId::as_str));
    let avoids = Vec::from_iter(avoids).join(" ");
    row![player, request_id, pool, name, character_id, rating, x_share, avoids, start_time, worker]
}

impl FromRow for Ticket {
    fn from_row(row: &Row) -> Result<Self, StoreError> {
        Ok(Self {
            player: player_at(row, 0)?,
            request_id: row.get(1)?,
            pool: row.get(2)?,
            name: row.get(3)?,
            character_id: row.get(4)?,
            rating: row.get(5)?,
            x_share: row.get(6)?,
            avoids: row.get::<String>(7)?.split(' ').filter_map(PlayerId::parse).collect(),
            start_time: row.get(8)?,
        })
    }
}
