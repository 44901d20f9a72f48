//! Joins the pure rules to the cache and the database: every read and every command passes here.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use noughts_base::{Time, observe::describe_current_span};
use noughts_locales::message;
use noughts_proto::{PlayerId, RoomId, v1::ErrorReason};
use noughts_rules::Mark;
use noughts_service::storage::StorageError;
use tokio::time::sleep;
use tonic::Status;

use crate::{
    cache::{Cache, CachedRoom},
    committer::CommitQueue,
    metrics::attributes_of,
    record::Record,
    room::{
        Action, Attendance, Command, Context, Event, Origin, Refusal, Request, Room, Seat, Setup,
        Timeouts,
    },
    store::{MAX_OPEN_ROOMS, Outcome, Store},
    uptime::{KnownUptime, Uptime},
    write::{RequestId, Write},
};

/// A command is retried after a stale cache, a lost race, and each timeout that comes before it.
const MAX_ATTEMPTS: usize = 16;
const PENDING_MOVE_POLL_INTERVAL: Duration = Duration::from_millis(2);
const MAX_EVENTS: i64 = 1000;

pub(crate) struct Rooms {
    pub store: Store,
    pub cache: Cache,
    pub uptime: Arc<Uptime>,
    pub timeouts: Timeouts,
    commits: CommitQueue,
}

pub(crate) struct MissedEvents {
    pub events: Vec<Event>,
    pub truncated: bool,
}

impl Rooms {
    pub(crate) fn new(
        store: Store,
        uptime: Arc<Uptime>,
        commits: CommitQueue,
        timeouts: Timeouts,
    ) -> Self {
        Self { store, cache: Cache::default(), uptime, commits, timeouts }
    }

    pub(crate) fn now(&self) -> Time {
        self.uptime.clock.now()
    }

    /// Makes a room, or finds the one that this request has made.
    pub(crate) async fn create(
        &self,
        request: Option<RequestId>,
        setup: Setup,
    ) -> Result<Arc<Record>, Status> {
        if let Some(request) = &request
            && let Some(id) = self.store.room_made_by(request.owner, &request.id).await?
        {
            return self.read(id).await;
        }
        if setup.origin == Origin::Match {
            for player in setup.o.iter().chain([&setup.x]).filter_map(Seat::player) {
                self.check_room_count(player).await?;
            }
        }
        let id = RoomId::random();
        let write = self.first_write(id, setup, request).await?;
        let record = write.record.clone();
        match self.commits.commit(write, self.cache.get(id).write_permit().await).await? {
            Outcome::Stored => Ok(record),
            Outcome::AlreadyCreated(id) => self.read(id).await,
            Outcome::TooManyRooms => Err(too_many_rooms()),
            Outcome::Conflict => Err(too_busy()),
        }
    }

    /// Makes the room that matchmaking has chosen an id for, unless it has been made already.
    pub(crate) async fn create_with_id(
        &self,
        id: RoomId,
        setup: Setup,
    ) -> Result<Arc<Record>, Status> {
        let permit = self.cache.get(id).write_permit().await;
        if let Some(made) = self.store.room(id).await? {
            drop(permit);
            return Ok(self.for_display(self.up_to_date(Arc::new(made)).await));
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
        request: Option<RequestId>,
    ) -> Result<Write, Status> {
        self.uptime.catch_up(self.now()).await;
        let (uptime, now) = (self.uptime.known(), self.now());
        let change = Room::create(id, setup, &self.context(&uptime, now))?;
        let write = Write::create(change, request, now);
        describe_current_span(|| attributes_of(&write.record.room));
        Ok(write)
    }

    pub(crate) async fn check_room_count(&self, player: PlayerId) -> Result<(), Status> {
        let has_space = self.store.count_open_rooms_of(player).await? < MAX_OPEN_ROOMS.into();
        if has_space { Ok(()) } else { Err(too_many_rooms()) }
    }

    /// Applies a command, and returns the room once any change is on disk. The write permit is
    /// never held during a read, so refused commands cannot hold up a valid one.
    pub(crate) async fn execute(
        &self,
        id: RoomId,
        mut command: Command,
    ) -> Result<Arc<Record>, Status> {
        let (live, arrival) = (self.cache.get(id), self.now());
        let is_move = matches!(command, Command::Act(Request { action: Action::Move { .. }, .. }));
        let _pending = is_move.then(|| live.pending_move(arrival));
        self.uptime.catch_up(arrival).await;
        // A state that the database has confirmed since the command arrived, unlike the cache.
        let mut verified: Option<Arc<Record>> = None;
        for attempt in 0..MAX_ATTEMPTS {
            let known = match live.record().or_else(|| verified.clone()) {
                Some(record) => record,
                None => verified.insert(self.reload(&live).await?).clone(),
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
            let attendance = attendance(&live, &record.room);
            let context = Context { arrival, attendance, ..self.context(&uptime, now) };
            let by_time = record.room.pass_time(&command, &context).transpose();
            let deadline_came_first = by_time.is_some();
            let decision = by_time.or_else(|| record.room.decide(&command, &context).transpose());
            let change = match decision {
                Some(Ok(_)) if deadline_came_first && live.has_pending_move_before(arrival) => {
                    drop(permit);
                    while live.has_pending_move_before(arrival) {
                        sleep(PENDING_MOVE_POLL_INTERVAL).await;
                    }
                    continue;
                }
                Some(Ok(change)) => change,
                Some(Err(refusal @ Refusal::UptimeUnconfirmed(time))) => {
                    drop(permit);
                    if !Box::pin(self.uptime.confirm(time)).await {
                        return Err(refusal.into());
                    }
                    continue;
                }
                // A commit would detect a stale cache. A refusal or a no-op needs a read to do so.
                _ if verified.is_none() => {
                    drop(permit);
                    verified = Some(self.reload(&live).await?);
                    continue;
                }
                Some(Err(refusal)) => return Err(refusal.into()),
                None => return Ok(record),
            };
            let write = Write::update(&record, change, now);
            let changed = write.record.clone();
            verified = match self.commits.commit(write, permit).await? {
                Outcome::Stored if !deadline_came_first => return Ok(changed),
                Outcome::Stored => Some(changed),
                Outcome::TooManyRooms if verified.is_some() => return Err(too_many_rooms()),
                Outcome::TooManyRooms => Some(self.reload(&live).await?),
                Outcome::Conflict | Outcome::AlreadyCreated(_) => None,
            };
        }
        Err(too_busy())
    }

    /// Applies a command that closes a room. A damaged room is deleted instead, which gives `None`.
    pub(crate) async fn execute_or_delete(
        &self,
        id: RoomId,
        command: Command,
    ) -> Result<Option<Arc<Record>>, Status> {
        match self.execute(id, command).await {
            Err(status) if ErrorReason::of(&status) == Some(ErrorReason::RoomDamaged) => {
                self.store.delete_damaged_room(id).await?;
                tracing::warn!("the damaged room {id} has been deleted");
                Ok(None)
            }
            record => record.map(Some),
        }
    }

    /// Sets the stored due time to the room's real one.
    pub(crate) async fn reschedule(&self, live: &Arc<CachedRoom>) -> Result<(), Status> {
        let permit = live.write_permit().await;
        let write = Write::reschedule(self.latest(live).await?, self.now(), self.timeouts);
        self.commits.commit(write, permit).await.map(drop)
    }

    /// Stores that a side has watched its timed game, so that this outlasts the cache and the
    /// replica.
    pub(crate) async fn note_watcher(
        &self,
        live: &Arc<CachedRoom>,
        mark: Mark,
    ) -> Result<(), Status> {
        let permit = live.write_permit().await;
        let Some(before) = live.record() else { return Ok(()) };
        let Some(room) = before.room.watched_by(mark) else { return Ok(()) };
        let record = before.with_room(room);
        // Cached before the commit, so that the player's other streams do not each write it too.
        live.amend(&record);
        let write = Write::reschedule(record, self.now(), self.timeouts);
        self.commits.commit(write, permit).await.map(drop)
    }

    /// The current room, for display.
    pub(crate) async fn read(&self, id: RoomId) -> Result<Arc<Record>, Status> {
        Ok(self.for_display(self.read_stored(id).await?))
    }

    /// The stored room, after applying any deadline or outage that is pending.
    pub(crate) async fn read_stored(&self, id: RoomId) -> Result<Arc<Record>, Status> {
        let record = self.store.room(id).await?.ok_or_else(RoomId::not_found)?;
        Ok(self.up_to_date(Arc::new(record)).await)
    }

    /// Brings listed rooms up to date. That may close some, so closed ones are filtered again.
    pub(crate) async fn all_up_to_date(
        &self,
        listed: Vec<Record>,
        include_closed: bool,
    ) -> Vec<Arc<Record>> {
        let updating = listed.into_iter().map(|record| self.up_to_date(Arc::new(record)));
        let mut records = join_all(updating).await;
        records.retain(|record| include_closed || !record.room.is_closed());
        records.into_iter().map(|record| self.for_display(record)).collect()
    }

    /// Whether a deadline or an outage has yet to be applied to the room, or may have.
    pub(crate) fn has_unapplied_deadline(&self, room: &Room) -> bool {
        let uptime = self.uptime.known();
        let context = self.context(&uptime, self.now());
        !matches!(room.pass_time(&Command::PassTime, &context), Ok(None))
    }

    /// Applies pending deadlines and outages. If that write fails, the room is returned as stored.
    pub(crate) async fn up_to_date(&self, record: Arc<Record>) -> Arc<Record> {
        if !record.room.is_closed() {
            self.uptime.catch_up(self.now()).await;
        }
        if !self.has_unapplied_deadline(&record.room) {
            return record;
        }
        Box::pin(self.execute(record.room.id, Command::PassTime)).await.unwrap_or(record)
    }

    /// Postpones deadlines for outages that the stored room lacks, as while the disk is full. The
    /// result is only for display and must not be cached.
    pub(crate) fn for_display(&self, record: Arc<Record>) -> Arc<Record> {
        let (mut uptime, now) = (self.uptime.known(), self.now());
        if let Some(open) = self.uptime.open_outage(now) {
            uptime.outages = uptime.outages.iter().copied().chain([open]).collect();
        }
        let adjusted = record.room.adjusted_for_outages(&self.context(&uptime, now));
        adjusted.map(|room| record.with_room(room)).unwrap_or(record)
    }

    /// The context of a command that arrives at `now`, with nobody watching.
    fn context<'a>(&self, uptime: &'a KnownUptime, now: Time) -> Context<'a> {
        let (outages, alive_time) = (&*uptime.outages, uptime.alive_time);
        let attendance = Attendance::default();
        Context { now, arrival: now, timeouts: self.timeouts, outages, alive_time, attendance }
    }

    /// The cached room, which is read from the database only on a miss.
    pub(crate) async fn latest(&self, live: &CachedRoom) -> Result<Arc<Record>, Status> {
        if let Some(record) = live.record() {
            return Ok(record);
        }
        let _reading = live.read_lock.lock().await;
        match live.record() {
            Some(record) => Ok(record),
            None => self.load_into(live).await,
        }
    }

    /// The events after a version, truncated to the latest [`MAX_EVENTS`].
    pub(crate) async fn missed(
        &self,
        record: &Record,
        version: i64,
    ) -> Result<MissedEvents, Status> {
        let after = version.max(record.room.version - MAX_EVENTS);
        let last_paged = record.room.version - record.recent_events.len() as i64;
        let mut events = if after < last_paged {
            match Box::pin(self.store.paged_events(record.room.id, after, last_paged)).await {
                // The game can go on without its older events.
                Err(StorageError::DamagedRoom(_)) => {
                    let events = record.recent_events.clone();
                    return Ok(MissedEvents { events, truncated: true });
                }
                events => events?,
            }
        } else {
            Vec::new()
        };
        events.extend(record.recent_events.iter().filter(|event| event.version > after).cloned());
        Ok(MissedEvents { events, truncated: after > version })
    }

    async fn load_into(&self, live: &CachedRoom) -> Result<Arc<Record>, Status> {
        // Boxed, since every open stream would otherwise hold space for the query's future.
        let record = Box::pin(self.store.room(live.id)).await?;
        let record = Arc::new(record.ok_or_else(RoomId::not_found)?);
        live.store(&record);
        Ok(record)
    }

    /// The room from a read that began after this call. Concurrent callers share one read.
    async fn reload(&self, live: &CachedRoom) -> Result<Arc<Record>, Status> {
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
            live.invalidate();
        }
        *last_start = Some(start);
        Ok(record)
    }

    /// Reads what some requests need besides the room.
    async fn fetch_details(
        &self,
        live: &CachedRoom,
        room: &Room,
        command: &mut Command,
    ) -> Result<(), Status> {
        let Command::Act(request) = command else { return Ok(()) };
        if let Some(number) = request.game_number
            && (1..room.game_number()).contains(&number)
            && request.earlier_game.is_none()
        {
            let mut games = self.store.earlier_games(room, number..number + 1).await?;
            request.earlier_game = games.next().map(Box::new);
        }
        if request.action == Action::ClaimWin
            && let Some(turn) = room.must_attend()
            && room.holds(request.actor, turn.other())
        {
            live.audience.start_tracking(self.now());
            let claimable_time = room.leaver_claimable_time(attendance(live, room));
            if self.store.is_shared()
                && claimable_time.is_some_and(|time| time < self.now())
                && let Some(&time) = self.store.seen_times(&[room.id]).await?.get(&room.id)
            {
                live.audience.note_seen_elsewhere(room, time);
            }
        }
        Ok(())
    }
}

/// Attendance matters only in games with clocks.
fn attendance(live: &CachedRoom, room: &Room) -> Attendance {
    room.terms.clock.map(|_| live.audience.attendance(room)).unwrap_or_default()
}

/// Whether a room is missing, deleted or damaged, so that a loop over many rooms should skip it.
pub(crate) fn is_gone(status: &Status) -> bool {
    matches!(ErrorReason::of(status), Some(ErrorReason::RoomNotFound | ErrorReason::RoomDamaged))
}

fn too_many_rooms() -> Status {
    ErrorReason::TooManyRooms.status(message!("error-too-many-rooms", max = MAX_OPEN_ROOMS))
}

fn too_busy() -> Status {
    ErrorReason::ServiceUnavailable.status(message!("error-room-busy"))
}
