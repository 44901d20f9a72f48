//! Deletes rooms that have been closed for longer than the operator keeps them.

use std::{sync::Arc, time::Duration};

use noughts_base::Time;
use noughts_proto::{RoomId, paging::AfterRoom};
use noughts_service::storage;
use tokio::{sync::watch, time::sleep};

use crate::{
    clock::Clock,
    room::{Lifecycle, Room},
    store::Store,
};

const SWEEP_INTERVAL: Duration = Duration::from_hours(1);
/// Small, since moves wait while a batch is deleted.
const SEATS_PER_BATCH: u32 = 200;

/// Runs until it is dropped. `has_swept` becomes true after the first sweep.
pub(crate) async fn delete_old_rooms(
    store: Store,
    clock: Arc<Clock>,
    delete_after: Duration,
    has_swept: watch::Sender<bool>,
) {
    loop {
        if let Err(error) = sweep(&store, clock.wall_time() - delete_after).await {
            tracing::warn!("old rooms stay until the next try: {error}");
        }
        has_swept.send_replace(true);
        sleep(SWEEP_INTERVAL).await;
    }
}

/// A room closes after it is made, so the index of creation times finds them all.
async fn sweep(store: &Store, cutoff: Time) -> storage::Result<()> {
    let is_old = |room: &Room| matches!(room.lifecycle, Lifecycle::Closed { close_time } if close_time < cutoff);
    let mut before = Some(AfterRoom(cutoff.0, RoomId::random()));
    while before.is_some() {
        let page = store.newest_rooms(before, SEATS_PER_BATCH).await?;
        before = page.last().map(|listed| listed.cursor);
        let rooms = page.iter().filter_map(|listed| Some(listed.record()?.room));
        let old = Vec::from_iter(rooms.filter(is_old));
        if !old.is_empty() {
            store.delete_rooms(&old).await?;
        }
    }
    Ok(())
}
