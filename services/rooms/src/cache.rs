//! The rooms in use. Memory follows these, not the rooms stored.

use std::{collections::HashMap, mem, sync::Arc, time::Instant};

use noughts_proto::RoomId;
use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, watch};

use crate::{audience::Audience, record::Record, room::Time};

/// Rooms that nobody holds are dropped early once there are this many more than were last in use.
const MOST_UNHELD: usize = 20_000;

/// Gives everyone who uses a room at one time the same [`LiveRoom`].
#[derive(Default)]
pub(crate) struct Cache(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    rooms: HashMap<RoomId, Entry>,
    kept_by_last_sweep: usize,
}

struct Entry {
    room: Arc<LiveRoom>,
    asked_for_since_sweep: bool,
}

pub(crate) struct LiveRoom {
    pub id: RoomId,
    pub audience: Audience,
    known: watch::Sender<Known>,
    write_lock: Arc<tokio::sync::Mutex<()>>,
    /// Held while the room is read, so that those who ask together share one read. It has when the last
    /// read began.
    pub read_lock: tokio::sync::Mutex<Option<Instant>>,
    /// When each move that is still being decided arrived.
    pending_moves: Mutex<Vec<Time>>,
}

/// Keeps a later command from ending the game on time, until it is dropped.
pub(crate) struct PendingMove<'a> {
    room: &'a LiveRoom,
    arrival: Time,
}

/// What this replica knows of a room.
#[derive(Default)]
pub(crate) struct Known {
    /// The latest committed version that it has heard of. Only a reset takes it back, so no
    /// watcher goes back when a slow read returns.
    version: i64,
    /// The room at that version. None if it has to be read.
    record: Option<Arc<Record>>,
    /// How often its streams have been told to end.
    interruptions: u32,
}

/// The right to write one room. It travels with the write, so it outlasts a caller who hangs up.
pub(crate) struct WritePermit {
    pub room: Arc<LiveRoom>,
    _lock: OwnedMutexGuard<()>,
}

impl Cache {
    pub(crate) fn get(&self, id: RoomId) -> Arc<LiveRoom> {
        let mut entries = self.0.lock();
        if entries.rooms.len() >= entries.kept_by_last_sweep + MOST_UNHELD {
            entries.sweep(|_| false);
        }
        let entry = entries.rooms.entry(id).or_insert_with(|| Entry::new(id));
        entry.asked_for_since_sweep = true;
        entry.room.clone()
    }

    /// Tells a room, if it is here, that a version of it has been committed somewhere.
    pub(crate) fn hear_of(&self, id: RoomId, version: i64) {
        if let Some(entry) = self.0.lock().rooms.get(&id) {
            entry.room.hear_of(version);
        }
    }

    /// The rooms that have a stream open.
    pub(crate) fn watched(&self) -> Vec<Arc<LiveRoom>> {
        let entries = self.0.lock();
        let rooms = entries.rooms.values().map(|entry| &entry.room);
        rooms.filter(|room| room.streams() > 0).cloned().collect()
    }

    /// Forgets every room and its version, and ends its streams.
    pub(crate) fn reset(&self) {
        for Entry { room, .. } in self.0.lock().rooms.values() {
            room.known.send_modify(|known| {
                let interruptions = known.interruptions.wrapping_add(1);
                *known = Known { interruptions, ..Known::default() };
            });
        }
    }

    /// Drops the rooms that nobody holds, or has asked for since the last call. A live match stays, since
    /// only its entry knows when a player left.
    pub(crate) fn drop_idle(&self) {
        self.0.lock().sweep(|Entry { room, asked_for_since_sweep }| {
            mem::take(asked_for_since_sweep)
                || room.record().is_some_and(|record| room.audience.is_counting(&record.room))
        });
    }
}

impl Entries {
    fn sweep(&mut self, spare: impl Fn(&mut Entry) -> bool) {
        self.rooms.retain(|_, entry| spare(entry) || Arc::strong_count(&entry.room) > 1);
        self.kept_by_last_sweep = self.rooms.len();
    }
}

impl Entry {
    fn new(id: RoomId) -> Self {
        let room = LiveRoom {
            id,
            audience: Audience::default(),
            known: watch::Sender::default(),
            write_lock: Arc::default(),
            read_lock: tokio::sync::Mutex::default(),
            pending_moves: Mutex::default(),
        };
        Self { room: Arc::new(room), asked_for_since_sweep: true }
    }
}

impl LiveRoom {
    pub(crate) async fn write_permit(self: &Arc<Self>) -> WritePermit {
        WritePermit { _lock: self.write_lock.clone().lock_owned().await, room: self.clone() }
    }

    pub(crate) fn pending_move(&self, arrival: Time) -> PendingMove<'_> {
        self.pending_moves.lock().push(arrival);
        PendingMove { room: self, arrival }
    }

    pub(crate) fn has_a_move_from_before(&self, time: Time) -> bool {
        self.pending_moves.lock().iter().any(|&arrival| arrival < time)
    }

    pub(crate) fn record(&self) -> Option<Arc<Record>> {
        self.known.borrow().record.clone()
    }

    pub(crate) fn version(&self) -> i64 {
        self.known.borrow().version
    }

    pub(crate) fn streams(&self) -> usize {
        self.known.receiver_count()
    }

    pub(crate) fn spectators(&self) -> usize {
        self.record().map_or(0, |record| self.audience.spectators(&record.room))
    }

    pub(crate) fn interruptions(&self) -> u32 {
        self.known.borrow().interruptions
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<Known> {
        self.known.subscribe()
    }

    /// Takes a committed state and wakes the watchers, unless it is no news.
    pub(crate) fn learn(&self, record: &Arc<Record>) {
        self.known.send_if_modified(|known| {
            let version = record.room.version;
            let is_news =
                known.version < version || (known.version == version && known.record.is_none());
            if is_news {
                (known.version, known.record) = (version, Some(record.clone()));
            }
            is_news
        });
    }

    /// Replaces the room with one of the same version that shows the same. Nobody is woken.
    pub(crate) fn amend(&self, record: &Arc<Record>) {
        self.known.send_if_modified(|known| {
            if known.version == record.room.version {
                known.record = Some(record.clone());
            }
            false
        });
    }

    /// If that version is news, watchers wake and read it.
    pub(crate) fn hear_of(&self, version: i64) {
        self.known.send_if_modified(|known| {
            let is_news = known.version < version;
            if is_news {
                (known.version, known.record) = (version, None);
            }
            is_news
        });
    }

    /// For when the database may be ahead. Watchers wake and read it.
    pub(crate) fn forget(&self) {
        self.known.send_modify(|known| known.record = None);
    }

    /// Ends the room's streams.
    pub(crate) fn interrupt(&self) {
        self.known.send_modify(|known| known.interruptions = known.interruptions.wrapping_add(1));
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
        Mode, Room,
        tests::{START, at, setup},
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
        let live = Cache::default().get(RoomId::random());
        live.learn(&version(5));
        live.forget();
        live.learn(&version(4));
        assert_eq!(live.record(), None);
        live.hear_of(6);
        live.learn(&version(5));
        assert_eq!(live.record(), None);
        live.learn(&version(6));
        live.hear_of(6);
        assert_eq!(live.record().unwrap().room.version, 6);
    }

    #[test]
    fn a_flood_of_ids_does_not_grow_it_without_end() {
        let cache = Cache::default();
        let held = cache.get(RoomId::random());
        for _ in 0..3 * MOST_UNHELD {
            cache.get(RoomId::random());
            assert!(cache.0.lock().rooms.len() <= MOST_UNHELD + 1);
        }
        assert!(Arc::ptr_eq(&held, &cache.get(held.id)));
    }
}
