//! How the committer tells the other replicas what it has stored.

use noughts_proto::internal::v1::{WakeUp, wake_up::ChangedRoom};
use tokio::sync::mpsc;

use crate::room::Room;

/// Commits beyond this are not announced. Other replicas find them by polling the database.
const QUEUE_LENGTH: usize = 256;

pub(crate) struct Announcer(mpsc::Sender<WakeUp>);

impl Announcer {
    /// Without NATS, drop the receiver.
    pub(crate) fn new() -> (Self, mpsc::Receiver<WakeUp>) {
        let (queue, queued) = mpsc::channel(QUEUE_LENGTH);
        (Self(queue), queued)
    }

    /// Never waits, so a stalled NATS cannot hold up a commit.
    pub(crate) fn announce<'a>(&self, rooms: impl Iterator<Item = &'a Room>) {
        let Ok(permit) = self.0.try_reserve() else { return };
        let changed = |room: &Room| ChangedRoom {
            id: room.id.to_string(),
            version: room.version,
            player_ids: room.players().map(|player| player.to_string()).collect(),
        };
        permit.send(WakeUp { rooms: rooms.map(changed).collect() });
    }
}
