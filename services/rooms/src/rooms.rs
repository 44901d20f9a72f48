//! Joins the pure rules to the cache and the database: every read and every command passes here.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use noughts_proto::{PlayerId, RoomId, v1::ErrorReason};
use noughts_rules::Mark;
use noughts_service::observe::describe_current_span;
use noughts_store::{StoreError, uninterrupted};
use tokio::time::sleep;
use tonic::Status;

use crate::{
    cache::{Cache, LiveRoom},
    committer::CommitQueue,
    observe::attributes_of,
    record::{Record, Write},
    room::{
        Action, Attendance, Command, Context, Event, Limits, Refusal, Request, Room, Setup, Time,
    },
    store::{MOST_OPEN_ROOMS, Outcome, Store},
    uptime::{KnownUptime, Uptime},
};

/// A command is decided again after a stale cache, each change that time makes first, and a lost race.
const MOST_ATTEMPTS: usize = 16;
const PAUSE_FOR_AN_EARLIER_MOVE: Duration = Duration::from_millis(2);
const MOST_EVENTS: i64 = 1000;

pub(crate) struct Rooms {
    pub store: Arc<Store>,
    pub cache: Cache,
    pub uptime: Arc<Uptime>,
    commits: CommitQueue,
    limits: Limits,
}

pub(crate) struct Missed {
    pub events: Vec<Event>,
    pub truncated: bool,
}

impl Rooms {
    pub(crate) fn new(
        store: Arc<Store>,
        uptime: Arc<Uptime>,
        commits: CommitQueue,
        limits: Limits,
    ) -> Self {
        Self { store, cache: Cache::default(), uptime, commits, limits }
    }

    pub(crate) fn now(&self) -> Time {
        self.uptime.clock.now()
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
        let write = self.first_write(id, setup, request_id).await?;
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
            return Ok(self.as_shown(self.up_to_date(Arc::new(made)).await));
        }
        let write = self.first_write(id, setup, None).await?;
        let record = write.record.clone();
        match self.commits.commit(write, permit).await? {
            Outcome::Stored => Ok(record),
            _ => Err(too_busy()),
        }
    }

    async fn first_write(
        &self,
        id: RoomId,
        setup: Setup,
        request_id: Option<String>,
    ) -> Result<Write, Status> {
        self.uptime.catch_up(self.now()).await;
        let (uptime, now) = (self.uptime.known(), self.now());
        let change =
            Room::create(id, setup, &self.context(&uptime, now, now, Attendance::default()))?;
        let write = Write::create(change, request_id, now);
        describe_current_span(|| attributes_of(&write.record.room));
        Ok(write)
    }

    pub(crate) async fn check_room_count(&self, player: PlayerId) -> Result<(), Status> {
        let has_space = self.store.count_open_rooms_of(player).await? < MOST_OPEN_ROOMS.into();
        if has_space { Ok(()) } else { Err(too_many_rooms()) }
    }

    /// Applies a command, and gives the room once any change is on disk. The room's write permit is never
    /// held during a read, so commands that are refused cannot hold up one that is not.
    pub(crate) async fn execute(
        &self,
        id: RoomId,
        mut command: Command,
    ) -> Result<Arc<Record>, Status> {
        let (live, arrival) = (self.cache.get(id), self.now());
        let is_move = matches!(command, Command::Act(Request { action: Action::Move { .. }, .. }));
        let _pending = is_move.then(|| live.pending_move(arrival));
        self.uptime.catch_up(arrival).await;
        // The room as the database has had it since the command arrived. The cache alone may be stale.
        let mut verified: Option<Arc<Record>> = None;
        for attempt in 0..MOST_ATTEMPTS {
            let known = match live.record().or_else(|| verified.clone()) {
                Some(record) => record,
                None => verified.insert(self.read_afresh(&live).await?).clone(),
            };
            if attempt == 0 {
                describe_current_span(|| attributes_of(&known.room));
            }
            self.fetch_details(&live, &known.room, &mut command).await?;
            let permit = live.write_permit().await;
            let record = live.record().unwrap_or_else(|| known.clone());
            if record.room.game_number() != known.room.game_number() {
                continue;
            }

            let (uptime, now) = (self.uptime.known(), self.now());
            let context = self.context(&uptime, now, arrival, attendance(&live, &record.room));
            let by_time = record.room.pass_time(&command, &context).transpose();
            let time_first = by_time.is_some();
            let change =
                match by_time.or_else(|| record.room.decide(&command, &context).transpose()) {
                    Some(Ok(_)) if time_first && live.has_a_move_from_before(arrival) => {
                        drop(permit);
                        while live.has_a_move_from_before(arrival) {
                            sleep(PAUSE_FOR_AN_EARLIER_MOVE).await;
                        }
                        continue;
                    }
                    Some(Ok(change)) => change,
                    Some(Err(refusal @ Refusal::UptimeUnconfirmed(time))) => {
                        drop(permit);
                        Box::pin(self.uptime.confirm(time)).await.then_some(()).ok_or(refusal)?;
                        continue;
                    }
                    // A commit checks the version that it builds on. Any other answer needs a read.
                    _ if verified.is_none() => {
                        drop(permit);
                        verified = Some(self.read_afresh(&live).await?);
                        continue;
                    }
                    Some(Err(refusal)) => return Err(refusal.into()),
                    None => return Ok(record),
                };
            let write = Write::update(&record, change, now);
            let changed = write.record.clone();
            verified = match self.commits.commit(write, permit).await? {
                Outcome::Stored if !time_first => return Ok(changed),
                Outcome::Stored => Some(changed),
                Outcome::TooManyRooms if verified.is_some() => return Err(too_many_rooms()),
                Outcome::TooManyRooms => Some(self.read_afresh(&live).await?),
                Outcome::Conflict | Outcome::AlreadyCreated(_) => None,
            };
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
        let write = Write::reschedule(self.latest(live).await?, self.now(), self.limits);
        self.commits.commit(write, permit).await.map(drop)
    }

    /// Stores that a side has watched its timed game, so that this outlasts the cache and the replica.
    pub(crate) async fn note_watcher(
        &self,
        live: &Arc<LiveRoom>,
        mark: Mark,
    ) -> Result<(), Status> {
        let permit = live.write_permit().await;
        let Some(before) = live.record() else { return Ok(()) };
        let Some(room) = before.room.watched_by(mark) else { return Ok(()) };
        let record = Arc::new(Record::new(room, before.recent_events.clone(), before.cause));
        // At once, so that the player's other streams do not each write it too.
        live.amend(&record);
        self.commits
            .commit(Write::reschedule(record, self.now(), self.limits), permit)
            .await
            .map(drop)
    }

    /// The room as it is now, to be shown.
    pub(crate) async fn read(&self, id: RoomId) -> Result<Arc<Record>, Status> {
        Ok(self.as_shown(self.read_stored(id).await?))
    }

    /// The room as the database has it, once time has passed in it.
    pub(crate) async fn read_stored(&self, id: RoomId) -> Result<Arc<Record>, Status> {
        let record = self.store.room(id).await?.ok_or_else(RoomId::not_found)?;
        Ok(self.up_to_date(Arc::new(record)).await)
    }

    /// Listed rooms, with those that turn out to be closed left out unless they are wanted.
    pub(crate) async fn all_up_to_date(
        &self,
        listed: Vec<Record>,
        include_closed: bool,
    ) -> Vec<Arc<Record>> {
        let records =
            join_all(listed.into_iter().map(|record| self.up_to_date(Arc::new(record)))).await;
        let wanted =
            records.into_iter().filter(|record| include_closed || !record.room.is_closed());
        wanted.map(|record| self.as_shown(record)).collect()
    }

    /// Whether time has changed the room since it was stored, or may have.
    pub(crate) fn is_behind(&self, room: &Room) -> bool {
        let (uptime, now) = (self.uptime.known(), self.now());
        let context = self.context(&uptime, now, now, Attendance::default());
        !matches!(room.pass_time(&Command::PassTime, &context), Ok(None))
    }

    /// Passes time in a room that is behind, as many are just after an outage. If that cannot be written
    /// now, the room is still readable as it stands.
    pub(crate) async fn up_to_date(&self, record: Arc<Record>) -> Arc<Record> {
        if !record.room.is_closed() {
            self.uptime.catch_up(self.now()).await;
        }
        if !self.is_behind(&record.room) {
            return record;
        }
        Box::pin(self.execute(record.room.id, Command::PassTime)).await.unwrap_or(record)
    }

    /// Puts off the deadlines for any outage that the stored room does not allow for, as while the disk is
    /// full. The result is only for showing: it must not be cached.
    pub(crate) fn as_shown(&self, record: Arc<Record>) -> Arc<Record> {
        let (mut uptime, now) = (self.uptime.known(), self.now());
        if let Some(open) = self.uptime.open_outage(now) {
            uptime.outages = uptime.outages.iter().copied().chain([open]).collect();
        }
        match record.room.as_after_outages(&self.context(&uptime, now, now, Attendance::default()))
        {
            Some(room) => Arc::new(Record::new(room, record.recent_events.clone(), record.cause)),
            None => record,
        }
    }

    fn context<'a>(
        &self,
        uptime: &'a KnownUptime,
        now: Time,
        arrival: Time,
        attendance: Attendance,
    ) -> Context<'a> {
        let (outages, alive_time) = (&*uptime.outages, uptime.alive_time);
        Context { now, arrival, limits: self.limits, outages, alive_time, attendance }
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

    /// The room by a read that began after this call. Calls that wait together share one.
    async fn read_afresh(&self, live: &LiveRoom) -> Result<Arc<Record>, Status> {
        let asked = Instant::now();
        let mut last_start = live.read_lock.lock().await;
        let cached = live.record();
        if let Some(record) = cached.clone().filter(|_| *last_start > Some(asked)) {
            return Ok(record);
        }
        let start = Instant::now();
        let record = self.load_into(live).await?;
        // The database has been restored from a backup.
        if cached.is_some_and(|cached| cached.room.version > record.room.version) {
            live.forget();
        }
        *last_start = Some(start);
        Ok(record)
    }

    /// Reads what some requests need besides the room.
    async fn fetch_details(
        &self,
        live: &LiveRoom,
        room: &Room,
        command: &mut Command,
    ) -> Result<(), Status> {
        let Command::Act(request) = command else { return Ok(()) };
        if let Some(number) = request.game_number
            && (1..room.game_number()).contains(&number)
            && request.earlier_game.is_none()
        {
            request.earlier_game = Box::pin(self.store.earlier_games(room, number..number + 1))
                .await?
                .next()
                .map(Box::new);
        }
        if request.action == Action::ClaimWin
            && let Some(turn) = room.must_attend()
            && room.holds(request.actor, turn.other())
        {
            live.audience.start_counting(self.now());
            let claimable_time = room.leaver_claimable_time(attendance(live, room));
            if let Some(store) = self.store.shared()
                && claimable_time.is_some_and(|time| time < self.now())
                && let Some(&time) = Box::pin(store.sightings(&[room.id])).await?.get(&room.id)
            {
                live.audience.note_sighting(room, time);
            }
        }
        Ok(())
    }
}

/// It matters only where there are clocks.
fn attendance(live: &LiveRoom, room: &Room) -> Attendance {
    room.terms.clock.map(|_| live.audience.attendance(room)).unwrap_or_default()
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

#[cfg(test)]
mod tests;
