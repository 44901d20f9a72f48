//! The task that keeps this replica's tickets. Whatever happens during one round shares the next, so a
//! crowd costs no more for each player than a trickle does.

use std::{collections::HashSet, mem, sync::Arc, time::Duration};

use noughts_proto::PlayerId;
use noughts_roster::Roster;
use noughts_service::{
    Link, Shutdown,
    observe::{durations, meter},
};
use opentelemetry::metrics::{Gauge, Histogram};
use tokio::{
    sync::{Semaphore, mpsc},
    task::JoinSet,
    time::{Instant, timeout},
};
use tonic::Status;

use super::{Match, Message, Queue, Searches};
use crate::{
    clock,
    store::{Fate, Round, Store},
};

/// How soon a search learns what another replica has done, or that its gap has widened.
const ROUND_INTERVAL: Duration = Duration::from_millis(200);
/// With nobody searching here, a round only looks for rooms that are overdue.
const IDLE_INTERVAL: Duration = Duration::from_secs(2);
const RENEW_INTERVAL: Duration = Duration::from_secs(1);
const LARGEST_ROUND: usize = 1000;
const MOST_CALLS_TO_ROOMS: usize = 512;

pub(crate) struct Keeper {
    store: Arc<Store>,
    roster: Arc<Roster>,
    queue: Queue,
    messages: mpsc::Receiver<Message>,
    id: i64,
    searches: Searches,
    /// The pools where several wait who may not meet as yet.
    crowded_pools: HashSet<Vec<u8>>,
    renewed: Instant,
    making_rooms: JoinSet<()>,
    searching: Gauge<u64>,
    waits: Histogram<f64>,
}

impl Keeper {
    pub(crate) fn new(store: Arc<Store>, roster: Arc<Roster>, rooms: Link) -> (Queue, Self) {
        let (keeper, messages) = mpsc::channel(LARGEST_ROUND);
        let calls_to_rooms = Arc::new(Semaphore::new(MOST_CALLS_TO_ROOMS));
        let queue = Queue { keeper, rooms, calls_to_rooms };
        let searching = (meter().u64_gauge("noughts.queue.searching"))
            .with_description("Searches that wait on this replica")
            .build();
        let keeper = Self {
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
        (queue, keeper)
    }

    pub(crate) async fn run(mut self, stopping: Shutdown) {
        let mut messages = Vec::new();
        loop {
            let pause = if self.searches.is_empty() { IDLE_INTERVAL } else { ROUND_INTERVAL };
            let waiting = timeout(pause, self.messages.recv_many(&mut messages, LARGEST_ROUND));
            if stopping.run_until_cancelled(waiting).await.is_none() {
                break;
            }
            self.round(mem::take(&mut messages)).await;
        }
        // To take out the tickets of the streams that stopping has ended.
        if !self.searches.is_empty() {
            self.round(messages).await;
        }
    }

    async fn round(&mut self, messages: Vec<Message>) {
        let mut departures = Vec::new();
        self.searches.retain(|_, searches| {
            departures
                .extend(searches.extract_if(.., |it| it.fate.is_closed()).map(|it| it.ticket));
            !searches.is_empty()
        });
        let (mut arrivals, mut settled, mut to_wake) = (Vec::new(), Vec::new(), Vec::new());
        for message in messages {
            match message {
                Message::Search(search) if search.fate.is_closed() => {}
                Message::Search(search) => {
                    arrivals.push(search.ticket.clone());
                    self.searches.entry(search.ticket.player).or_default().push(search);
                }
                Message::Settled(pair, noted) => {
                    settled.push(pair);
                    to_wake.push(noted);
                }
            }
        }
        let is_renewal_due = !self.searches.is_empty() && self.renewed.elapsed() >= RENEW_INTERVAL;
        let renews_tickets = is_renewal_due || !arrivals.is_empty();
        if renews_tickets {
            self.renewed = Instant::now();
        }
        let round = Round {
            now: clock::now(),
            keeper: self.id,
            roster: &self.roster,
            searches: &self.searches,
            arrivals,
            departures,
            crowded_pools: &self.crowded_pools,
            renews_tickets,
            settled,
        };
        match self.store.run_round(&round).await {
            Ok(news) => {
                news.waits.iter().for_each(|wait| self.waits.record(wait.as_secs_f64(), &[]));
                to_wake.into_iter().for_each(|noted| _ = noted.send(()));
                self.crowded_pools = news.crowded_pools;
                self.tell(news.fates);
                self.make_rooms(news.overdue);
            }
            Err(error) => {
                // What was stored is unknown. Under another id, any such tickets expire, unless their
                // players come back for them first.
                self.id = rand::random();
                if !mem::take(&mut self.searches).is_empty() {
                    // It is logged as it becomes a status.
                    drop(Status::from(error));
                }
            }
        }
        self.searching.record(self.searches.len() as u64, &[]);
    }

    fn tell(&mut self, fates: Vec<(PlayerId, Fate)>) {
        for fates in fates.chunk_by(|(one, _), (other, _)| one == other) {
            let player = fates[0].0;
            for (search, (_, fate)) in
                self.searches.remove(&player).into_iter().flatten().zip(fates)
            {
                search.fate.send_replace(Some(fate.clone()));
                if matches!(fate, Fate::Waiting { .. }) {
                    self.searches.entry(player).or_default().push(search);
                }
            }
        }
    }

    /// For pairs whose streams have not. What fails comes round again.
    fn make_rooms(&mut self, overdue: Vec<Match>) {
        while self.making_rooms.try_join_next().is_some() {}
        for found in
            overdue.into_iter().take(MOST_CALLS_TO_ROOMS.saturating_sub(self.making_rooms.len()))
        {
            let queue = self.queue.clone();
            self.making_rooms.spawn(async move { drop(queue.room(&found).await) });
        }
    }
}
