//! Friends who always answer at once, on a short clock or with a quick claim. Only a fault can end one of
//! their games in any other way than on the board.

use std::{
    sync::{Arc, Mutex, atomic::Ordering::Relaxed},
    time::{Duration, SystemTime},
};

use futures_util::{StreamExt, future::join_all, stream};
use noughts_client::Error;
use rand::{SeedableRng, rngs::StdRng, seq::IteratorRandom};
use tokio::time::{sleep, timeout};

use super::{
    history::{PromptHistory, has_ended_on_the_board},
    players::{Crowd, GIVE_UP},
};
use crate::harness::*;

/// For the servers. It is shorter than the longer faults, as is the clock.
pub(super) const QUICK_CLAIM: &str = "--claim-after=5s";
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
/// A call to a frozen process must not use up their time, so others start beside it. It is not given
/// up at once, since on a busy machine the next would be just as slow.
const CALLS_AT_ONCE: usize = 8;
const CALL_TIMEOUT: Duration = Duration::from_secs(2);
pub(super) struct PromptPair {
    /// Each player at each gateway. Their own network never fails: that would be no outage of the server's.
    pub players: Vec<(Mark, Caller)>,
    pub room: Room,
    seed: u64,
}

impl PromptPair {
    pub(super) async fn sit_down(gateways: &[String], seed: u64, is_timed: bool) -> Self {
        let (x, o) = (Caller::guest(&gateways[0]).await, Caller::guest(&gateways[0]).await);
        let Table { x, o, room } =
            Table::playing_by(timed(4.0, 1.0).filter(|_| is_timed), x, o).await;
        let at_each = |(mark, player): (_, Caller)| {
            gateways.iter().map(move |url| {
                let there = player.at(url).impatient();
                (mark, if mark == Mark::X { there.by_plain_websocket() } else { there.unary() })
            })
        };
        Self {
            players: [(Mark::X, x), (Mark::O, o)].into_iter().flat_map(at_each).collect(),
            room,
            seed,
        }
    }

    /// Plays game after game, and gives what is stored once the crowd is leaving.
    pub(super) async fn play(self, crowd: Arc<Crowd>) -> PromptHistory {
        // They show each other what they know. Polling would fill the pool of read connections after
        // each fault, and they would lose their time in that queue.
        let known = Mutex::new(self.room.clone());
        let playing = self.players.iter().map(async |(mark, me)| {
            let looks = stream::repeat(()).then(|()| sleep(LOOK_INTERVAL));
            let answer = async |()| _ = timeout(CALL_TIMEOUT, self.answer(*mark, me, &known)).await;
            looks.for_each_concurrent(CALLS_AT_ONCE, answer).await;
        });
        let reading = async {
            while !crowd.is_leaving.load(Relaxed) {
                sleep(LOOK_INTERVAL).await;
            }
            self.read_back().await
        };
        tokio::select! {
            _ = join_all(playing) => unreachable!("they play until they are dropped"),
            history = reading => history,
        }
    }

    /// Whoever waits claims the win when it seems due, and leaves it to the server to refuse.
    async fn answer(&self, mark: Mark, me: &Caller, known: &Mutex<Room>) -> Result<(), Error> {
        let room = known.lock().unwrap().clone();
        let (game, rng) =
            (game(&room), &mut StdRng::seed_from_u64(self.seed + room.version as u64));
        let free = game.board.match_indices('.').map(|(square, _)| square as i32);
        let has_passed = |time| SystemTime::try_from(time).unwrap() < SystemTime::now();
        let reply = match game.turn() {
            // The room stays as it is, so that its latest events show what happened.
            Mark::Unspecified if !has_ended_on_the_board(game) => return Ok(()),
            Mark::Unspecified => me.offer_rematch(&room).await,
            turn if turn == mark => me.make_move(&room, free.choose(rng).unwrap()).await,
            _ if game.claimable_time.is_some_and(has_passed) => me.claim_win(&room).await,
            _ => return Ok(()),
        };
        let room = match reply {
            Err(Error::Refused { .. }) => me.room(&room.id).await?.room.unwrap(),
            reply => reply?,
        };
        let mut known = known.lock().unwrap();
        if room.version > known.version {
            *known = room;
        }
        Ok(())
    }

    pub(super) async fn read_back(&self) -> PromptHistory {
        let me = self.players[0].1.with_patience(GIVE_UP);
        let room = me.room(&self.room.id).await.unwrap().room.unwrap();
        let events = next_news(&mut me.watch_room(&room.id, Some(0))).await.events;
        PromptHistory { games: me.games(&room.id).await.unwrap(), room, events }
    }
}
