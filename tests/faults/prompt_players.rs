//! Friends who always answer at once, on a short clock or with a quick claim. Only a fault can end one of
//! their games in any other way than on the board.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use futures_util::{StreamExt, future::join_all, stream};
use noughts_client::{Error, Update};
use rand::{SeedableRng, rngs::StdRng, seq::IteratorRandom};
use tokio::time::{sleep, timeout};

use super::{
    history::PromptHistory,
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
            let transport = if mark == Mark::X { Caller::by_websocket } else { Caller::unary };
            gateways.iter().map(move |url| (mark, transport(player.at(url)).impatient()))
        };
        Self {
            players: [(Mark::X, x), (Mark::O, o)].into_iter().flat_map(at_each).collect(),
            room,
            seed,
        }
    }

    /// Plays game after game, and gives what is stored once the crowd is leaving.
    pub(super) async fn play(self, crowd: Arc<Crowd>) -> PromptHistory {
        let playing = self.players.iter().map(async |(mark, me)| {
            let looks = stream::iter(self.seed..).then(async |seed| {
                sleep(LOOK_INTERVAL).await;
                seed
            });
            let answer = async |seed| _ = timeout(CALL_TIMEOUT, self.answer(*mark, me, seed)).await;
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

    /// Whoever waits claims the win, and leaves it to the server to refuse.
    async fn answer(&self, mark: Mark, me: &Caller, seed: u64) -> Result<Room, Error> {
        let rng = &mut StdRng::seed_from_u64(seed);
        let room = me.room(&self.room.id).await?.room.unwrap();
        let game = game(&room);
        let free = game.board.match_indices('.').map(|(square, _)| square as i32);
        match game.turn() {
            Mark::Unspecified => me.offer_rematch(&room).await,
            turn if turn == mark => me.make_move(&room, free.choose(rng).unwrap()).await,
            _ if game.claimable_time.is_some() => me.claim_win(&room).await,
            _ => Ok(room),
        }
    }

    pub(super) async fn read_back(&self) -> PromptHistory {
        let me = self.players[0].1.with_patience(GIVE_UP);
        let room = me.room(&self.room.id).await.unwrap().room.unwrap();
        let (mut watch, mut events) = (me.watch_room(&room.id, Some(0)), Vec::new());
        while events.len() < room.version as usize {
            if let Update::News(news) = watch.next().await.unwrap().unwrap() {
                events.extend(news.events);
            }
        }
        PromptHistory { games: me.games(&room.id).await.unwrap(), room, events }
    }
}
