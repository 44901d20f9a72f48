//! Runs each room's pending job: the computer's move, a timeout, a series' next game or the idle close.
//!
//! A job is stored as the room's due time, in the commit that causes it. Taking a job only leases
//! it, so after a crash or a failure it falls due again. Running it twice is harmless.

use std::{collections::HashSet, sync::Arc, time::Duration};

use noughts_base::observe::{Span, TraceParent};
use noughts_proto::{
    RoomId,
    v1::{ChooseMoveRequest, ErrorReason, opponent_service_client::OpponentServiceClient},
};
use noughts_service::{Link, storage};
use opentelemetry::{Context, KeyValue, context::FutureExt, trace::SpanKind};
use parking_lot::Mutex;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
    task::JoinSet,
    time::sleep,
};
use tonic::Status;

use crate::{
    inboxes::Inboxes,
    job_queue::{JobQueue, QUEUE_LENGTH},
    room::{Action, Actor, Command, Game, Request},
    rooms::Rooms,
    write::LEASE,
};

/// A room that another replica has locked stays due, and must not be polled in a tight loop.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(5);
const MAX_RUNNING_JOBS: usize = 512;
const LEASE_BATCH_SIZE: u32 = 256;

pub(crate) struct Scheduler {
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    jobs: JobQueue,
    opponent: OpponentServiceClient<Link>,
    /// Rooms, with their versions, that wait for the opponent service. An answer can outlast a
    /// lease, and asking again would only slow it down.
    pending: Mutex<HashSet<(RoomId, i64)>>,
    /// Separate from the limit on other jobs, so that a slow opponent delays no timeout.
    opponent_calls: Semaphore,
}

impl Scheduler {
    pub(crate) fn new(
        rooms: Arc<Rooms>,
        inboxes: Arc<Inboxes>,
        jobs: JobQueue,
        opponent: Link,
    ) -> Arc<Self> {
        let opponent = OpponentServiceClient::new(opponent);
        let opponent_calls = Semaphore::new(MAX_RUNNING_JOBS);
        Arc::new(Self { rooms, inboxes, jobs, opponent, pending: Mutex::default(), opponent_calls })
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(self: Arc<Self>, queued: mpsc::Receiver<RoomId>) {
        let after_outages = self.queue_watched_rooms_after_outages();
        tokio::join!(self.queue_due_jobs(), after_outages, self.run_jobs(queued));
    }

    async fn queue_due_jobs(&self) {
        loop {
            self.jobs.expire_failures();
            match self.lease().await {
                Ok(pause) => self.jobs.next_poll(pause).await,
                Err(_) => sleep(LEASE).await,
            }
        }
    }

    /// Queues the jobs that are due, and gives the time until more are.
    async fn lease(&self) -> storage::Result<Duration> {
        let Rooms { store, cache, uptime, .. } = &*self.rooms;
        let (earliest, now) = (store.earliest_due_time().await?, self.rooms.now());
        // A job queued behind a backlog would only wait until its lease expired.
        let has_backlog = self.jobs.backlog() > MAX_RUNNING_JOBS;
        let Some(earliest) = earliest.filter(|_| !has_backlog) else { return Ok(Duration::MAX) };
        if earliest <= now {
            // A job that falls due during an outage waits for its end.
            if !uptime.confirm(earliest).await {
                return Ok(Duration::MAX);
            }
            let (due_by, until) = (now.min(uptime.alive_time()), self.rooms.now() + LEASE);
            for (id, version) in store.lease(due_by, until, LEASE_BATCH_SIZE).await? {
                cache.note_version(id, version);
                self.jobs.push(id);
            }
        }
        Ok(now.until(earliest).max(MIN_POLL_INTERVAL))
    }

    /// Otherwise a stream that stayed open through an outage would count down to old deadlines.
    async fn queue_watched_rooms_after_outages(&self) {
        let mut last = None;
        loop {
            last = self.rooms.uptime.next_outage(last).await;
            let mut watched = self.rooms.cache.watched();
            // Rooms with a running clock come first.
            watched.sort_by_cached_key(|cached| {
                cached.record().is_some_and(|record| record.room.clock_expiry().is_none())
            });
            let ids = Vec::from_iter(watched.into_iter().map(|cached| cached.id));
            for id in ids.into_iter().chain(self.inboxes.rooms()) {
                // Queued a few at a time, so that a job that falls due is not stuck behind them.
                while self.jobs.backlog() >= MAX_RUNNING_JOBS {
                    sleep(MIN_POLL_INTERVAL).await;
                }
                self.jobs.push(id);
            }
        }
    }

    async fn run_jobs(self: &Arc<Self>, mut queued: mpsc::Receiver<RoomId>) {
        let (mut running, permits) = (JoinSet::new(), Arc::new(Semaphore::new(MAX_RUNNING_JOBS)));
        while let Some(id) = queued.recv().await
            && let Ok(permit) = permits.clone().acquire_owned().await
        {
            while running.try_join_next().is_some() {}
            running.spawn(self.clone().run_job(id, permit));
        }
    }

    async fn run_job(self: Arc<Self>, id: RoomId, permit: OwnedSemaphorePermit) {
        let (rooms, cached) = (&self.rooms, self.rooms.cache.get(id));
        let Ok(record) = rooms.latest(&cached).await else {
            return self.jobs.note_failure(id, None);
        };
        let room = &record.room;
        let (span, outcome);
        if rooms.has_unapplied_deadline(room) {
            let name = match room.due_time().filter(|&due| due <= rooms.now()) {
                None => "give time back",
                due if due == room.clock_expiry().or(room.forfeit_time()) => "timeout",
                due if due == room.next_game_time() => "next game",
                Some(_) => "idle close",
            };
            span = Span::start(name, SpanKind::Consumer, &Context::new());
            outcome =
                rooms.execute(id, Command::PassTime).with_context(span.context()).await.map(drop);
        } else if let Some((opponent_id, game)) = room.computer_to_move() {
            if !self.start_request(id, room.version) {
                return;
            }
            drop(permit);
            let _permit = self.opponent_calls.acquire().await;
            let parent = record.trace_parent.map(TraceParent::context).unwrap_or_default();
            span = Span::start("computer move", SpanKind::Consumer, &parent);
            outcome =
                self.play_computers_move(id, opponent_id, game).with_context(span.context()).await;
            self.pending.lock().remove(&(id, room.version));
        } else {
            return drop(rooms.reschedule(&cached).await);
        }

        let Err(status) = outcome else { return self.jobs.note_success(id) };
        let _in_its_trace = span.context().attach();
        match ErrorReason::of(&status) {
            // A player changed the room first.
            Some(ErrorReason::StaleRequest | ErrorReason::GameOver | ErrorReason::RoomClosed) => {
                return;
            }
            Some(ErrorReason::ServiceUnavailable) => {
                tracing::debug!(room = %id, "the room's job failed: {}", status.message());
            }
            _ => tracing::warn!(room = %id, "the room's job failed: {}", status.message()),
        }
        span.describe([KeyValue::new("noughts.room.id", id.to_string())]);
        span.fail(ErrorReason::of(&status).map_or("_OTHER", ErrorReason::name));
        self.jobs.note_failure(id, room.due_time());
    }

    /// False if this move has been requested already, or too many requests are pending.
    fn start_request(&self, id: RoomId, version: i64) -> bool {
        let mut pending = self.pending.lock();
        pending.len() < QUEUE_LENGTH && pending.insert((id, version))
    }

    /// The move carries its game and move numbers, so it lands once or not at all.
    async fn play_computers_move(
        &self,
        id: RoomId,
        opponent_id: &str,
        game: &Game,
    ) -> Result<(), Status> {
        let position = Some((&game.play).into());
        let query = ChooseMoveRequest { opponent_id: opponent_id.into(), position, seed: None };
        let chosen = self.opponent.clone().choose_move(query).await?.into_inner().r#move;
        let played = chosen.unwrap_or_default().try_into().ok();
        let action =
            Action::Move { played, move_number: Some(game.next_move_number()), think_time: None };
        let request = Request::new(Actor::Computer, action, Some(game.number));
        self.rooms.execute(id, Command::Act(request)).await.map(drop)
    }
}
