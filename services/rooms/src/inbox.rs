//! One stream on all of a player's rooms.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    mem,
    sync::Arc,
};

use noughts_proto::{PlayerId, RoomId, v1::ErrorReason};
use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};
use tonic::Status;

use crate::{
    record::Record,
    room::Room,
    rooms::Rooms,
    store::{MOST_OPEN_ROOMS, RoomQuery},
    watch::HEARTBEAT,
};

/// A reader this far behind is told to start again, which bounds what is held for it.
const MOST_STIRRED: usize = 2 * MOST_OPEN_ROOMS as usize;

/// The open inbox streams, by player.
#[derive(Default)]
pub(crate) struct Inboxes(Mutex<HashMap<PlayerId, Vec<Arc<Bell>>>>);

/// The rooms that may have changed since one stream last looked.
#[derive(Default)]
struct Bell {
    stirred: Mutex<HashSet<RoomId>>,
    ring: Notify,
}

pub(crate) struct Inbox {
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    player: PlayerId,
    bell: Arc<Bell>,
    /// The version last sent of each open room.
    sent: HashMap<RoomId, i64>,
}

impl Inboxes {
    /// Tells the streams of a room's players to look at it.
    pub(crate) fn wake(&self, room: &Room) {
        let bells = self.0.lock();
        for bell in room.players().filter_map(|player| bells.get(&player)).flatten() {
            let mut stirred = bell.stirred.lock();
            if stirred.len() <= MOST_STIRRED {
                stirred.insert(room.id);
            }
            bell.ring.notify_one();
        }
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
        let mut inbox = Self { rooms, inboxes, player, bell, sent: HashMap::new() };

        let query =
            RoomQuery { player, include_closed: false, before: None, limit: MOST_OPEN_ROOMS };
        let records = inbox.rooms.store.rooms_of(&query).await?;
        let open = inbox.rooms.all_up_to_date(records, false).await;
        inbox.sent = open.iter().map(|record| (record.room.id, record.room.version)).collect();
        Ok((inbox, open))
    }

    /// Waits for rooms that are new, changed or just closed; gives none when a heartbeat is due.
    pub(crate) async fn next(&mut self) -> Result<Vec<Arc<Record>>, Status> {
        let heartbeat = Instant::now() + HEARTBEAT;
        let mut news = Vec::new();
        while news.is_empty() && timeout_at(heartbeat, self.bell.ring.notified()).await.is_ok() {
            let stirred = mem::take(&mut *self.bell.stirred.lock());
            if stirred.len() > MOST_STIRRED {
                return Err(ErrorReason::ServiceUnavailable
                    .status("This stream has fallen too far behind. Open it again."));
            }
            for id in stirred {
                match self.rooms.latest(&self.rooms.cache.get(id)).await {
                    Ok(record) => news.extend(self.is_news(&record.room).then_some(record)),
                    // The commit that would have made the room failed.
                    Err(status) if ErrorReason::of(&status) == Some(ErrorReason::RoomNotFound) => {}
                    Err(status) => return Err(status),
                }
            }
        }
        Ok(news)
    }

    fn is_news(&mut self, room: &Room) -> bool {
        let is_news = room.players().any(|seated| seated == self.player)
            && self.sent.get(&room.id).is_none_or(|&sent| sent < room.version);
        if room.is_closed() {
            self.sent.remove(&room.id);
        } else if is_news {
            self.sent.insert(room.id, room.version);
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
