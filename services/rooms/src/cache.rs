//! The cache of rooms in use, so that memory grows with those and not with the rooms stored.

use std::{
    collections::HashMap,
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use noughts_base::{
    Time,
    observe::{TraceParent, Wait},
};
use noughts_proto::RoomId;
use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, watch};

use crate::{audience::Audience, record::Record};

/// Unreferenced rooms are evicted early once the cache has grown by this many since the last sweep.
const MAX_IDLE_ROOMS: usize = 20_000;
const EVICTION_INTERVAL: Duration = Duration::from_secs(30);

/// Gives everyone who uses a room at one time the same [`CachedRoom`].
#[derive(Default)]
pub(crate) struct Cache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    rooms: HashMap<RoomId, Entry>,
    kept_by_last_sweep: usize,
}

struct Entry {
    room: Arc<CachedRoom>,
    used_since_sweep: bool,
}

pub(crate) struct CachedRoom {
    pub id: RoomId,
    pub audience: Audience,
    cached: watch::Sender<Cached>,
    write_lock: Arc<tokio::sync::Mutex<()>>,
    /// Held during a read, so that concurrent readers share it. Holds when the last read began.
    pub read_lock: tokio::sync::Mutex<Option<Instant>>,
    /// When each move that is still being decided arrived.
    pending_moves: Mutex<Vec<Time>>,
}

/// While this guard lives, no later command can end the game on time.
pub(crate) struct PendingMove<'a> {
    room: &'a CachedRoom,
    arrival: Time,
}

/// What this replica knows of a room.
#[derive(Default)]
pub(crate) struct Cached {
    /// The latest committed version seen. Only a reset lowers it, so a slow read cannot take a
    /// watcher back.
    version: i64,
    /// The room at `version`, or `None` if it has to be read.
    record: Option<Arc<Record>>,
    /// How many times the room's streams have been told to end.
    interruptions: u32,
}

/// The lock on writing one room. It is queued with the write, so it outlasts a caller who hangs up.
pub(crate) struct WritePermit {
    pub room: Arc<CachedRoom>,
    _lock: OwnedMutexGuard<()>,
}

impl Cache {
    pub(crate) fn get(&self, id: RoomId) -> Arc<CachedRoom> {
        let mut entries = self.0.lock();
        if entries.rooms.len() >= entries.kept_by_last_sweep + MAX_IDLE_ROOMS {
            entries.sweep(|_| false);
        }
        let entry = entries.rooms.entry(id).or_insert_with(|| Entry::new(id));
        entry.used_since_sweep = true;
        entry.room.clone()
    }

    /// Tells a cached room that some replica has committed `version` of it.
    pub(crate) fn note_version(&self, id: RoomId, version: i64) {
        if let Some(entry) = self.0.lock().rooms.get(&id) {
            entry.room.note_version(version);
        }
    }

    /// The rooms that have a stream open.
    pub(crate) fn watched(&self) -> Vec<Arc<CachedRoom>> {
        let entries = self.0.lock();
        let rooms = entries.rooms.values().map(|entry| &entry.room);
        rooms.filter(|room| room.streams() > 0).cloned().collect()
    }

    /// Invalidates every room, with its version, and ends its streams.
    pub(crate) fn reset(&self) {
        for Entry { room, .. } in self.0.lock().rooms.values() {
            room.cached.send_modify(|cached| {
                let interruptions = cached.interruptions.wrapping_add(1);
                *cached = Cached { interruptions, ..Cached::default() };
            });
        }
    }

    pub(crate) async fn evict_forever(&self) {
        loop {
            tokio::time::sleep(EVICTION_INTERVAL).await;
            self.drop_idle();
        }
    }

    /// Evicts rooms that are unreferenced and unused since the last call. A live match stays, since
    /// only its entry knows when a player left.
    fn drop_idle(&self) {
        self.0.lock().sweep(|Entry { room, used_since_sweep }| {
            let must_stay = |record: Arc<Record>| room.audience.is_tracking_absence(&record.room);
            mem::take(used_since_sweep) || room.record().is_some_and(must_stay)
        });
    }
}

impl Entries {
    fn sweep(&mut self, keep: impl Fn(&mut Entry) -> bool) {
        self.rooms.retain(|_, entry| keep(entry) || Arc::strong_count(&entry.room) > 1);
        self.kept_by_last_sweep = self.rooms.len();
    }
}

impl Entry {
    fn new(id: RoomId) -> Self {
        let room = CachedRoom {
            id,
            audience: Audience::default(),
            cached: watch::Sender::default(),
            write_lock: Arc::default(),
            read_lock: tokio::sync::Mutex::default(),
            pending_moves: Mutex::default(),
        };
        Self { room: Arc::new(room), used_since_sweep: true }
    }
}

impl CachedRoom {
    pub(crate) async fn write_permit(self: &Arc<Self>) -> WritePermit {
        let _wait = Wait::begin("wait for the room", TraceParent::current());
        WritePermit { _lock: self.write_lock.clone().lock_owned().await, room: self.clone() }
    }

    pub(crate) fn pending_move(&self, arrival: Time) -> PendingMove<'_> {
        self.pending_moves.lock().push(arrival);
        PendingMove { room: self, arrival }
    }

    pub(crate) fn has_pending_move_before(&self, time: Time) -> bool {
        self.pending_moves.lock().iter().any(|&arrival| arrival < time)
    }

    pub(crate) fn record(&self) -> Option<Arc<Record>> {
        self.cached.borrow().record.clone()
    }

    pub(crate) fn version(&self) -> i64 {
        self.cached.borrow().version
    }

    pub(crate) fn streams(&self) -> usize {
        self.cached.receiver_count()
    }

    pub(crate) fn spectators(&self) -> usize {
        self.record().map_or(0, |record| self.audience.spectators(&record.room))
    }

    pub(crate) fn interruptions(&self) -> u32 {
        self.cached.borrow().interruptions
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<Cached> {
        self.cached.subscribe()
    }

    /// Caches a committed state and wakes the watchers, unless the cache has it or a later one.
    pub(crate) fn store(&self, record: &Arc<Record>) {
        self.cached.send_if_modified(|cached| {
            let version = record.room.version;
            let is_newer =
                cached.version < version || (cached.version == version && cached.record.is_none());
            if is_newer {
                (cached.version, cached.record) = (version, Some(record.clone()));
            }
            is_newer
        });
    }

    /// Swaps in a record of the same version that looks the same to clients, and wakes nobody.
    pub(crate) fn amend(&self, record: &Arc<Record>) {
        self.cached.send_if_modified(|cached| {
            if cached.version == record.room.version {
                cached.record = Some(record.clone());
            }
            false
        });
    }

    /// If `version` is newer than the cached one, watchers wake and read it.
    pub(crate) fn note_version(&self, version: i64) {
        self.cached.send_if_modified(|cached| {
            let is_newer = cached.version < version;
            if is_newer {
                (cached.version, cached.record) = (version, None);
            }
            is_newer
        });
    }

    /// Drops the cached room, since the database may be ahead. Watchers wake and read it.
    pub(crate) fn invalidate(&self) {
        self.cached.send_modify(|cached| cached.record = None);
    }

    /// Ends the room's streams.
    pub(crate) fn interrupt(&self) {
        self.cached
            .send_modify(|cached| cached.interruptions = cached.interruptions.wrapping_add(1));
    }
}

impl Drop for PendingMove<'_> {
    fn drop(&mut self) {
        let mut pending = self.room.pending_moves.lock();
        if let Some(index) = pending.iter().position(|&arrival| arrival == self.arrival) {
            pending.swap_remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::room::{
        Room,
        tests::{Mode, START, at, setup},
    };

    #[test]
    fn idle_rooms_are_dropped_and_held_ones_stay() {
        let cache = Cache::default();
        let held = cache.get(RoomId::random());
        let idle = Arc::downgrade(&cache.get(RoomId::random()));
        cache.drop_idle();
        assert!(idle.upgrade().is_some());
        cache.drop_idle();
        assert!(idle.upgrade().is_none());
        assert!(Arc::ptr_eq(&held, &cache.get(held.id)));
    }

    #[test]
    fn a_slow_read_does_not_take_a_room_back() {
        let version = |version| {
            let created = Room::create(RoomId::random(), setup(Mode::Invite), &at(START));
            let room = Room { version, ..created.unwrap().room };
            Arc::new(Record::new(room, Vec::new(), None))
        };
        let cached = Cache::default().get(RoomId::random());
        cached.store(&version(5));
        cached.invalidate();
        cached.store(&version(4));
        assert_eq!(cached.record(), None);
        cached.note_version(6);
        cached.store(&version(5));
        assert_eq!(cached.record(), None);
        cached.store(&version(6));
        cached.note_version(6);
        assert_eq!(cached.record().unwrap().room.version, 6);
    }

    #[test]
    fn a_flood_of_ids_does_not_grow_the_cache_without_end() {
        let cache = Cache::default();
        let held = cache.get(RoomId::random());
        for _ in 0..3 * MAX_IDLE_ROOMS {
            cache.get(RoomId::random());
            assert!(cache.0.lock().rooms.len() <= MAX_IDLE_ROOMS + 1);
        }
        assert!(Arc::ptr_eq(&held, &cache.get(held.id)));
    }
}
