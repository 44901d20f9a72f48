//! Who has a stream open on one room, and when its players last had one.

use std::{
    collections::{HashMap, hash_map::Entry},
    mem,
    sync::Arc,
};

use noughts_proto::PlayerId;
use noughts_rules::Mark;
use tokio::sync::watch;

use crate::{
    clock::Clock,
    room::{Actor, Attendance, Game, Room, Time},
};

#[derive(Default)]
pub(crate) struct Audience(watch::Sender<Streams>);

/// Open streams, seated or not. Who counts as a spectator is worked out from the room when asked, so
/// that one who takes a seat stops counting with no further step.
#[derive(Default)]
struct Streams {
    by_player: HashMap<PlayerId, usize>,
    anonymous: usize,
    /// By mark, when the seat's player last closed a stream here, or was online at another replica.
    last_seen: [Option<Time>; 2],
    /// When this replica began to serve the room. Before that, a player may have been online elsewhere.
    known_since: Option<Time>,
}

/// Who is looking at a room.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Presence {
    pub spectators: usize,
    /// By mark. The computer always is.
    pub is_online: [bool; 2],
    /// See [`Room::leaver_claimable_time`].
    pub claimable_time: Option<Time>,
}

/// One stream's place in the audience, until it is dropped.
pub(crate) struct Place {
    viewer: Option<PlayerId>,
    /// The viewer's seat, as of the last look at the room.
    mark: Option<Mark>,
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

    /// Whether dropping this would start a leaver's time again.
    pub(crate) fn is_counting(&self, room: &Room) -> bool {
        room.must_attend().is_some() && self.0.borrow().known_since.is_some()
    }

    /// From now on, a player with no stream here is offline.
    pub(crate) fn start_counting(&self, now: Time) {
        self.0.send_if_modified(|streams| {
            streams.known_since.get_or_insert(now);
            false
        });
    }

    /// Takes note that whoever was to move at this time was online at some replica.
    pub(crate) fn note_sighting(&self, room: &Room, time: Time) {
        let game = room.game.as_ref().filter(|game| game.turn_start_time < time);
        let Some(turn) = game.and_then(Game::turn) else { return };
        self.0.send_if_modified(|streams| {
            let last_seen = &mut streams.last_seen[turn as usize];
            mem::replace(last_seen, Some(time).max(*last_seen)) < Some(time)
        });
    }

    /// None if the viewer would be one spectator too many.
    pub(crate) fn admit(
        &self,
        viewer: Option<PlayerId>,
        room: &Room,
        most: u16,
        clock: &Arc<Clock>,
    ) -> Option<Place> {
        self.start_counting(clock.now());
        let admitted = self.0.send_if_modified(|streams| {
            let needs_no_place = viewer.is_some_and(|viewer| {
                streams.by_player.contains_key(&viewer)
                    || room.players().any(|seated| seated == viewer)
            });
            let admitted = needs_no_place || streams.spectators(room) < most.into();
            match viewer {
                _ if !admitted => {}
                Some(player) => *streams.by_player.entry(player).or_default() += 1,
                None => streams.anonymous += 1,
            }
            admitted
        });
        admitted.then(|| Place {
            viewer,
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

impl Place {
    pub(crate) fn viewer(&self) -> Option<PlayerId> {
        self.viewer
    }

    pub(crate) fn presence(&mut self, room: &Room) -> Presence {
        self.mark = self.mark.or_else(|| seat_of(self.viewer, room));
        let streams = self.changes.borrow_and_update();
        let attendance = streams.attendance(room);
        Presence {
            spectators: streams.spectators(room),
            is_online: attendance.is_online,
            claimable_time: room.leaver_claimable_time(attendance),
        }
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        self.mark
    }

    /// Waits until someone has come or gone since [`presence`](Self::presence) was last read.
    pub(crate) async fn changed(&mut self) {
        // It cannot fail, since this holds a sender.
        let _ = self.changes.changed().await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.audience.send_modify(|streams| {
            if let Some(mark) = self.mark {
                streams.last_seen[mark as usize] = Some(self.clock.now());
            }
            match self.viewer.map(|id| streams.by_player.entry(id)) {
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
