//! The task that manages this replica's tickets. Messages that arrive during one round are batched
//! into the next, so heavy load costs no more for each player than light load does.

use std::{collections::HashSet, mem, sync::Arc, time::Duration};

use noughts_base::{
    Shutdown,
    observe::{durations, meter},
    wall_time,
};
use noughts_proto::PlayerId;
use noughts_roster::Roster;
use noughts_service::Link;
use opentelemetry::metrics::{Gauge, Histogram};
use tokio::{
    sync::{Semaphore, mpsc},
    task::JoinSet,
    time::{Instant, timeout},
};

use super::{
    round::Round,
    search::{Message, Queue},
    status::{Match, SearchStatus, Searches},
    store::QueueStore,
};

/// How soon a search learns what another replica has done, or that its gap has widened.
const ROUND_INTERVAL: Duration = Duration::from_millis(200);
/// With nobody searching here, a round only looks for rooms that are overdue.
const IDLE_INTERVAL: Duration = Duration::from_secs(2);
const RENEW_INTERVAL: Duration = Duration::from_secs(1);
const MAX_MESSAGES_PER_ROUND: usize = 1000;
const MAX_CALLS_TO_ROOMS: usize = 512;

pub(crate) struct QueueWorker {
    store: QueueStore,
    roster: Arc<Roster>,
    queue: Queue,
    messages: mpsc::Receiver<Message>,
    id: i64,
    searches: Searches,
    /// The pools with several waiting players who cannot be paired yet.
    crowded_pools: HashSet<Vec<u8>>,
    renewed: Instant,
    making_rooms: JoinSet<()>,
    searching: Gauge<u64>,
    waits: Histogram<f64>,
}

impl QueueWorker {
    pub(crate) fn new(store: QueueStore, roster: Arc<Roster>, rooms: Link) -> (Queue, Self) {
        let (worker, messages) = mpsc::channel(MAX_MESSAGES_PER_ROUND);
        let rooms_permits = Arc::new(Semaphore::new(MAX_CALLS_TO_ROOMS));
        let queue = Queue { worker, rooms, rooms_permits };
        let searching = (meter().u64_gauge("noughts.queue.searching"))
            .with_description("Searches that wait on this replica")
            .build();
        let worker = Self {
            store,
            roster,
            queue: queue.clone(),
            messages,
            id: rand::random(),
            searches: Searches::new(),
            crowded_pools: HashSet::new(),
            renewed: Instant::now(),
            making_rooms: JoinSet::new(),
            searching,
            waits: durations("noughts.queue.wait.duration", "Time until a player is paired"),
        };
        (queue, worker)
    }

    pub(crate) async fn run(mut self, stopping: Shutdown) {
        let mut messages = Vec::new();
        loop {
            let pause = if self.searches.is_empty() { IDLE_INTERVAL } else { ROUND_INTERVAL };
            let waiting =
                timeout(pause, self.messages.recv_many(&mut messages, MAX_MESSAGES_PER_ROUND));
            if stopping.run_until_cancelled(waiting).await.is_none() {
                break;
            }
            self.round(mem::take(&mut messages)).await;
        }
        // A last round removes the tickets of the streams that the shutdown has ended.
        if !self.searches.is_empty() {
            self.round(messages).await;
        }
    }

    async fn round(&mut self, messages: Vec<Message>) {
        let mut departures = Vec::new();
        self.searches.retain(|_, searches| {
            let closed = searches.extract_if(.., |it| it.status.is_closed());
            departures.extend(closed.map(|it| it.ticket));
            !searches.is_empty()
        });
        let (mut arrivals, mut settled, mut to_wake) = (Vec::new(), Vec::new(), Vec::new());
        for message in messages {
            match message {
                Message::Search(search) if search.status.is_closed() => {}
                Message::Search(search) => {
                    arrivals.push(search.ticket.clone());
                    self.searches.entry(search.ticket.player).or_default().push(search);
                }
                Message::Settled(pair, stored) => {
                    settled.push(pair);
                    to_wake.push(stored);
                }
            }
        }
        let is_renewal_due = !self.searches.is_empty() && self.renewed.elapsed() >= RENEW_INTERVAL;
        let renews_tickets = is_renewal_due || !arrivals.is_empty();
        if renews_tickets {
            self.renewed = Instant::now();
        }
        let round = Round {
            now: wall_time(),
            worker: self.id,
            roster: &self.roster,
            searches: &self.searches,
            arrivals,
            departures,
            crowded_pools: &self.crowded_pools,
            renews_tickets,
            settled,
        };
        match round.run(&self.store).await {
            Ok(outcome) => {
                outcome.waits.iter().for_each(|wait| self.waits.record(wait.as_secs_f64(), &[]));
                to_wake.into_iter().for_each(|stored| _ = stored.send(()));
                self.crowded_pools = outcome.crowded_pools;
                self.publish(outcome.statuses);
                self.make_rooms(outcome.overdue);
            }
            Err(_) => {
                // What was stored is unknown. With a new id this worker stops renewing any such
                // tickets, so they expire unless their players search again first.
                self.id = rand::random();
                self.searches.clear();
            }
        }
        self.searching.record(self.searches.len() as u64, &[]);
    }

    fn publish(&mut self, statuses: Vec<(PlayerId, SearchStatus)>) {
        for statuses in statuses.chunk_by(|(one, _), (other, _)| one == other) {
            let player = statuses[0].0;
            let searches = self.searches.remove(&player).unwrap_or_default();
            for (search, (_, status)) in searches.into_iter().zip(statuses) {
                search.status.send_replace(Some(status.clone()));
                if matches!(status, SearchStatus::Waiting { .. }) {
                    self.searches.entry(player).or_default().push(search);
                }
            }
        }
    }

    /// Makes the rooms that the pairs' own streams have not. A pair that fails is leased again.
    fn make_rooms(&mut self, overdue: Vec<Match>) {
        while self.making_rooms.try_join_next().is_some() {}
        let free = MAX_CALLS_TO_ROOMS.saturating_sub(self.making_rooms.len());
        for found in overdue.into_iter().take(free) {
            let queue = self.queue.clone();
            self.making_rooms.spawn(async move { drop(queue.room(&found).await) });
        }
    }
}
