//! `WaitRoom`: a [`Watcher`] that answers one call at a time, and is kept between calls so that its
//! caller stays in the audience.

use std::{
    collections::{HashMap, VecDeque},
    future::pending,
    sync::Arc,
    time::Duration,
};

use noughts_proto::RoomId;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, timeout_at};
use tonic::Status;

use crate::{
    room::Onlooker,
    rooms::Rooms,
    watch::{Update, Watcher, interrupted},
};

/// How long after a reply its caller still counts as watching.
const LINGER: Duration = Duration::from_secs(5);
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

/// Callers without a token cannot be told apart, so each takes the oldest such watcher.
type Caller = (RoomId, Onlooker);

pub(crate) struct LongPolls {
    rooms: Arc<Rooms>,
    max_spectators: u16,
    /// The watchers that are between calls, each with when it is to be dropped.
    lingering: Mutex<HashMap<Caller, VecDeque<(Instant, Watcher)>>>,
}

impl LongPolls {
    pub(crate) fn new(rooms: Arc<Rooms>, max_spectators: u16) -> Self {
        Self { rooms, max_spectators, lingering: Mutex::default() }
    }

    /// The room with its presence, once it is past `after_version` or `wait` has passed.
    pub(crate) async fn wait(
        &self,
        caller @ (id, onlooker): Caller,
        after_version: Option<i64>,
        wait: Duration,
    ) -> Result<Update, Status> {
        let deadline = Instant::now() + wait;
        // A first call without a token must not take the place of someone who is between calls.
        let may_be_back = onlooker.player.is_some() || after_version.is_some();
        let kept =
            may_be_back.then(|| self.lingering.lock().get_mut(&caller)?.pop_front()).flatten();
        let mut watcher = match kept {
            Some((_, watcher)) => watcher.reopen(after_version).await?,
            None => {
                Watcher::open(self.rooms.clone(), id, onlooker, after_version, self.max_spectators)
                    .await?
            }
        };
        let mut latest = watcher.next().await?.ok_or_else(interrupted)?;
        let seen = after_version.unwrap_or_default();
        while latest.record.room.version <= seen
            && let Ok(update) = timeout_at(deadline, next_version(&mut watcher)).await
        {
            latest = update?;
        }
        latest.missed.iter_mut().for_each(|it| it.events.retain(|event| event.version > seen));
        latest.presence = Some(watcher.viewer.presence(&latest.record.room));
        let until = Instant::now() + LINGER;
        self.lingering.lock().entry(caller).or_default().push_back((until, watcher));
        Ok(latest)
    }

    /// Drops the watchers whose callers have stopped asking.
    pub(crate) async fn sweep_forever(self: Arc<Self>) {
        loop {
            sleep(SWEEP_INTERVAL).await;
            let now = Instant::now();
            self.lingering.lock().retain(|_, watchers| {
                watchers.retain(|(until, _)| *until > now);
                !watchers.is_empty()
            });
        }
    }
}

/// Waits for ever if the room has closed.
async fn next_version(watcher: &mut Watcher) -> Result<Update, Status> {
    while let Some(update) = watcher.next().await? {
        if update.missed.is_some() {
            return Ok(update);
        }
    }
    pending().await
}
