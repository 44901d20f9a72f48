//! One stream on one room. A watcher keeps a version number, not a queue: on waking it is sent what
//! it lacks, so a slow one holds nobody up and misses nothing.

use std::{
    mem,
    pin::Pin,
    sync::{Arc, LazyLock},
    time::Duration,
};

use noughts_base::Time;
use noughts_locales::message;
use noughts_proto::{PlayerId, RoomId, v1::ErrorReason};
use tokio::{
    sync::watch,
    time::{Instant, Sleep, sleep},
};
use tonic::Status;

use crate::{
    audience::{Presence, Viewer},
    cache::{Cached, CachedRoom},
    metrics,
    record::Record,
    room::Command,
    rooms::{MissedEvents, Rooms},
};

/// Well inside the 15 seconds that are promised, and the idle limits of proxies.
pub(crate) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(12);
const HEARTBEAT_GRID: Duration = Duration::from_millis(250);
const PRESENCE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Watcher {
    rooms: Arc<Rooms>,
    live: Arc<CachedRoom>,
    commits: watch::Receiver<Cached>,
    /// The room's count of interruptions when this stream opened.
    interruptions: u32,
    pub viewer: Viewer,
    /// What the stream has sent; `None` before the first message.
    sent: Option<Sent>,
    /// The first message has the events after this version.
    after_version: i64,
    /// Whether this stream has tried to start the clock that is held until its player is back.
    has_started_clock: bool,
    /// May fire early, since resetting it at every message would cost more.
    timer: Pin<Box<Sleep>>,
}

#[derive(Clone, Copy)]
struct Sent {
    at: Instant,
    version: i64,
    closed: bool,
    presence: Presence,
    presence_at: Instant,
}

/// The content of one message. With neither `missed` nor `presence`, it is a heartbeat.
pub(crate) struct Update {
    pub record: Arc<Record>,
    /// Set if the room is to be sent.
    pub missed: Option<MissedEvents>,
    pub presence: Option<Presence>,
}

impl Watcher {
    pub(crate) async fn open(
        rooms: Arc<Rooms>,
        id: RoomId,
        player: Option<PlayerId>,
        after_version: Option<i64>,
        max_spectators: u16,
    ) -> Result<Self, Status> {
        // Subscribing comes first, so that no commit falls between the read and the wait.
        let live = rooms.cache.get(id);
        let (commits, interruptions) = (live.subscribe(), live.interruptions());
        let record = rooms.read_stored(id).await?;
        live.store(&record);
        if after_version.is_some_and(i64::is_negative) {
            return Err(ErrorReason::InvalidRequest.status(message!("error-version")));
        }
        let full = || {
            let message = message!("error-too-many-spectators", max = max_spectators);
            ErrorReason::TooManySpectators.status(message)
        };
        let viewer = live.audience.admit(player, &record.room, max_spectators, &rooms.uptime.clock);
        let viewer = viewer.ok_or_else(full)?;
        if let Some(mark) = viewer.mark.filter(|&mark| record.room.watched_by(mark).is_some()) {
            // If this write fails, the room's next change stores that the player has watched.
            let _ = Box::pin(rooms.note_watcher(&live, mark)).await;
        }
        Ok(Self {
            rooms,
            live,
            commits,
            interruptions,
            viewer,
            sent: None,
            after_version: after_version.unwrap_or(i64::MAX),
            has_started_clock: false,
            timer: Box::pin(sleep(HEARTBEAT_INTERVAL)),
        })
    }

    pub(crate) fn now(&self) -> Time {
        self.rooms.now()
    }

    /// Waits for something to send. Returns `None` once the room has been sent as closed.
    pub(crate) async fn next(&mut self) -> Result<Option<Update>, Status> {
        if self.sent.is_some_and(|sent| sent.closed) {
            return Ok(None);
        }
        loop {
            self.commits.mark_unchanged();
            if self.live.interruptions() != self.interruptions {
                return Err(interrupted());
            }
            let record = self.rooms.latest(&self.live).await?;
            let is_awaited =
                self.viewer.mark.is_some_and(|mark| record.room.held_clock() == Some(mark));
            if !mem::replace(&mut self.has_started_clock, is_awaited) && is_awaited {
                let _ = Box::pin(self.rooms.execute(self.live.id, Command::PassTime)).await;
                continue;
            }
            let record = if self.sent.is_none() { self.rooms.for_display(record) } else { record };
            let (room, now) = (&record.room, Instant::now());
            let presence = self.viewer.presence(room);
            let (version, closed) = (room.version, room.is_closed());
            let current = Sent { at: now, version, closed, presence, presence_at: now };
            let Some(sent) = self.sent else {
                let missed = Some(self.rooms.missed(&record, self.after_version).await?);
                self.sent = Some(current);
                return Ok(Some(Update { record, missed, presence: Some(presence) }));
            };

            let presence_due =
                (presence != sent.presence).then(|| sent.presence_at + PRESENCE_INTERVAL);
            let due = presence_due.unwrap_or_else(|| heartbeat_after(sent.at));
            if version > sent.version || due <= now {
                let mut update = Update { record, missed: None, presence: None };
                let mut sent = Sent { at: now, ..sent };
                if version > sent.version {
                    let _span = metrics::stream_send_span(&update.record, "room");
                    update.missed = Some(self.rooms.missed(&update.record, sent.version).await?);
                    (sent.version, sent.closed) = (version, closed);
                }
                if presence_due.is_some_and(|due| due <= now) {
                    update.presence = Some(presence);
                    (sent.presence, sent.presence_at) = (presence, now);
                }
                self.sent = Some(sent);
                return Ok(Some(update));
            }
            drop(record);
            if !(now..=due).contains(&self.timer.deadline()) {
                self.timer.as_mut().reset(due);
            }
            tokio::select! {
                biased;
                _ = self.commits.changed() => {}
                () = self.viewer.changed(), if presence_due.is_none() => {}
                () = &mut self.timer => {}
            }
        }
    }
}

/// When the next heartbeat is due, rounded so that a connection's idle streams share a write.
fn heartbeat_after(message: Instant) -> Instant {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    let off_grid = message.duration_since(*ORIGIN).as_nanos() % HEARTBEAT_GRID.as_nanos();
    message + HEARTBEAT_INTERVAL - Duration::from_nanos(off_grid as u64)
}

/// Ends a stream that could be missing changes, rather than let it look healthy.
pub(crate) fn interrupted() -> Status {
    ErrorReason::ServiceUnavailable.status(message!("error-stream-behind"))
}
