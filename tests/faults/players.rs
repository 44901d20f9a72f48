//! The clients. They record everything that they are told, and judge none of it.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::future::join_all;
use noughts_client::{Error, Update};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use super::history::{History, Played, RoomHistory};
use crate::harness::*;

/// It is in each room's state, which lets a fault pick out the writes.
pub(super) const HOSTS_NAME: &str = "Zebedee";
/// Far longer than any fault lasts. A player who waits this long leaves, and the checker says why.
pub(super) const GIVE_UP: Duration = Duration::from_secs(90);

/// What all the players share.
#[derive(Default)]
pub(super) struct Crowd {
    gateways: [String; 2],
    /// Each pair finishes the room that it is in.
    pub is_leaving: AtomicBool,
    pub moves: AtomicU64,
    pub failed_calls: AtomicU64,
    pub broken_streams: AtomicU64,
}

/// Two people, or one and the computer, who play in room after room.
pub(super) struct Pair {
    crowd: Arc<Crowd>,
    /// Each player at each gateway.
    x: [Caller; 2],
    o: [Caller; 2],
    against_computer: bool,
    rng: Mutex<StdRng>,
    rooms: Mutex<Vec<RoomHistory>>,
    inbox: Mutex<Vec<Room>>,
}

impl Crowd {
    pub(super) fn new(gateways: [String; 2]) -> Self {
        Self { gateways, ..Self::default() }
    }

    pub(super) async fn guest(&self, name: &str) -> [Caller; 2] {
        let visitor = Caller::visitor(&self.gateways[0]);
        let guest = visitor.with_patience(GIVE_UP).create_guest(Some(name)).await.unwrap();
        self.gateways.each_ref().map(|url| Caller::visitor(url).bearing(&guest.token))
    }
}

impl Pair {
    pub(super) async fn play(crowd: Arc<Crowd>, seed: u64, against_computer: bool) -> Self {
        let (x, o) = tokio::join!(crowd.guest(HOSTS_NAME), crowd.guest("Friend"));
        // Half of the players use WebSockets. Of the rest, hosts use `Play` over gRPC.
        let (x, o) = match seed % 2 {
            0 => (x.map(Caller::by_websocket), o.map(Caller::by_websocket)),
            _ => (x, o.map(Caller::unary)),
        };
        let rng = Mutex::new(StdRng::seed_from_u64(seed));
        let (rooms, inbox) = Default::default();
        let pair = Self { crowd, x, o, against_computer, rng, rooms, inbox };
        let playing = async {
            for request_id in 0.. {
                if pair.play_a_room(request_id).await.is_none()
                    || pair.crowd.is_leaving.load(Relaxed)
                {
                    break;
                }
            }
        };
        tokio::select! {
            () = playing => {}
            () = pair.follow_inbox() => {}
        }
        pair
    }

    /// Adds its rooms to the history, each with what is stored of it.
    pub(super) async fn read_back(self, history: &mut History) {
        let (host, inbox) = (&self.x[0], self.inbox.into_inner().unwrap());
        history.listed.extend(host.rooms(true).await.unwrap().into_iter().map(|room| room.id));
        for mut room in self.rooms.into_inner().unwrap() {
            room.shown.extend(inbox.iter().filter(|shown| shown.id == room.id).cloned());
            let mut watch = host.watch_room(&room.id, Some(0));
            // A room that has vanished is left with nothing stored.
            while let Ok(Some(update)) = watch.next().await {
                if let Update::News(news) = update {
                    (room.stored, room.stored_games) =
                        (news.events, host.games(&room.id).await.unwrap());
                    break;
                }
            }
            history.rooms.push(room);
        }
    }

    /// None if the players gave up on it.
    async fn play_a_room(&self, request_id: u32) -> Option<()> {
        let created = self.call(&self.x, |host| create(host, self.against_computer, request_id));
        let room = created.await.expect("a room is never refused");
        self.rooms.lock().unwrap().push(RoomHistory {
            id: room.id.clone(),
            against_computer: self.against_computer,
            shown: vec![room.clone()],
            watchers: vec![Vec::new(); 2],
            ..RoomHistory::default()
        });
        let views = [0, 1].map(|_| watch::Sender::new(room.clone()));
        let watching = join_all((0..2).map(|watcher| self.watch(watcher, &views[watcher])));
        tokio::select! {
            // Once both have seen the room close, only the last reply can be missing.
            () = async { watching.await; std::future::pending().await } => None,
            played = self.play_games(room, &views) => played,
        }
    }

    async fn play_games(&self, mut room: Room, views: &[watch::Sender<Room>; 2]) -> Option<()> {
        let (games, id) = (self.random(1..4) as i32, &room.id.clone());
        if !self.against_computer {
            room = self
                .act(&self.o, |o| async move { o.accept_invite(id, SeatChoice::default()).await })
                .await?;
        }
        loop {
            // Like people, they act on what their streams show.
            let is_ours = |seen: &Room| !self.against_computer || game(seen).turn() != Mark::O;
            room = seen(views, |seen| seen.version >= room.version && is_ours(seen)).await?;
            sleep(Duration::from_millis(self.random(0..100))).await;
            let before = &room.clone();
            let offer = |me: Caller| async move {
                me.with_patience(Duration::ZERO).offer_rematch(before).await
            };
            room = match room.status() {
                RoomStatus::Playing => self.take_turn(before).await?,
                RoomStatus::GameOver if game(&room).number == games => {
                    self.act(&self.x, |x| async move { x.close_room(id).await }).await?
                }
                RoomStatus::GameOver if self.against_computer => self.act(&self.x, offer).await?,
                RoomStatus::GameOver => {
                    let (x, o) = tokio::join!(self.act(&self.x, offer), self.act(&self.o, offer));
                    std::cmp::max_by_key(x?, o?, |room| room.version)
                }
                _ => return Some(()),
            };
        }
    }

    /// Now and then from two tabs at once, with the same square or another.
    async fn take_turn(&self, room: &Room) -> Option<Room> {
        let game = game(room);
        let send = |_| async {
            let free = game.board.match_indices('.').map(|(square, _)| square as i32);
            let square = free.choose(&mut self.rng.lock().unwrap()).unwrap();
            let mover = if game.turn() == Mark::X { &self.x } else { &self.o };
            let once = |me: Caller| async move {
                me.with_patience(Duration::ZERO).make_move(room, square).await
            };
            let after = self.act(mover, once).await?;
            let played = Played {
                game: game.number,
                number: game.moves.len() + 1,
                mark: game.turn(),
                square,
            };
            self.note(|history| {
                if history.acknowledged.last() != Some(&played) {
                    history.acknowledged.push(played);
                }
            });
            Some(after)
        };
        let answers = join_all((0..if self.random(0..4) == 0 { 2 } else { 1 }).map(send)).await;
        self.crowd.moves.fetch_add(1, Relaxed);
        answers.into_iter().flatten().next()
    }

    /// Records the reply; none if it was a refusal.
    async fn act<F: Future<Output = Result<Room, Error>>>(
        &self,
        player: &[Caller; 2],
        send: impl Fn(Caller) -> F,
    ) -> Option<Room> {
        let answer = self.call(player, send).await;
        let room = answer.inspect_err(|error| {
            assert_eq!(error.reason(), Some(ErrorReason::StaleRequest), "{error:?}");
        });
        room.ok().inspect(|room| self.note(|history| history.shown.push(room.clone())))
    }

    /// Sends a request to either gateway, again and again until it is answered or refused.
    async fn call<F: Future<Output = Result<Room, Error>>>(
        &self,
        player: &[Caller; 2],
        send: impl Fn(Caller) -> F,
    ) -> Result<Room, Error> {
        in_time(async {
            loop {
                match send(player[self.random(0..2) as usize].clone()).await {
                    Err(Error::Unavailable(_)) => self.crowd.failed_calls.fetch_add(1, Relaxed),
                    answer => return answer,
                };
                sleep(Duration::from_millis(self.random(10..200))).await;
            }
        })
        .await
    }

    async fn watch(&self, watcher: usize, view: &watch::Sender<Room>) {
        let id = view.borrow().id.clone();
        let mut watch = [&self.x, &self.o][watcher][watcher].watch_room(&id, Some(0));
        while let Some(update) = watch.next().await.unwrap() {
            let Update::News(WatchRoomResponse { room, events, .. }) = update else {
                self.crowd.broken_streams.fetch_add(1, Relaxed);
                continue;
            };
            self.note(|history| {
                history.watchers[watcher].extend(events);
                history.shown.extend(room.clone());
            });
            room.map(|room| view.send_replace(room));
        }
    }

    async fn follow_inbox(&self) {
        let mut inbox = self.x[1].watch_inbox();
        loop {
            let rooms = next_news(&mut inbox).await.rooms;
            self.inbox.lock().unwrap().extend(rooms);
        }
    }

    fn note(&self, change: impl FnOnce(&mut RoomHistory)) {
        change(self.rooms.lock().unwrap().last_mut().unwrap());
    }

    fn random(&self, range: std::ops::Range<u64>) -> u64 {
        self.rng.lock().unwrap().random_range(range)
    }
}

/// The room, once both watchers have seen it as wanted.
async fn seen(views: &[watch::Sender<Room>; 2], wanted: impl Fn(&Room) -> bool) -> Option<Room> {
    let mut room = None;
    for view in views {
        room = Some(timeout(GIVE_UP, view.subscribe().wait_for(&wanted)).await.ok()?.ok()?.clone());
    }
    room
}

/// With a request id of its own, so that a retry can go to the other gateway.
async fn create(host: Caller, against_computer: bool, request_id: u32) -> Result<Room, Error> {
    let (mut matchmaking, request_id) = (host.raw_matchmaking(), request_id.to_string());
    let room = if against_computer {
        let opponent_id = "nino".into();
        let request = StartComputerGameRequest { opponent_id, request_id, ..Default::default() };
        matchmaking.start_computer_game(request).await.map(|reply| reply.into_inner().room)
    } else {
        let request = CreateInviteRequest { request_id, ..Default::default() };
        matchmaking.create_invite(request).await.map(|reply| reply.into_inner().room)
    };
    room.map(Option::unwrap).map_err(|status| match ErrorReason::of(&status) {
        None | Some(ErrorReason::ServiceUnavailable) => Error::Unavailable(status.to_string()),
        Some(reason) => Error::Refused { reason, message: status.to_string() },
    })
}
