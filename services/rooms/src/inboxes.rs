//! The open inbox streams, and how a commit wakes them.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    mem,
    sync::Arc,
};

use noughts_proto::{PlayerId, RoomId};
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::{
    cache::Cache,
    store::{MAX_OPEN_ROOMS, Versions},
};

/// A stream with this many dirty rooms is ended, which bounds the memory held for it.
const MAX_DIRTY_ROOMS: usize = 2 * MAX_OPEN_ROOMS as usize;

/// The open inbox streams, by player.
#[derive(Default)]
pub(crate) struct Inboxes(Mutex<HashMap<PlayerId, Vec<Arc<InboxSignal>>>>);

/// Wakes one inbox stream, and tells it which rooms to read.
#[derive(Default)]
pub(crate) struct InboxSignal {
    pub state: Mutex<State>,
    pub notify: Notify,
}

#[derive(Default)]
pub(crate) struct State {
    /// The version last sent of each open room.
    pub sent: Versions,
    /// The rooms that may have changed since the stream last looked.
    dirty: HashSet<RoomId>,
    interrupted: bool,
}

impl Inboxes {
    pub(crate) fn subscribe(&self, player: PlayerId) -> Arc<InboxSignal> {
        let signal = Arc::new(InboxSignal::default());
        self.0.lock().entry(player).or_default().push(signal.clone());
        signal
    }

    pub(crate) fn unsubscribe(&self, player: PlayerId, signal: &Arc<InboxSignal>) {
        if let Entry::Occupied(mut signals) = self.0.lock().entry(player) {
            signals.get_mut().retain(|other| !Arc::ptr_eq(other, signal));
            if signals.get().is_empty() {
                signals.remove();
            }
        }
    }

    /// Tells the players' streams to look at a room.
    pub(crate) fn wake(&self, players: impl Iterator<Item = PlayerId>, id: RoomId) {
        let signals = self.0.lock();
        for signal in players.filter_map(|player| signals.get(&player)).flatten() {
            signal.mark_dirty(id);
        }
    }

    pub(crate) fn streams(&self) -> usize {
        self.0.lock().values().map(Vec::len).sum()
    }

    /// Everyone who has a stream open.
    pub(crate) fn players(&self) -> Vec<PlayerId> {
        self.0.lock().keys().copied().collect()
    }

    /// The open rooms that any stream has shown.
    pub(crate) fn rooms(&self) -> HashSet<RoomId> {
        let mut rooms = HashSet::new();
        for signal in self.0.lock().values().flatten() {
            rooms.extend(signal.state.lock().sent.keys());
        }
        rooms
    }

    /// Wakes a player's streams for each room whose stored version they have not sent.
    pub(crate) fn compare(&self, player: PlayerId, open: &Versions, cache: &Cache) {
        let signals = self.0.lock().get(&player).cloned().unwrap_or_default();
        for signal in signals {
            let sent = signal.state.lock().sent.clone();
            for (&id, &version) in open {
                if sent.get(&id).is_none_or(|&sent| sent < version) {
                    cache.get(id).note_version(version);
                    signal.mark_dirty(id);
                }
            }
            // A sent room that is not in `open` has closed, unless it was created after the query.
            for &id in sent.keys().filter(|id| !open.contains_key(id)) {
                cache.get(id).invalidate();
                signal.mark_dirty(id);
            }
        }
    }

    /// Ends every stream.
    pub(crate) fn interrupt(&self) {
        for signal in self.0.lock().values().flatten() {
            signal.state.lock().interrupted = true;
            signal.notify.notify_one();
        }
    }
}

impl InboxSignal {
    fn mark_dirty(&self, id: RoomId) {
        let mut state = self.state.lock();
        if state.dirty.len() < MAX_DIRTY_ROOMS {
            state.dirty.insert(id);
        } else {
            state.interrupted = true;
        }
        self.notify.notify_one();
    }

    /// `None` once the stream has been told to end.
    pub(crate) fn take_dirty(&self) -> Option<HashSet<RoomId>> {
        let mut state = self.state.lock();
        (!state.interrupted).then(|| mem::take(&mut state.dirty))
    }
}
