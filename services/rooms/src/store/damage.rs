//! Logs damaged rooms with a rate limit, since their jobs fall due again and again.

use std::{
    collections::HashMap,
    sync::LazyLock,
    time::{Duration, Instant},
};

use noughts_proto::RoomId;
use noughts_service::storage::StorageError;
use parking_lot::Mutex;

const LOG_INTERVAL: Duration = Duration::from_hours(1);
/// More damaged rooms than this in an hour mean that the whole database needs a restore.
const MAX_LOGGED_ROOMS: usize = 1000;

/// The error for a room whose state cannot be read.
pub(super) fn damaged(id: RoomId) -> StorageError {
    if should_log(id) {
        tracing::error!(
            "room {id} is damaged, and is left out of lists; restore a backup, or be rid of it with \
             `noughts admin close {id}`"
        );
    }
    StorageError::DamagedRoom(id)
}

/// The error for an earlier game or a page of events that cannot be read.
pub(super) fn damaged_history(id: RoomId) -> StorageError {
    if should_log(id) {
        tracing::error!(
            "part of the history of room {id} is damaged, and is left out; play there goes on"
        );
    }
    StorageError::DamagedRoom(id)
}

fn should_log(id: RoomId) -> bool {
    static LOGGED: LazyLock<Mutex<HashMap<RoomId, Instant>>> = LazyLock::new(Mutex::default);
    let mut logged = LOGGED.lock();
    logged.retain(|_, time| time.elapsed() < LOG_INTERVAL);
    let is_new = logged.len() < MAX_LOGGED_ROOMS && !logged.contains_key(&id);
    logged.extend(is_new.then(|| (id, Instant::now())));
    is_new
}
