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
use noughts_proto::{RoomId, v1::ErrorReason};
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
    room::{Command, Onlooker},
    rooms::{MissedEvents, Rooms},
};

/// Well inside the 15 seconds that are promised, and the idle limits of proxies.
pub(crate) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(12);
const HEARTBEAT_GRID: Duration = Duration::from_millis(250);
const PRESENCE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Watcher {
    rooms: Arc<Rooms>,
    cached: Arc<CachedRoom>,
    commits: watch::Receiver<Cached>,
    /// The room's count of interruptions when this stream opened.
    interruptions: u32,
    onlooker: Onlooker,
    pub viewer: Viewer,
    /// What the stream has sent; `None` before the first message.
    sent: Option<Sent>,
    /// The room as the stream last showed it.
    shown: Option<Arc<Record>>,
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
    /// When a change of presence that is being held back is due.
    presence_due: Option<Instant>,
}

/// The content of one message. With neither `missed` nor `presence`, it is a heartbeat.
pub(crate) struct Update {
    pub record: Arc<Record>,
    /// Set if the room is to be sent.
    pub missed: Option<MissedEvents>,
    /// The room before `missed`, if the stream has shown it.
    pub before: Option<Arc<Record>>,
    pub presence: Option<Presence>,
}

impl Watcher {
    pub(crate) async fn open(
        rooms: Arc<Rooms>,
        id: RoomId,
        onlooker: Onlooker,
        after_version: Option<i64>,
        max_spectators: u16,
    ) -> Result<Self, Status> {
        // Subscribing comes first, so that no commit falls between the read and the wait.
        let cached = rooms.cache.get(id);
        let (commits, interruptions) = (cached.subscribe(), cached.interruptions());
        let record = read_for_first_message(&rooms, &cached, onlooker, after_version).await?;
        let full = || {
            let message = message!("error-too-many-spectators", max = max_spectators);
            ErrorReason::TooManySpectators.status(message)
        };
        let viewer = cached.audience.admit(
            onlooker.player,
            &record.room,
            max_spectators,
            &rooms.uptime.clock,
        );
        let viewer = viewer.ok_or_else(full)?;
        if let Some(mark) = viewer.mark.filter(|&mark| record.room.watched_by(mark).is_some()) {
            // If this write fails, the room's next change stores that the player has watched.
            let _ = Box::pin(rooms.note_watcher(&cached, mark)).await;
        }
        Ok(Self {
            rooms,
            cached,
            commits,
            interruptions,
            onlooker,
            viewer,
            sent: None,
            shown: None,
            after_version: after_version.unwrap_or(i64::MAX),
            has_started_clock: false,
            timer: Box::pin(sleep(HEARTBEAT_INTERVAL)),
        })
    }

    /// Begins again with a first message, without leaving the audience.
    pub(crate) async fn reopen(self, after_version: Option<i64>) -> Result<Self, Status> {
        let interruptions = self.cached.interruptions();
        read_for_first_message(&self.rooms, &self.cached, self.onlooker, after_version).await?;
        let after_version = after_version.unwrap_or(i64::MAX);
        Ok(Self { interruptions, sent: None, shown: None, after_version, ..self })
    }

    pub(crate) fn now(&self) -> Time {
        self.rooms.now()
    }

    /// Waits for something to send. Returns `None` once the room has been sent as closed.
    pub(crate) async fn next(&mut self) -> Result<Option<Update>, Status> {
        match self.sent {
            Some(sent) if sent.closed => return Ok(None),
            Some(sent) => self.wait_for_news(sent, sent.at).await,
            None => {}
        }
        loop {
            self.commits.mark_unchanged();
            if self.cached.interruptions() != self.interruptions {
                return Err(interrupted());
            }
            let record = self.rooms.latest(&self.cached).await?;
            // A private invite is hidden from its other watchers once it is accepted.
            record.room.check_visible(self.onlooker)?;
            let is_awaited =
                self.viewer.mark.is_some_and(|mark| record.room.held_clock() == Some(mark));
            if !mem::replace(&mut self.has_started_clock, is_awaited) && is_awaited {
                let _ = Box::pin(self.rooms.execute(self.cached.id, Command::PassTime)).await;
                continue;
            }
            let record = if self.sent.is_none() { self.rooms.for_display(record) } else { record };
            let (room, now) = (&record.room, Instant::now());
            let presence = self.viewer.presence(room);
            let (version, closed) = (room.version, room.is_closed());
            let current =
                Sent { at: now, version, closed, presence, presence_at: now, presence_due: None };
            let Some(mut sent) = self.sent else {
                let missed = Some(self.rooms.missed(&record, self.after_version).await?);
                (self.sent, self.shown) = (Some(current), Some(record.clone()));
                return Ok(Some(Update { record, missed, before: None, presence: Some(presence) }));
            };

            sent.presence_due =
                (presence != sent.presence).then(|| sent.presence_at + PRESENCE_INTERVAL);
            if version > sent.version || sent.next_due() <= now {
                let mut update = Update { record, missed: None, before: None, presence: None };
                sent.at = now;
                if version > sent.version {
                    let _span = metrics::stream_send_span(&update.record, "room");
                    update.missed = Some(self.rooms.missed(&update.record, sent.version).await?);
                    update.before = self.shown.replace(update.record.clone());
                    (sent.version, sent.closed) = (version, closed);
                }
                if sent.presence_due.take_if(|due| *due <= now).is_some() {
                    update.presence = Some(presence);
                    (sent.presence, sent.presence_at) = (presence, now);
                }
                self.sent = Some(sent);
                return Ok(Some(update));
            }
            drop(record);
            self.wait_for_news(sent, now).await;
        }
    }

    /// Returns at once if the room or its audience has changed since they were last read.
    async fn wait_for_news(&mut self, sent: Sent, now: Instant) {
        let (deadline, latest) =
            (self.timer.deadline(), sent.presence_due.unwrap_or(sent.at + HEARTBEAT_INTERVAL));
        if deadline <= now || deadline > latest {
            self.timer.as_mut().reset(sent.next_due());
        }
        tokio::select! {
            biased;
            _ = self.commits.changed() => {}
            () = self.viewer.changed(), if sent.presence_due.is_none() => {}
            () = &mut self.timer => {}
        }
    }
}

impl Sent {
    /// When the next message is due, if no commit comes first.
    fn next_due(self) -> Instant {
        self.presence_due.unwrap_or_else(|| heartbeat_after(self.at))
    }
}

/// Reads the database, since the cache may be stale.
async fn read_for_first_message(
    rooms: &Rooms,
    cached: &CachedRoom,
    onlooker: Onlooker,
    after_version: Option<i64>,
) -> Result<Arc<Record>, Status> {
    let record = rooms.read_stored(cached.id).await?;
    cached.store(&record);
    record.room.check_visible(onlooker)?;
    if after_version.is_some_and(i64::is_negative) {
        return Err(ErrorReason::InvalidRequest.status(message!("error-version")));
    }
    Ok(record)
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
