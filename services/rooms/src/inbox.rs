//! One stream on all of a player's rooms.

use std::sync::Arc;

use noughts_proto::PlayerId;
use tokio::time::{Instant, timeout_at};
use tonic::Status;

use crate::{
    inboxes::{InboxSignal, Inboxes},
    metrics,
    record::Record,
    room::Room,
    rooms::{Rooms, is_gone},
    store::{ListedRoom, MAX_OPEN_ROOMS, RoomQuery},
    watch::{HEARTBEAT_INTERVAL, interrupted},
};

pub(crate) struct Inbox {
    rooms: Arc<Rooms>,
    inboxes: Arc<Inboxes>,
    player: PlayerId,
    signal: Arc<InboxSignal>,
}

impl Inbox {
    /// Opens the stream, and returns the player's open rooms, newest first.
    pub(crate) async fn open(
        rooms: Arc<Rooms>,
        inboxes: Arc<Inboxes>,
        player: PlayerId,
    ) -> Result<(Self, Vec<Arc<Record>>), Status> {
        // Subscribing comes first, so that no commit falls between the read and the wait.
        let signal = inboxes.subscribe(player);
        let inbox = Self { rooms, inboxes, player, signal };

        let query =
            RoomQuery { player, include_closed: false, before: None, limit: MAX_OPEN_ROOMS };
        let listed = inbox.rooms.store.rooms_of(&query).await?;
        let records = listed.iter().filter_map(ListedRoom::record).collect();
        let open = inbox.rooms.all_up_to_date(records, false).await;
        inbox.signal.state.lock().sent =
            open.iter().map(|record| (record.room.id, record.room.version)).collect();
        Ok((inbox, open))
    }

    /// Waits for rooms that are new, changed or just closed. Empty when a heartbeat is due.
    pub(crate) async fn next(&mut self) -> Result<Vec<Arc<Record>>, Status> {
        let heartbeat = Instant::now() + HEARTBEAT_INTERVAL;
        let mut changed = Vec::new();
        while changed.is_empty()
            && timeout_at(heartbeat, self.signal.notify.notified()).await.is_ok()
        {
            for id in self.signal.take_dirty().ok_or_else(interrupted)? {
                match self.rooms.latest(&self.rooms.cache.get(id)).await {
                    Ok(record) if self.mark_sent(&record.room) => {
                        let _span = metrics::stream_send_span(&record, "inbox");
                        changed.push(record);
                    }
                    Ok(_) => {}
                    Err(status) if is_gone(&status) => {
                        _ = self.signal.state.lock().sent.remove(&id)
                    }
                    Err(status) => return Err(status),
                }
            }
        }
        Ok(changed)
    }

    /// Records the room's version as sent. False if the stream has no need of that version.
    fn mark_sent(&self, room: &Room) -> bool {
        let sent = &mut self.signal.state.lock().sent;
        let is_newer = room.players().any(|seated| seated == self.player)
            && sent.get(&room.id).is_none_or(|&sent| sent < room.version);
        if room.is_closed() {
            sent.remove(&room.id);
        } else if is_newer {
            sent.insert(room.id, room.version);
        }
        is_newer
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.inboxes.unsubscribe(self.player, &self.signal);
    }
}
