//! The work that rooms owe without being asked: the computer's move and the idle close.
//!
//! All of it is stored as a due time, in the commit that causes it. Taking it up only leases it, so
//! after a crash or a failure it comes round again. Doing it twice is harmless.

use std::{sync::Arc, time::Duration};

use noughts_proto::{
    RoomId,
    v1::{ChooseMoveRequest, ErrorReason, opponent_service_client::OpponentServiceClient},
};
use noughts_service::Link;
use tokio::{sync::mpsc, task::JoinSet, time::sleep};
use tonic::Status;

use crate::{
    clock,
    record::LEASE,
    room::{Action, Actor, Command, Game, Request},
    rooms::Rooms,
};

/// How soon a new due time is noticed.
const LOOK_INTERVAL: Duration = Duration::from_millis(250);
/// A room that another replica has locked stays due, and must not be asked for in a tight loop.
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const SWEEP_INTERVAL: Duration = Duration::from_secs(30);
const MOST_AT_ONCE: usize = 512;
const LEASED_AT_ONCE: u32 = 256;
const QUEUE_LENGTH: usize = 8192;

#[derive(Clone)]
pub(crate) struct ChoreQueue(mpsc::Sender<RoomId>);

pub(crate) struct Chores {
    queue: ChoreQueue,
    queued: mpsc::Receiver<RoomId>,
    opponent: OpponentServiceClient<Link>,
}

impl ChoreQueue {
    /// Asks for a room's work to be done now. If the queue is full, it is done when it falls due.
    pub(crate) fn suggest(&self, id: RoomId) {
        let _ = self.0.try_send(id);
    }

    async fn lease_forever(&self, rooms: &Rooms) {
        loop {
            sleep(self.lease(rooms).await.map_or(LEASE, |pause| pause.min(LOOK_INTERVAL))).await;
        }
    }

    /// Queues what is due, and gives the time until more is.
    async fn lease(&self, rooms: &Rooms) -> Result<Duration, Status> {
        let (earliest, now) = (rooms.store.earliest_due_time().await?, clock::now());
        // Leased work would only run out its lease behind a backlog.
        let has_backlog = self.0.max_capacity() - self.0.capacity() > MOST_AT_ONCE;
        let Some(earliest) = earliest.filter(|_| !has_backlog) else { return Ok(Duration::MAX) };
        if earliest <= now {
            for (id, version) in rooms.store.lease(now, now + LEASE, LEASED_AT_ONCE).await? {
                rooms.cache.hear_of(id, version);
                self.suggest(id);
            }
        }
        Ok(now.until(earliest).max(SHORTEST_PAUSE))
    }
}

impl Chores {
    pub(crate) fn new(opponent: Link) -> (ChoreQueue, Self) {
        let (sender, queued) = mpsc::channel(QUEUE_LENGTH);
        let queue = ChoreQueue(sender);
        (queue.clone(), Self { queue, queued, opponent: OpponentServiceClient::new(opponent) })
    }

    /// Runs until it is dropped.
    pub(crate) async fn run(mut self, rooms: Arc<Rooms>) {
        let work = async {
            let mut running = JoinSet::new();
            while let Some(id) = self.queued.recv().await {
                if running.len() >= MOST_AT_ONCE {
                    running.join_next().await;
                }
                while running.try_join_next().is_some() {}
                running.spawn(attend_to(id, rooms.clone(), self.opponent.clone()));
            }
        };
        let sweep = async {
            loop {
                sleep(SWEEP_INTERVAL).await;
                rooms.cache.drop_idle();
            }
        };
        tokio::join!(self.queue.lease_forever(&rooms), work, sweep);
    }
}

async fn attend_to(id: RoomId, rooms: Arc<Rooms>, opponent: OpponentServiceClient<Link>) {
    let Err(status) = do_what_is_due(id, &rooms, opponent).await else { return };
    match ErrorReason::of(&status) {
        // An outage is logged where it is found. The others mean that the player got there first.
        Some(
            ErrorReason::ServiceUnavailable
            | ErrorReason::StaleRequest
            | ErrorReason::GameOver
            | ErrorReason::RoomClosed,
        ) => tracing::debug!(room = %id, "work was not done: {}", status.message()),
        _ => tracing::warn!(room = %id, "work was not done: {}", status.message()),
    }
}

async fn do_what_is_due(
    id: RoomId,
    rooms: &Rooms,
    opponent: OpponentServiceClient<Link>,
) -> Result<(), Status> {
    let live = rooms.cache.get(id);
    let record = rooms.latest(&live).await?;
    let command = if record.room.has_expired(clock::now()) {
        Command::PassTime
    } else if let Some((opponent_id, game)) = record.room.computer_to_move() {
        Command::Act(computers_move(opponent, opponent_id, game).await?)
    } else {
        return rooms.reschedule(&live).await;
    };
    rooms.execute(id, command).await.map(drop)
}

/// The move carries its numbers, so it lands once or not at all.
async fn computers_move(
    mut opponent: OpponentServiceClient<Link>,
    opponent_id: &str,
    game: &Game,
) -> Result<Request, Status> {
    let question = ChooseMoveRequest {
        opponent_id: opponent_id.into(),
        position: Some((&game.position).into()),
        seed: None,
    };
    let chosen = opponent.choose_move(question).await?.into_inner().r#move.unwrap_or_default();
    let action = Action::Move { square: chosen.square, move_number: Some(game.next_move_number()) };
    Ok(Request::new(Actor::Computer, action, Some(game.number)))
}
