//! The work that rooms owe without being asked: the computer's move, a clock's end and the idle close.
//!
//! All of it is stored as a due time, in the commit that causes it. Taking it up only leases it, so
//! after a crash or a failure it comes round again. Doing it twice is harmless.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use noughts_proto::{
    RoomId,
    v1::{ChooseMoveRequest, ErrorReason, opponent_service_client::OpponentServiceClient},
};
use noughts_service::{
    Link,
    observe::{Cause, Span},
};
use opentelemetry::{Context, KeyValue, context::FutureExt, trace::SpanKind};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc},
    task::JoinSet,
    time::{sleep, timeout},
};
use tonic::Status;

use crate::{
    clock::Clock,
    inbox::Inboxes,
    record::LEASE,
    room::{Action, Actor, Command, Game, Request, Time},
    rooms::Rooms,
};

/// How soon a due time that another replica has stored is noticed.
const LOOK_INTERVAL: Duration = Duration::from_millis(250);
/// A room that another replica has locked stays due, and must not be asked for in a tight loop.
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const SWEEP_INTERVAL: Duration = Duration::from_secs(30);
/// Longer than a try and its lease take.
const FAILURES_LAST: Duration = Duration::from_secs(10);
const MOST_AT_ONCE: usize = 512;
const LEASED_AT_ONCE: u32 = 256;
const QUEUE_LENGTH: usize = 8192;

#[derive(Clone)]
pub(crate) struct ChoreQueue {
    rooms: mpsc::Sender<RoomId>,
    /// Work that keeps failing, whose leases hide its age from the database: when it fell due, and
    /// when it was last tried.
    failing: Arc<Mutex<HashMap<RoomId, (Time, Time)>>>,
    /// The rooms, and their versions, about which opponent is being asked. An answer can take longer
    /// than a lease, and asking again would only slow it down.
    asking: Arc<Mutex<HashSet<(RoomId, i64)>>>,
    /// Apart from the other work's limit, so that a slow opponent makes no clock late.
    questions: Arc<Semaphore>,
    look_again: Arc<Notify>,
    clock: Arc<Clock>,
}

pub(crate) struct Chores {
    queue: ChoreQueue,
    queued: mpsc::Receiver<RoomId>,
    opponent: OpponentServiceClient<Link>,
}

impl ChoreQueue {
    /// Asks for a room's work to be done now. If the queue is full, it is done when it falls due.
    pub(crate) fn suggest(&self, id: RoomId) {
        let _ = self.rooms.try_send(id);
    }

    /// Takes note of a clock that may run out before the next look.
    pub(crate) fn expect(&self, flag_time: Time) {
        if self.clock.now().until(flag_time) < 2 * LOOK_INTERVAL {
            self.look_again.notify_one();
        }
    }

    /// False if that is under way, or if too many rooms wait for opponent already.
    fn start_asking(&self, id: RoomId, version: i64) -> bool {
        let mut asking = self.asking.lock();
        asking.len() < QUEUE_LENGTH && asking.insert((id, version))
    }

    /// When the oldest work that is failing here fell due.
    pub(crate) fn oldest_failure(&self) -> Option<Time> {
        self.failing.lock().values().map(|&(due, _)| due).min()
    }

    /// Of a room that cannot be read, only the time of its first failure is known.
    fn note_failure(&self, id: RoomId, due: Option<Time>) {
        let now = self.clock.now();
        self.failing.lock().entry(id).or_insert((due.unwrap_or(now), now)).1 = now;
    }

    /// Forgets work that has not come round again, since another replica has done it.
    fn forget_old_failures(&self) {
        let now = self.clock.now();
        self.failing.lock().retain(|_, (_, tried)| tried.until(now) < FAILURES_LAST);
    }

    async fn lease_forever(&self, rooms: &Rooms) {
        loop {
            self.forget_old_failures();
            let pause = self.lease(rooms).await.map_or(LEASE, |pause| pause.min(LOOK_INTERVAL));
            let _ = timeout(pause, self.look_again.notified()).await;
        }
    }

    /// A stream that stayed open through an outage would go on counting down to the old deadlines.
    async fn give_time_back_to_streams(&self, rooms: &Rooms, inboxes: &Inboxes) {
        let mut last = None;
        loop {
            last = rooms.uptime.next_outage(last).await;
            let mut shown = Vec::from_iter(rooms.cache.watched().iter().map(|live| {
                (live.record().is_some_and(|record| record.room.flag_time().is_none()), live.id)
            }));
            // Running clocks first.
            shown.sort_by_key(|&(can_wait, _)| can_wait);
            for id in shown.into_iter().map(|(_, id)| id).chain(inboxes.rooms()) {
                // Little is queued at a time, so that work which falls due does not wait behind it all.
                while self.backlog() >= MOST_AT_ONCE {
                    sleep(SHORTEST_PAUSE).await;
                }
                self.suggest(id);
            }
        }
    }

    fn backlog(&self) -> usize {
        self.rooms.max_capacity() - self.rooms.capacity()
    }

    /// Queues what is due, and gives the time until more is.
    async fn lease(&self, rooms: &Rooms) -> Result<Duration, Status> {
        let (earliest, now) = (rooms.store.earliest_due_time().await?, self.clock.now());
        // Leased work would only run out its lease behind a backlog.
        let has_backlog = self.backlog() > MOST_AT_ONCE;
        let Some(earliest) = earliest.filter(|_| !has_backlog) else { return Ok(Duration::MAX) };
        if earliest <= now {
            // What falls due during an outage waits for its end.
            if !rooms.uptime.confirm(earliest).await {
                return Ok(Duration::MAX);
            }
            let (due_by, until) = (now.min(rooms.uptime.alive_time()), self.clock.now() + LEASE);
            for (id, version) in rooms.store.lease(due_by, until, LEASED_AT_ONCE).await? {
                rooms.cache.hear_of(id, version);
                self.suggest(id);
            }
        }
        Ok(now.until(earliest).max(SHORTEST_PAUSE))
    }
}

impl Chores {
    pub(crate) fn new(opponent: Link, clock: Arc<Clock>) -> (ChoreQueue, Self) {
        let (sender, queued) = mpsc::channel(QUEUE_LENGTH);
        let queue = ChoreQueue {
            rooms: sender,
            failing: Arc::default(),
            asking: Arc::default(),
            questions: Arc::new(Semaphore::new(MOST_AT_ONCE)),
            look_again: Arc::default(),
            clock,
        };
        (queue.clone(), Self { queue, queued, opponent: OpponentServiceClient::new(opponent) })
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(mut self, rooms: Arc<Rooms>, inboxes: Arc<Inboxes>) {
        let work = async {
            let (mut running, places) = (JoinSet::new(), Arc::new(Semaphore::new(MOST_AT_ONCE)));
            while let Some(id) = self.queued.recv().await
                && let Ok(place) = places.clone().acquire_owned().await
            {
                while running.try_join_next().is_some() {}
                let (opponent, queue) = (self.opponent.clone(), self.queue.clone());
                running.spawn(attend_to(id, place, rooms.clone(), opponent, queue));
            }
        };
        let sweep = async {
            loop {
                sleep(SWEEP_INTERVAL).await;
                rooms.cache.drop_idle();
            }
        };
        let after_outages = self.queue.give_time_back_to_streams(&rooms, &inboxes);
        tokio::join!(self.queue.lease_forever(&rooms), work, sweep, after_outages);
    }
}

async fn attend_to(
    id: RoomId,
    place: OwnedSemaphorePermit,
    rooms: Arc<Rooms>,
    opponent: OpponentServiceClient<Link>,
    queue: ChoreQueue,
) {
    let live = rooms.cache.get(id);
    // An outage is logged where it is found.
    let Ok(record) = rooms.latest(&live).await else { return queue.note_failure(id, None) };
    let room = &record.room;
    let (span, outcome);
    if rooms.is_behind(room) {
        let name = match room.due_time().filter(|&due| due <= rooms.now()) {
            None => "give time back",
            due if due == room.flag_time() => "timeout",
            Some(_) => "idle close",
        };
        span = Span::start(name, SpanKind::Consumer, &Context::new());
        outcome = rooms.execute(id, Command::PassTime).with_context(span.context()).await;
    } else if let Some((opponent_id, game)) = room.computer_to_move() {
        if !queue.start_asking(id, room.version) {
            return;
        }
        drop(place);
        let _turn = queue.questions.acquire().await;
        let cause = record.cause.map(Cause::context).unwrap_or_default();
        span = Span::start("computer move", SpanKind::Consumer, &cause);
        let moving = async {
            let request = computers_move(opponent, opponent_id, game).await?;
            rooms.execute(id, Command::Act(request)).await
        };
        outcome = moving.with_context(span.context()).await;
        queue.asking.lock().remove(&(id, room.version));
    } else {
        return drop(rooms.reschedule(&live).await);
    }

    let Err(status) = outcome else {
        queue.failing.lock().remove(&id);
        return;
    };
    let _in_its_trace = span.context().attach();
    match ErrorReason::of(&status) {
        // The player got there first.
        Some(ErrorReason::StaleRequest | ErrorReason::GameOver | ErrorReason::RoomClosed) => return,
        Some(ErrorReason::ServiceUnavailable) => {
            tracing::debug!(room = %id, "work was not done: {}", status.message());
        }
        _ => tracing::warn!(room = %id, "work was not done: {}", status.message()),
    }
    span.describe([KeyValue::new("noughts.room.id", id.to_string())]);
    span.fail(ErrorReason::of(&status).map_or("_OTHER", ErrorReason::name));
    queue.note_failure(id, room.due_time());
}

/// The move carries its numbers, so it lands once or not at all.
async fn computers_move(
    mut opponent: OpponentServiceClient<Link>,
    opponent_id: &str,
    game: &Game,
) -> Result<Request, Status> {
    let question = ChooseMoveRequest {
        opponent_id: opponent_id.into(),
        position: Some(game.play.position().into()),
        seed: None,
    };
    let chosen = opponent.choose_move(question).await?.into_inner().r#move.unwrap_or_default();
    let action = Action::Move {
        played: chosen.try_into().ok(),
        move_number: Some(game.next_move_number()),
        think_time: None,
    };
    Ok(Request::new(Actor::Computer, action, Some(game.number)))
}
