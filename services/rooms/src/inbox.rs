//! One stream on all of a player's rooms.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    mem,
    sync::Arc,
};

use noughts_proto::{PlayerId, RoomId};
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};
use tonic::Status;

use crate::{
    cache::Cache,
    observe,
    record::Record,
    room::Room,
    rooms::{Rooms, is_gone},
    store::{ListedRoom, MOST_OPEN_ROOMS, RoomQuery, Versions},
    watch::{HEARTBEAT, interrupted},
};

/// A reader this far behind is told to start again, which bounds what is held for it.
const MOST_STIRRED: usize = 2 * MOST_OPEN_ROOMS as usize;

/// The open inbox streams, by player.
#[derive(Default)]
pub(crate) struct Inboxes(Mutex<HashMap<PlayerId, Vec<Arc<Bell>>>>);

/// How one stream is woken.
#[derive(Default)]
struct Bell {
    state: Mutex<State>,
    ring: Notify,
}

#[derive(Default)]
struct State {
    /// The version last sent of each open room.
    sent: Versions,
    /// The rooms that may have changed since the stream last looked.
    stirred: HashSet<RoomId>,
    interrupted: bool,
}

pub(crate) struct Inbox {
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    player: PlayerId,
    bell: Arc<Bell>,
}

impl Inboxes {
    /// Tells the players' streams to look at a room.
    pub(crate) fn wake(&self, players: impl Iterator<Item = PlayerId>, id: RoomId) {
        let bells = self.0.lock();
        players.filter_map(|player| bells.get(&player)).flatten().for_each(|bell| bell.stir(id));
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
        self.0
            .lock()
            .values()
            .flatten()
            .for_each(|bell| rooms.extend(bell.state.lock().sent.keys()));
        rooms
    }

    /// Wakes a player's streams for each room that they have not shown as the database has it.
    pub(crate) fn compare(&self, player: PlayerId, open: &Versions, cache: &Cache) {
        let bells = self.0.lock().get(&player).cloned().unwrap_or_default();
        for bell in bells {
            let sent = bell.state.lock().sent.clone();
            for (&id, &version) in open {
                if sent.get(&id).is_none_or(|&sent| sent < version) {
                    cache.get(id).hear_of(version);
                    bell.stir(id);
                }
            }
            // Closed, unless it was made only after the database was asked.
            for &id in sent.keys().filter(|id| !open.contains_key(id)) {
                cache.get(id).forget();
                bell.stir(id);
            }
        }
    }

    /// Ends every stream.
    pub(crate) fn interrupt(&self) {
        for bell in self.0.lock().values().flatten() {
            bell.state.lock().interrupted = true;
            bell.ring.notify_one();
        }
    }
}

impl Bell {
    fn stir(&self, id: RoomId) {
        let mut state = self.state.lock();
        if state.stirred.len() < MOST_STIRRED {
            state.stirred.insert(id);
        } else {
            state.interrupted = true;
        }
        self.ring.notify_one();
    }

    fn take_stirred(&self) -> Result<HashSet<RoomId>, Status> {
        let mut state = self.state.lock();
        if state.interrupted { Err(interrupted()) } else { Ok(mem::take(&mut state.stirred)) }
    }
}

impl Inbox {
    /// Also gives the player's open rooms, newest first.
    pub(crate) async fn open(
        rooms: Arc<Rooms>,
        inboxes: Arc<Inboxes>,
        player: PlayerId,
    ) -> Result<(Self, Vec<Arc<Record>>), Status> {
        // Subscribing comes first, so that no commit falls between the read and the wait.
        let bell = Arc::new(Bell::default());
        inboxes.0.lock().entry(player).or_default().push(bell.clone());
        let inbox = Self { rooms, inboxes, player, bell };

        let query =
            RoomQuery { player, include_closed: false, before: None, limit: MOST_OPEN_ROOMS };
        let listed = inbox.rooms.store.rooms_of(&query).await?;
        let records = listed.iter().filter_map(ListedRoom::record).collect();
        let open = inbox.rooms.all_up_to_date(records, false).await;
        inbox.bell.state.lock().sent =
            open.iter().map(|record| (record.room.id, record.room.version)).collect();
        Ok((inbox, open))
    }

    /// Waits for rooms that are new, changed or just closed; gives none when a heartbeat is due.
    pub(crate) async fn next(&mut self) -> Result<Vec<Arc<Record>>, Status> {
        let heartbeat = Instant::now() + HEARTBEAT;
        let mut news = Vec::new();
        while news.is_empty() && timeout_at(heartbeat, self.bell.ring.notified()).await.is_ok() {
            for id in self.bell.take_stirred()? {
                match self.rooms.latest(&self.rooms.cache.get(id)).await {
                    Ok(record) if self.is_news(&record.room) => {
                        let _span = observe::push(&record, "inbox");
                        news.push(record);
                    }
                    Ok(_) => {}
                    Err(status) if is_gone(&status) => _ = self.bell.state.lock().sent.remove(&id),
                    Err(status) => return Err(status),
                }
            }
        }
        Ok(news)
    }

    fn is_news(&self, room: &Room) -> bool {
        let sent = &mut self.bell.state.lock().sent;
        let is_news = room.players().any(|seated| seated == self.player)
            && sent.get(&room.id).is_none_or(|&sent| sent < room.version);
        if room.is_closed() {
            sent.remove(&room.id);
        } else if is_news {
            sent.insert(room.id, room.version);
        }
        is_news
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        if let Entry::Occupied(mut bells) = self.inboxes.0.lock().entry(self.player) {
            bells.get_mut().retain(|bell| !Arc::ptr_eq(bell, &self.bell));
            if bells.get().is_empty() {
                bells.remove();
            }
        }
    }
}
