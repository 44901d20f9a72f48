//! The rooms in use. Memory follows these, not the rooms stored.

use std::{collections::HashMap, mem, sync::Arc};

use noughts_proto::RoomId;
use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, watch};

use crate::{audience::Audience, record::Record};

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
    /// The newest committed state known here. None if it has to be read.
    record: watch::Sender<Option<Arc<Record>>>,
    write_lock: Arc<tokio::sync::Mutex<()>>,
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

    /// Drops the rooms that nobody holds, or has asked for since the last call.
    pub(crate) fn drop_idle(&self) {
        self.0.lock().sweep(|entry| mem::take(&mut entry.asked_for_since_sweep));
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
            record: watch::Sender::new(None),
            write_lock: Arc::default(),
        };
        Self { room: Arc::new(room), asked_for_since_sweep: true }
    }
}

impl LiveRoom {
    pub(crate) async fn write_permit(self: &Arc<Self>) -> WritePermit {
        WritePermit { _lock: self.write_lock.clone().lock_owned().await, room: self.clone() }
    }

    pub(crate) fn record(&self) -> Option<Arc<Record>> {
        self.record.borrow().clone()
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<Option<Arc<Record>>> {
        self.record.subscribe()
    }

    /// Takes a committed state and wakes the watchers, unless it is no news.
    pub(crate) fn learn(&self, record: &Arc<Record>) {
        self.record.send_if_modified(|known| {
            let is_news =
                known.as_ref().is_none_or(|known| known.room.version < record.room.version);
            if is_news {
                *known = Some(record.clone());
            }
            is_news
        });
    }

    /// For when the database may be ahead. Watchers wake and read it.
    pub(crate) fn forget(&self) {
        self.record.send_replace(None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
