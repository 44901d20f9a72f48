//! Who has a stream open on one room, and when its players last had one.

use std::{
    collections::{HashMap, hash_map::Entry},
    mem,
    sync::Arc,
};

use noughts_base::Time;
use noughts_proto::PlayerId;
use noughts_rules::Mark;
use tokio::sync::watch;

use crate::{
    clock::Clock,
    room::{Actor, Attendance, Game, Room},
};

#[derive(Default)]
pub(crate) struct Audience(watch::Sender<Streams>);

/// Open streams, seated or not. Spectators are derived from the room on demand, so one who takes a
/// seat stops counting at once.
#[derive(Default)]
struct Streams {
    by_player: HashMap<PlayerId, usize>,
    anonymous: usize,
    /// By mark, when the seat's player last closed a stream here, or was online at another replica.
    last_seen: [Option<Time>; 2],
    /// When this replica began to serve the room. Until then, players may have been on another.
    known_since: Option<Time>,
}

/// Who is looking at a room.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Presence {
    pub spectators: usize,
    /// By mark. The computer is always online.
    pub is_online: [bool; 2],
    /// See [`Room::leaver_claimable_time`].
    pub claimable_time: Option<Time>,
}

/// Counts one stream in the audience until it is dropped.
pub(crate) struct Viewer {
    pub player: Option<PlayerId>,
    /// The viewer's seat, as of the last call to [`presence`](Self::presence).
    pub mark: Option<Mark>,
    clock: Arc<Clock>,
    audience: watch::Sender<Streams>,
    changes: watch::Receiver<Streams>,
}

impl Audience {
    pub(crate) fn spectators(&self, room: &Room) -> usize {
        self.0.borrow().spectators(room)
    }

    pub(crate) fn has(&self, player: PlayerId) -> bool {
        self.0.borrow().by_player.contains_key(&player)
    }

    pub(crate) fn attendance(&self, room: &Room) -> Attendance {
        self.0.borrow().attendance(room)
    }

    /// Whether evicting the room would restart the timer of a player who has left.
    pub(crate) fn is_tracking_absence(&self, room: &Room) -> bool {
        room.must_attend().is_some() && self.0.borrow().known_since.is_some()
    }

    /// From now on, a player with no stream here is offline.
    pub(crate) fn start_tracking(&self, now: Time) {
        self.0.send_if_modified(|streams| {
            streams.known_since.get_or_insert(now);
            false
        });
    }

    /// Records that the side to move at `time` was online at some replica.
    pub(crate) fn note_seen_elsewhere(&self, room: &Room, time: Time) {
        let game = room.game.as_ref().filter(|game| game.turn_start_time < time);
        let Some(turn) = game.and_then(Game::turn) else { return };
        self.0.send_if_modified(|streams| {
            let last_seen = &mut streams.last_seen[turn as usize];
            mem::replace(last_seen, Some(time).max(*last_seen)) < Some(time)
        });
    }

    /// Returns `None` if the viewer would exceed `max_spectators`.
    pub(crate) fn admit(
        &self,
        viewer: Option<PlayerId>,
        room: &Room,
        max_spectators: u16,
        clock: &Arc<Clock>,
    ) -> Option<Viewer> {
        self.start_tracking(clock.now());
        let admitted = self.0.send_if_modified(|streams| {
            let is_exempt = viewer.is_some_and(|viewer| {
                streams.by_player.contains_key(&viewer)
                    || room.players().any(|seated| seated == viewer)
            });
            if !is_exempt && streams.spectators(room) >= max_spectators.into() {
                return false;
            }
            match viewer {
                Some(player) => *streams.by_player.entry(player).or_default() += 1,
                None => streams.anonymous += 1,
            }
            true
        });
        admitted.then(|| Viewer {
            player: viewer,
            mark: seat_of(viewer, room),
            clock: clock.clone(),
            audience: self.0.clone(),
            changes: self.0.subscribe(),
        })
    }
}

impl Streams {
    fn spectators(&self, room: &Room) -> usize {
        let seated = room.players().filter(|player| self.by_player.contains_key(player)).count();
        self.anonymous + self.by_player.len() - seated
    }

    fn attendance(&self, room: &Room) -> Attendance {
        let is_online = Mark::BOTH.map(|mark| {
            room.seat(mark).is_some_and(|seat| {
                seat.player().is_none_or(|player| self.by_player.contains_key(&player))
            })
        });
        Attendance { is_online, last_seen: self.last_seen, known_since: self.known_since }
    }
}

impl Viewer {
    pub(crate) fn presence(&mut self, room: &Room) -> Presence {
        self.mark = self.mark.or_else(|| seat_of(self.player, room));
        let streams = self.changes.borrow_and_update();
        let attendance = streams.attendance(room);
        Presence {
            spectators: streams.spectators(room),
            is_online: attendance.is_online,
            claimable_time: room.leaver_claimable_time(attendance),
        }
    }

    /// Waits until someone has come or gone since [`presence`](Self::presence) was last read.
    pub(crate) async fn changed(&mut self) {
        // The channel cannot close, since `self` holds a sender.
        let _ = self.changes.changed().await;
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.audience.send_modify(|streams| {
            if let Some(mark) = self.mark {
                streams.last_seen[mark as usize] = Some(self.clock.now());
            }
            match self.player.map(|id| streams.by_player.entry(id)) {
                Some(Entry::Occupied(last)) if *last.get() == 1 => drop(last.remove()),
                Some(entry) => drop(entry.and_modify(|count| *count -= 1)),
                None => streams.anonymous -= 1,
            }
        });
    }
}

fn seat_of(viewer: Option<PlayerId>, room: &Room) -> Option<Mark> {
    room.marks_of(Actor::Player(viewer?)).next()
}
