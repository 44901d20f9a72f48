//! Measures think time in timed games. The server refunds the rest of a turn's time as lag.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use noughts_proto::v1::{Game, Room};
use parking_lot::Mutex;

/// More rooms than one player can sit in, so a client that exceeds this is only spectating.
const MAX_ROOMS: usize = 1000;

/// A game's number, and how many moves it has.
type Turn = (i32, usize);

/// For each room, the latest turn that this client has received, and when it first arrived.
#[derive(Default)]
pub(crate) struct TurnsSeen(Mutex<HashMap<String, (Turn, Instant)>>);

impl TurnsSeen {
    pub(crate) fn record(&self, room: &Room) {
        let Some(game) = room.game.as_ref().filter(|game| game.clocks.is_some()) else { return };
        let mut rooms = self.0.lock();
        if game.result.is_some() {
            rooms.remove(&room.id);
        } else if rooms.get(&room.id).is_none_or(|&(seen, _)| seen < turn(game)) {
            if rooms.len() >= MAX_ROOMS {
                rooms.clear();
            }
            rooms.insert(room.id.clone(), (turn(game), Instant::now()));
        }
    }

    /// Time since the turn arrived. `None` if the game has no clocks, or the turn was not received.
    pub(crate) fn think_time(&self, room: &Room) -> Option<Duration> {
        let game = room.game.as_ref().filter(|game| game.clocks.is_some())?;
        let &(seen, since) = self.0.lock().get(&room.id)?;
        (seen == turn(game)).then(|| since.elapsed())
    }
}

fn turn(game: &Game) -> Turn {
    (game.number, game.moves.len())
}
