//! Who has a stream open on one room.

use std::collections::{HashMap, hash_map::Entry};

use noughts_proto::{PlayerId, v1::Presence};
use noughts_rules::Mark;
use tokio::sync::watch;

use crate::room::Room;

#[derive(Default)]
pub(crate) struct Audience(watch::Sender<Streams>);

/// Open streams, seated or not. Who counts as a spectator is worked out from the room when asked, so
/// that one who takes a seat stops counting with no further step.
#[derive(Default)]
struct Streams {
    by_player: HashMap<PlayerId, usize>,
    anonymous: usize,
}

/// One stream's place in the audience, until it is dropped.
pub(crate) struct Place {
    viewer: Option<PlayerId>,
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

    /// None if the viewer would be one spectator too many.
    pub(crate) fn admit(&self, viewer: Option<PlayerId>, room: &Room, most: u16) -> Option<Place> {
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
        admitted.then(|| Place { viewer, audience: self.0.clone(), changes: self.0.subscribe() })
    }
}

impl Streams {
    fn spectators(&self, room: &Room) -> usize {
        let seated = room.players().filter(|player| self.by_player.contains_key(player)).count();
        self.anonymous + self.by_player.len() - seated
    }
}

impl Place {
    pub(crate) fn viewer(&self) -> Option<PlayerId> {
        self.viewer
    }

    pub(crate) fn presence(&mut self, room: &Room) -> Presence {
        let streams = self.changes.borrow_and_update();
        let online = |mark| {
            room.seat(mark).is_some_and(|seat| {
                seat.player().is_none_or(|player| streams.by_player.contains_key(&player))
            })
        };
        Presence {
            spectators: streams.spectators(room) as i32,
            x_online: online(Mark::X),
            o_online: online(Mark::O),
        }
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
            match self.viewer.map(|id| streams.by_player.entry(id)) {
                Some(Entry::Occupied(last)) if *last.get() == 1 => drop(last.remove()),
                Some(entry) => drop(entry.and_modify(|count| *count -= 1)),
                None => streams.anonymous -= 1,
            }
        });
    }
}
