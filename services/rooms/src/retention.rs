//! Deletes rooms that have been closed for longer than the operator keeps them.

use std::time::Duration;

use noughts_proto::{RoomId, paging::AfterRoom};
use noughts_service::clock::micros;
use noughts_store::StoreError;
use tokio::{sync::watch, time::sleep};

use crate::{
    clock,
    room::{Life, Room},
    store::Store,
};

const SWEEP_INTERVAL: Duration = Duration::from_hours(1);
/// Few, since moves wait while they are deleted.
const SEATS_AT_ONCE: u32 = 200;

/// Runs until it is dropped. `has_swept` becomes true after the first sweep.
pub(crate) async fn delete_old_rooms(
    store: &Store,
    delete_after: Duration,
    has_swept: watch::Sender<bool>,
) {
    loop {
        if let Err(error) = sweep(store, clock::wall_time().0 - micros(delete_after)).await {
            tracing::warn!("old rooms stay until the next try: {error}");
        }
        has_swept.send_replace(true);
        sleep(SWEEP_INTERVAL).await;
    }
}

/// A room closes after it is made, so the index of creation times finds them all.
async fn sweep(store: &Store, cutoff: i64) -> Result<(), StoreError> {
    let is_old =
        |room: &Room| matches!(room.life, Life::Closed { close_time } if close_time.0 < cutoff);
    let mut before = Some(AfterRoom(cutoff, RoomId::random()));
    while before.is_some() {
        let page = store.newest_rooms(before, SEATS_AT_ONCE).await?;
        before = page.last().map(|listed| listed.place);
        let rooms = page.iter().filter_map(|listed| Some(listed.record()?.room));
        let old = Vec::from_iter(rooms.filter(is_old));
        if !old.is_empty() {
            store.delete_rooms(&old).await?;
        }
    }
    Ok(())
}
