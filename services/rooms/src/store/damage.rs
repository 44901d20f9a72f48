//! Names damaged rooms in the log, without filling it: their work falls due again and again.

use std::{
    collections::HashMap,
    sync::LazyLock,
    time::{Duration, Instant},
};

use noughts_proto::RoomId;
use noughts_store::StoreError;
use parking_lot::Mutex;

const LOGGED_AGAIN_AFTER: Duration = Duration::from_hours(1);
/// More than this in an hour is a damaged database, which a restore has to mend.
const MAX_LOGGED: usize = 1000;

/// The error for a room whose state cannot be read.
pub(super) fn damaged(id: RoomId) -> StoreError {
    if is_news(id) {
        tracing::error!(
            "room {id} is damaged, and is left out of lists; restore a backup, or be rid of it with \
             `noughts admin close {id}`"
        );
    }
    StoreError::DamagedRoom(id)
}

/// The error for an earlier game or a page of events that cannot be read.
pub(super) fn damaged_history(id: RoomId) -> StoreError {
    if is_news(id) {
        tracing::error!(
            "part of the history of room {id} is damaged, and is left out; play there goes on"
        );
    }
    StoreError::DamagedRoom(id)
}

fn is_news(id: RoomId) -> bool {
    static LOGGED: LazyLock<Mutex<HashMap<RoomId, Instant>>> = LazyLock::new(Mutex::default);
    let mut logged = LOGGED.lock();
    logged.retain(|_, time| time.elapsed() < LOGGED_AGAIN_AFTER);
    let is_news = logged.len() < MAX_LOGGED && !logged.contains_key(&id);
    logged.extend(is_news.then(|| (id, Instant::now())));
    is_news
}
