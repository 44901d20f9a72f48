//! Joins the pure rules to the cache and the database: every read and every command passes here.

mod create;
mod execute;
mod read;

use std::{sync::Arc, time::Instant};

use noughts_base::Time;
use noughts_locales::message;
use noughts_proto::{RoomId, v1::ErrorReason};
use tonic::Status;

pub(crate) use self::read::MissedEvents;
use crate::{
    cache::{Cache, CachedRoom},
    committer::CommitQueue,
    record::Record,
    room::{Attendance, Context, Timeouts},
    store::{MAX_OPEN_ROOMS, Store},
    uptime::{KnownUptime, Uptime},
};

pub(crate) struct Rooms {
    pub store: Store,
    pub cache: Cache,
    pub uptime: Arc<Uptime>,
    pub timeouts: Timeouts,
    commits: CommitQueue,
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

    /// The context of a command that arrives at `now`, with nobody watching.
    fn context<'a>(&self, uptime: &'a KnownUptime, now: Time) -> Context<'a> {
        let (outages, alive_time) = (&*uptime.outages, uptime.alive_time);
        let attendance = Attendance::default();
        Context { now, arrival: now, timeouts: self.timeouts, outages, alive_time, attendance }
    }

    /// The cached room, which is read from the database only on a miss.
    pub(crate) async fn latest(&self, cached: &CachedRoom) -> Result<Arc<Record>, Status> {
        if let Some(record) = cached.record() {
            return Ok(record);
        }
        let _reading = cached.read_lock.lock().await;
        match cached.record() {
            Some(record) => Ok(record),
            None => self.load_into(cached).await,
        }
    }

    async fn load_into(&self, cached: &CachedRoom) -> Result<Arc<Record>, Status> {
        // Boxed, since every open stream would otherwise hold space for the query's future.
        let record = Box::pin(self.store.room(cached.id)).await?;
        let record = Arc::new(record.ok_or_else(RoomId::not_found)?);
        cached.store(&record);
        Ok(record)
    }

    /// The room from a read that began after this call. Concurrent callers share one read.
    async fn reload(&self, cached: &CachedRoom) -> Result<Arc<Record>, Status> {
        let asked = Instant::now();
        let mut last_start = cached.read_lock.lock().await;
        let before = cached.record();
        if let Some(record) = before.clone().filter(|_| *last_start > Some(asked)) {
            return Ok(record);
        }
        let start = Instant::now();
        let record = self.load_into(cached).await?;
        // The database has been restored from a backup.
        if before.is_some_and(|before| before.room.version > record.room.version) {
            cached.invalidate();
        }
        *last_start = Some(start);
        Ok(record)
    }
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
