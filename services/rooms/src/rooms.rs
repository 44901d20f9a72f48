//! Joins the pure rules to the cache and the database: every read and every command passes here.

use std::sync::Arc;

use futures_util::future::join_all;
use noughts_proto::{PlayerId, RoomId, v1::ErrorReason};
use noughts_service::observe::describe_current_span;
use noughts_store::{StoreError, uninterrupted};
use tonic::Status;

use crate::{
    cache::{Cache, LiveRoom},
    clock,
    committer::CommitQueue,
    observe::attributes_of,
    record::{Record, Write},
    room::{Command, Event, Limits, Room, Setup},
    store::{MOST_OPEN_ROOMS, Outcome, Store},
};

/// A command is decided again after a stale guess, a timeout, an idle close or a lost race.
const MOST_ATTEMPTS: usize = 8;
const MOST_EVENTS: i64 = 1000;

pub(crate) struct Rooms {
    pub store: Arc<Store>,
    pub cache: Cache,
    commits: CommitQueue,
    limits: Limits,
}

pub(crate) struct Missed {
    pub events: Vec<Event>,
    pub truncated: bool,
}

impl Rooms {
    pub(crate) fn new(store: Arc<Store>, commits: CommitQueue, limits: Limits) -> Self {
        Self { store, cache: Cache::default(), commits, limits }
    }

    /// Makes a room, or finds the one that `creator` made with this `request_id`.
    pub(crate) async fn create(
        &self,
        creator: PlayerId,
        request_id: Option<String>,
        setup: Setup,
    ) -> Result<Arc<Record>, Status> {
        if let Some(request_id) = &request_id
            && let Some(id) = self.store.room_made_by(creator, request_id).await?
        {
            return self.read(id).await;
        }
        let id = RoomId::random();
        let write = self.first_write(id, setup, request_id)?;
        let record = write.record.clone();
        match self.commits.commit(write, self.cache.get(id).write_permit().await).await? {
            Outcome::Stored => Ok(record),
            Outcome::AlreadyCreated(id) => self.read(id).await,
            Outcome::TooManyRooms => Err(too_many_rooms()),
            Outcome::Conflict => Err(too_busy()),
        }
    }

    /// Makes the room that matchmaking has chosen an id for, unless it has been made already.
    pub(crate) async fn create_as(&self, id: RoomId, setup: Setup) -> Result<Arc<Record>, Status> {
        let permit = self.cache.get(id).write_permit().await;
        if let Some(made) = self.store.room(id).await? {
            drop(permit);
            return Ok(self.up_to_date(Arc::new(made)).await);
        }
        let write = self.first_write(id, setup, None)?;
        let record = write.record.clone();
        match self.commits.commit(write, permit).await? {
            Outcome::Stored => Ok(record),
            _ => Err(too_busy()),
        }
    }

    fn first_write(
        &self,
        id: RoomId,
        setup: Setup,
        request_id: Option<String>,
    ) -> Result<Write, Status> {
        let now = clock::now();
        let write = Write::create(Room::create(id, setup, now, self.limits)?, request_id, now);
        describe_current_span(|| attributes_of(&write.record.room));
        Ok(write)
    }

    pub(crate) async fn check_room_count(&self, player: PlayerId) -> Result<(), Status> {
        let has_space = self.store.count_open_rooms_of(player).await? < MOST_OPEN_ROOMS.into();
        if has_space { Ok(()) } else { Err(too_many_rooms()) }
    }

    /// Applies a command, and gives the room once any change is on disk.
    pub(crate) async fn execute(
        &self,
        id: RoomId,
        mut command: Command,
    ) -> Result<Arc<Record>, Status> {
        let live = self.cache.get(id);
        let (mut trust_cache, mut is_described) = (true, false);
        for _ in 0..MOST_ATTEMPTS {
            let permit = live.write_permit().await;
            let (record, is_guess) = match live.record().filter(|_| trust_cache) {
                Some(cached) => (cached, true),
                None => (self.load_into(&live).await?, false),
            };
            if !is_described {
                describe_current_span(|| attributes_of(&record.room));
                is_described = true;
            }
            self.fetch_earlier_game(&record.room, &mut command).await?;

            let now = clock::now();
            let time_first = record.room.is_overdue(now);
            let next = if time_first { &Command::PassTime } else { &command };
            let change = match record.room.decide(next, now, self.limits) {
                Ok(Some(change)) => change,
                // A commit checks the version that it builds on. Any other answer needs a read.
                _ if is_guess => {
                    trust_cache = false;
                    continue;
                }
                Ok(None) => return Ok(record),
                Err(refusal) => return Err(refusal.into()),
            };
            let write = Write::update(&record, change, now);
            let changed = write.record.clone();
            match self.commits.commit(write, permit).await? {
                Outcome::Stored if !time_first => return Ok(changed),
                Outcome::TooManyRooms if is_guess => trust_cache = false,
                Outcome::TooManyRooms => return Err(too_many_rooms()),
                Outcome::Stored | Outcome::Conflict | Outcome::AlreadyCreated(_) => {}
            }
        }
        Err(too_busy())
    }

    /// Applies a command that ends a room. A damaged room cannot take it and is deleted instead, which
    /// gives none.
    pub(crate) async fn execute_or_delete(
        &self,
        id: RoomId,
        command: Command,
    ) -> Result<Option<Arc<Record>>, Status> {
        match self.execute(id, command).await {
            Err(status) if ErrorReason::of(&status) == Some(ErrorReason::RoomDamaged) => {
                let store = self.store.clone();
                uninterrupted(async move { store.delete_damaged_room(id).await }).await?;
                tracing::warn!("the damaged room {id} has been deleted");
                Ok(None)
            }
            record => record.map(Some),
        }
    }

    /// Sets the stored due time to the room's real one.
    pub(crate) async fn reschedule(&self, live: &Arc<LiveRoom>) -> Result<(), Status> {
        let permit = live.write_permit().await;
        let write = Write::reschedule(self.latest(live).await?, clock::now(), self.limits);
        self.commits.commit(write, permit).await.map(drop)
    }

    /// The room as the database has it.
    pub(crate) async fn read(&self, id: RoomId) -> Result<Arc<Record>, Status> {
        let record = self.store.room(id).await?.ok_or_else(RoomId::not_found)?;
        Ok(self.up_to_date(Arc::new(record)).await)
    }

    /// Listed rooms, with those that turn out to be closed left out unless they are wanted.
    pub(crate) async fn all_up_to_date(
        &self,
        listed: Vec<Record>,
        include_closed: bool,
    ) -> Vec<Arc<Record>> {
        let mut records =
            join_all(listed.into_iter().map(|record| self.up_to_date(Arc::new(record)))).await;
        records.retain(|record| include_closed || !record.room.is_closed());
        records
    }

    /// Passes time in a room that is overdue, as many are just after a long stop. If that cannot be written
    /// now, the room is still readable as it stands.
    async fn up_to_date(&self, record: Arc<Record>) -> Arc<Record> {
        if !record.room.is_overdue(clock::now()) {
            return record;
        }
        Box::pin(self.execute(record.room.id, Command::PassTime)).await.unwrap_or(record)
    }

    /// The newest state known here, read only if it is not at hand.
    pub(crate) async fn latest(&self, live: &LiveRoom) -> Result<Arc<Record>, Status> {
        if let Some(record) = live.record() {
            return Ok(record);
        }
        let _reading = live.read_lock.lock().await;
        match live.record() {
            Some(record) => Ok(record),
            None => self.load_into(live).await,
        }
    }

    /// The events after a version, or the latest of them.
    pub(crate) async fn missed(
        &self,
        record: &Record,
        after_version: i64,
    ) -> Result<Missed, Status> {
        let after = after_version.max(record.room.version - MOST_EVENTS);
        let last_paged = record.room.version - record.recent_events.len() as i64;
        let mut events = if after < last_paged {
            match Box::pin(self.store.paged_events(record.room.id, after, last_paged)).await {
                // The game can go on without its older events.
                Err(StoreError::DamagedRoom(_)) => {
                    return Ok(Missed { events: record.recent_events.clone(), truncated: true });
                }
                events => events?,
            }
        } else {
            Vec::new()
        };
        events.extend(record.recent_events.iter().filter(|event| event.version > after).cloned());
        Ok(Missed { events, truncated: after > after_version })
    }

    async fn load_into(&self, live: &LiveRoom) -> Result<Arc<Record>, Status> {
        // Boxed, because a query's future is large and every open stream would hold room for one.
        let record =
            Arc::new(Box::pin(self.store.room(live.id)).await?.ok_or_else(RoomId::not_found)?);
        live.learn(&record);
        Ok(record)
    }

    async fn fetch_earlier_game(&self, room: &Room, command: &mut Command) -> Result<(), Status> {
        if let Command::Act(request) = command
            && let Some(number) = request.game_number
            && (1..room.game_number()).contains(&number)
            && request.earlier_game.is_none()
        {
            request.earlier_game = Box::pin(self.store.earlier_games(room, number..number + 1))
                .await?
                .next()
                .map(Box::new);
        }
        Ok(())
    }
}

/// Whether an error says that one room was never stored, has been deleted or is damaged. Whoever is
/// going through many passes over it.
pub(crate) fn is_gone(status: &Status) -> bool {
    matches!(ErrorReason::of(status), Some(ErrorReason::RoomNotFound | ErrorReason::RoomDamaged))
}

fn too_many_rooms() -> Status {
    ErrorReason::TooManyRooms
        .status(format!("You already have {MOST_OPEN_ROOMS} open rooms. Close one first."))
}

fn too_busy() -> Status {
    ErrorReason::ServiceUnavailable.status("The room is too busy just now. Try again.")
}
