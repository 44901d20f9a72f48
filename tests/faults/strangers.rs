//! Clients who play rated quick matches. They too record what they are told, and judge none of it.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use noughts_client::Update;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use tokio::time::{sleep, timeout};
use tonic::Status;

use super::{
    history::{History, StrangerHistory},
    players::{Crowd, GIVE_UP, HOSTS_NAME},
};
use crate::harness::{find_match_response::Progress, *};

pub(super) struct Stranger {
    crowd: Arc<Crowd>,
    /// At each gateway.
    me: [Caller; 2],
    rng: StdRng,
    found: Vec<Option<String>>,
}

impl Stranger {
    /// Two who search equally often, so that whoever they meet, nobody is left over at the end.
    pub(super) async fn play_as_two(crowd: Arc<Crowd>, seed: u64) -> [Self; 2] {
        let (mut one, mut other) =
            tokio::join!(Self::new(&crowd, 2 * seed), Self::new(&crowd, 2 * seed + 1));
        loop {
            let played = tokio::join!(one.play_a_match(), other.play_a_match());
            if played.0.and(played.1).is_none() || crowd.is_leaving.load(Relaxed) {
                return [one, other];
            }
        }
    }

    async fn new(crowd: &Arc<Crowd>, seed: u64) -> Self {
        let me = crowd.guest(HOSTS_NAME).await;
        let me = if seed.is_multiple_of(2) { me.map(Caller::by_websocket) } else { me };
        Self { crowd: crowd.clone(), me, rng: StdRng::seed_from_u64(seed), found: Vec::new() }
    }

    /// Adds what is stored of its rooms and its rating, once their results have had time to count.
    pub(super) async fn read_back(self, history: &mut History) {
        let (me, mut first_games) = (&self.me[0], Vec::new());
        for room in me.rooms(true).await.unwrap() {
            let game = me.games(&room.id).await.unwrap().remove(0);
            if game.result.as_ref().is_some_and(|result| result.reason() != EndReason::Abandoned) {
                let counted = eventually(async || me.rating_changes(&room.id).await.unwrap());
                let _ = timeout(GIVE_UP, counted).await;
            }
            first_games.push((room, game));
        }
        history.strangers.push(StrangerHistory {
            id: me.me().await.unwrap().player.unwrap().id,
            entry: me.leaderboard(None, "").await.unwrap().my_entry,
            found: self.found,
            first_games,
        });
    }

    /// None if it gave up.
    async fn play_a_match(&mut self) -> Option<()> {
        let room = timeout(GIVE_UP, self.search()).await.ok().flatten();
        self.found.push(room.as_ref().map(|room| room.id.clone()));
        timeout(GIVE_UP, self.play(room?)).await.ok()
    }

    /// Sends one request to either gateway until it has a room. None if it is refused.
    async fn search(&mut self) -> Option<Room> {
        let clock = Clock { initial: "3600s".parse().ok(), increment: None };
        let rules = Some(Rules { clock: Some(clock), ..Rules::default() });
        let request_id = self.found.len().to_string();
        let request = FindMatchRequest { rules, rated: true, request_id, ..Default::default() };
        loop {
            let mut matchmaking = self.me[self.rng.random_range(0..2)].raw_matchmaking();
            let attempt = async {
                let mut stream = matchmaking.find_match(request.clone()).await?.into_inner();
                while let Some(news) = stream.message().await? {
                    if let Some(Progress::Room(room)) = news.progress {
                        return Ok(room);
                    }
                }
                Err(Status::unknown("it ended with no room"))
            };
            match attempt.await.map_err(|status| ErrorReason::of(&status)) {
                Ok(room) => return Some(room),
                Err(None | Some(ErrorReason::ServiceUnavailable)) => {
                    self.crowd.broken_streams.fetch_add(1, Relaxed)
                }
                Err(Some(_)) => return None,
            };
            sleep(Duration::from_millis(self.rng.random_range(10..200))).await;
        }
    }

    async fn play(&mut self, room: Room) {
        let me = self.me[self.rng.random_range(0..2)].with_patience(GIVE_UP);
        let (mut watch, mut marks) = (me.watch_room(&room.id, None), Vec::new());
        while let Some(update) = watch.next().await.unwrap() {
            let Update::News(news) = update else { continue };
            marks.extend(news.my_marks());
            let Some(room) = news.room else { continue };
            if game(&room).result.is_some() {
                return;
            }
            if marks.contains(&game(&room).turn()) {
                let free = game(&room).board.match_indices('.').map(|(square, _)| square as i32);
                let square = free.choose(&mut self.rng).unwrap();
                // A refusal means that the room has changed, which the stream will show.
                let _ = me.make_move(&room, square).await;
            }
        }
    }
}
