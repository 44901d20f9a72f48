//! One stream on one room. A watcher is a version number, not a queue: when it is woken it is sent
//! what it lacks, so a slow one holds nobody up and misses nothing.

use std::{
    mem,
    pin::Pin,
    sync::{Arc, LazyLock},
    time::Duration,
};

use noughts_proto::{PlayerId, RoomId, v1::ErrorReason};
use tokio::{
    sync::watch,
    time::{Instant, Sleep, sleep},
};
use tonic::Status;

use crate::{
    audience::{Place, Presence},
    cache::{Known, LiveRoom},
    observe,
    record::Record,
    room::{Command, Time},
    rooms::{Missed, Rooms},
};

/// Well inside the 15 seconds that are promised, and the idle limits of proxies.
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(12);
const HEARTBEAT_GRID: Duration = Duration::from_millis(250);
const PRESENCE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Watcher {
    rooms: Arc<Rooms>,
    live: Arc<LiveRoom>,
    commits: watch::Receiver<Known>,
    /// The room's count when this stream opened.
    interruptions: u32,
    place: Place,
    /// None before the first message.
    sent: Option<Sent>,
    /// The first message's events come after this.
    after_version: i64,
    /// Or has tried to, for the clock that is now held until this viewer is back.
    has_started_clock: bool,
    /// It may ring early, since putting it off at every message would cost more.
    alarm: Pin<Box<Sleep>>,
}

#[derive(Clone, Copy)]
struct Sent {
    at: Instant,
    version: i64,
    closed: bool,
    presence: Presence,
    presence_at: Instant,
}

/// One message's worth. With neither part it is a heartbeat.
pub(crate) struct News {
    pub record: Arc<Record>,
    /// Set if the room is to be sent.
    pub missed: Option<Missed>,
    pub presence: Option<Presence>,
}

impl Watcher {
    pub(crate) async fn open(
        rooms: Arc<Rooms>,
        id: RoomId,
        viewer: Option<PlayerId>,
        after_version: Option<i64>,
        max_spectators: u16,
    ) -> Result<Self, Status> {
        // Subscribing comes first, so that no commit falls between the read and the wait.
        let live = rooms.cache.get(id);
        let (commits, interruptions) = (live.subscribe(), live.interruptions());
        let record = rooms.read_stored(id).await?;
        live.learn(&record);
        if after_version.is_some_and(i64::is_negative) {
            return Err(ErrorReason::InvalidRequest.status("A version cannot be negative."));
        }
        let place = live
            .audience
            .admit(viewer, &record.room, max_spectators, &rooms.uptime.clock)
            .ok_or_else(|| {
                ErrorReason::TooManySpectators.status(format!(
                    "All {max_spectators} places for spectators are taken. Try again later."
                ))
            })?;
        if let Some(mark) = place.mark().filter(|&mark| record.room.watched_by(mark).is_some()) {
            // If it fails, the room's next change stores it.
            let _ = Box::pin(rooms.note_watcher(&live, mark)).await;
        }
        let (after_version, has_started_clock) = (after_version.unwrap_or(i64::MAX), false);
        let alarm = Box::pin(sleep(HEARTBEAT));
        Ok(Self {
            rooms,
            live,
            commits,
            interruptions,
            place,
            sent: None,
            after_version,
            has_started_clock,
            alarm,
        })
    }

    pub(crate) fn viewer(&self) -> Option<PlayerId> {
        self.place.viewer()
    }

    pub(crate) fn now(&self) -> Time {
        self.rooms.now()
    }

    pub(crate) fn is_seated(&self) -> bool {
        let is_the_viewer = |player| Some(player) == self.viewer();
        self.live.record().is_some_and(|record| record.room.players().any(is_the_viewer))
    }

    /// Waits for something to send. None once the room has been shown closed.
    pub(crate) async fn next(&mut self) -> Result<Option<News>, Status> {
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
                self.place.mark().is_some_and(|mark| record.room.held_clock() == Some(mark));
            if !mem::replace(&mut self.has_started_clock, is_awaited) && is_awaited {
                let _ = Box::pin(self.rooms.execute(self.live.id, Command::PassTime)).await;
                continue;
            }
            let record = if self.sent.is_none() { self.rooms.as_shown(record) } else { record };
            let (room, now) = (&record.room, Instant::now());
            let presence = self.place.presence(room);
            let (version, closed) = (room.version, room.is_closed());
            let current = Sent { at: now, version, closed, presence, presence_at: now };
            let Some(sent) = self.sent else {
                let missed = Some(self.rooms.missed(&record, self.after_version).await?);
                self.sent = Some(current);
                return Ok(Some(News { record, missed, presence: Some(presence) }));
            };

            let presence_due =
                (presence != sent.presence).then(|| sent.presence_at + PRESENCE_INTERVAL);
            let due = presence_due.unwrap_or_else(|| heartbeat_after(sent.at));
            if version > sent.version || due <= now {
                let mut news = News { record, missed: None, presence: None };
                let mut sent = Sent { at: now, ..sent };
                if version > sent.version {
                    let _span = observe::push(&news.record, "room");
                    news.missed = Some(self.rooms.missed(&news.record, sent.version).await?);
                    (sent.version, sent.closed) = (version, closed);
                }
                if presence_due.is_some_and(|due| due <= now) {
                    news.presence = Some(presence);
                    (sent.presence, sent.presence_at) = (presence, now);
                }
                self.sent = Some(sent);
                return Ok(Some(news));
            }
            drop(record);
            if !(now..=due).contains(&self.alarm.deadline()) {
                self.alarm.as_mut().reset(due);
            }
            tokio::select! {
                biased;
                _ = self.commits.changed() => {}
                () = self.place.changed(), if presence_due.is_none() => {}
                () = &mut self.alarm => {}
            }
        }
    }
}

/// On a grid, so that the heartbeats of one connection's idle streams share a write.
fn heartbeat_after(message: Instant) -> Instant {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    let off_grid = message.duration_since(*ORIGIN).as_nanos() % HEARTBEAT_GRID.as_nanos();
    message + HEARTBEAT - Duration::from_nanos(off_grid as u64)
}

/// Ends a stream that could be missing changes, rather than let it look healthy.
pub(crate) fn interrupted() -> Status {
    ErrorReason::ServiceUnavailable.status("This stream cannot be kept up to date. Open it again.")
}
