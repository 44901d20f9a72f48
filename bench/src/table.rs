//! One room under load.

use std::time::Duration;

use futures_util::future::try_join_all;
use noughts_client::{
    Client, Error, SeatChoice, Update, Watch,
    v1::{Game, Mark, Room, WatchRoomResponse},
};
use rand::seq::IteratorRandom;
use tokio::{
    sync::mpsc::UnboundedSender,
    time::{Instant, sleep_until},
    try_join,
};

use crate::Manner;

/// One move.
pub(crate) struct Sample {
    pub sent: Instant,
    /// Until the opponent saw it.
    pub took: Duration,
    /// From when the room's move before it was seen until this one was.
    pub pause: Duration,
}

pub(crate) struct Table {
    x: Player,
    o: Player,
    spectators: Vec<Player>,
    room: Room,
}

struct Player {
    client: Client,
    view: View,
}

struct View {
    watch: Watch<WatchRoomResponse>,
    version: i64,
    manner: Manner,
}

impl Table {
    pub(crate) async fn seat(url: &str, spectators: u32, manner: Manner) -> Result<Self, Error> {
        let (x, o) = try_join!(guest(url, manner), guest(url, manner))?;
        let invite = x.create_invite(SeatChoice::default(), None).await?;
        let room = o.accept_invite(&invite.id, SeatChoice::default()).await?;
        let watching = |client| Player::watching(client, &room, manner);
        let (x, o) = try_join!(watching(x), watching(o))?;
        let spectators =
            try_join_all((0..spectators).map(async |_| watching(guest(url, manner).await?).await))
                .await?;
        Ok(Self { x, o, spectators, room })
    }

    /// Plays until `end`, with a move for each `pace` if there is one, and then closes the room.
    pub(crate) async fn play(
        mut self,
        end: Instant,
        pace: Option<Duration>,
        samples: UnboundedSender<Sample>,
    ) -> Result<(), Error> {
        let mut last_seen = Instant::now();
        let mut next_move = last_seen + pace.unwrap_or_default().mul_f64(rand::random());
        while Instant::now() < end {
            let Self { x, o, spectators, room } = &mut self;
            let Some(game) = room.game.as_ref().filter(|game| game.result.is_none()) else {
                x.client.offer_rematch(room).await?;
                *room = o.client.offer_rematch(room).await?;
                continue;
            };
            let (mover, other) = if game.turn() == Mark::X { (x, o) } else { (o, x) };
            // Like a person, the mover first sees the board that they are to play on.
            mover.view.reach(room.version).await?;
            if let Some(pace) = pace {
                sleep_until(next_move).await;
                next_move += pace;
            }
            let sent = Instant::now();
            let seen = async {
                for viewer in spectators.iter_mut().chain([other]) {
                    viewer.view.reach(room.version + 1).await?;
                }
                Ok(sent.elapsed())
            };
            let (after, took) = try_join!(mover.client.make_move(room, random_square(game)), seen)?;
            *room = after;
            let pause = sent + took - std::mem::replace(&mut last_seen, sent + took);
            // Nobody listens once another table has failed.
            let _ = samples.send(Sample { sent, took, pause });
        }
        if self.room.game.as_ref().is_some_and(|game| game.result.is_none()) {
            self.x.client.resign(&self.room).await?;
        }
        self.x.client.close_room(&self.room.id).await.map(drop)
    }
}

impl Player {
    async fn watching(client: Client, room: &Room, manner: Manner) -> Result<Self, Error> {
        let mut view = View { watch: client.watch_room(&room.id, None), version: 0, manner };
        view.reach(room.version).await?;
        Ok(Self { client, view })
    }
}

impl View {
    async fn reach(&mut self, version: i64) -> Result<(), Error> {
        while self.version < version {
            match self.watch.next().await? {
                Some(Update::News(news)) => {
                    self.version = news.room.map_or(self.version, |room| room.version)
                }
                Some(Update::Reconnecting(outage)) if !self.manner.retries => {
                    return Err(outage);
                }
                Some(_) => {}
                None => return Err(Error::Invalid("A room closed during the run.".into())),
            }
        }
        Ok(())
    }
}

pub(crate) async fn guest(url: &str, manner: Manner) -> Result<Client, Error> {
    guest_on(manner.connect(url)?).await
}

pub(crate) async fn guest_on(visitor: Client) -> Result<Client, Error> {
    visitor.with_token(&visitor.create_guest(None).await?.token)
}

fn random_square(game: &Game) -> i32 {
    let free = (0..).zip(game.board.chars()).filter(|&(_, mark)| mark == '.');
    free.choose(&mut rand::rng()).map_or(0, |(square, _)| square)
}
