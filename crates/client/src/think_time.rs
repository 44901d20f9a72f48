//! How long a player has had a turn of a timed game before them. The server gives back the rest as lag.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use noughts_proto::v1::{Game, Room};

/// More than one player can sit in. A client that has seen more is a spectator, and needs none of them.
const MAX_ROOMS: usize = 1000;

/// A game's number, and how many moves it has.
type Turn = (i32, usize);

/// By room, the latest turn that this client has received, and when it first did.
#[derive(Default)]
pub(crate) struct TurnsSeen(Mutex<HashMap<String, (Turn, Instant)>>);

impl TurnsSeen {
    pub(crate) fn note(&self, room: &Room) {
        let Some(game) = room.game.as_ref().filter(|game| game.clocks.is_some()) else { return };
        let mut rooms = self.rooms();
        if game.result.is_some() {
            rooms.remove(&room.id);
        } else if rooms.get(&room.id).is_none_or(|&(seen, _)| seen < turn(game)) {
            if rooms.len() >= MAX_ROOMS {
                rooms.clear();
            }
            rooms.insert(room.id.clone(), (turn(game), Instant::now()));
        }
    }

    /// None if the game has no clocks, or this client did not receive that turn.
    pub(crate) fn think_time(&self, room: &Room) -> Option<Duration> {
        let game = room.game.as_ref().filter(|game| game.clocks.is_some())?;
        let &(seen, since) = self.rooms().get(&room.id)?;
        (seen == turn(game)).then(|| since.elapsed())
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<String, (Turn, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn turn(game: &Game) -> Turn {
    (game.number, game.moves.len())
}
