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

use crate::ClientOptions;

/// The timing of one move.
pub(crate) struct Sample {
    pub sent: Instant,
    /// From sending the move until the opponent saw it.
    pub took: Duration,
    /// The time between seeing the room's previous move and seeing this one.
    pub pause: Duration,
}

pub(crate) struct BenchRoom {
    x: Player,
    o: Player,
    spectators: Vec<Player>,
    room: Room,
}

struct Player {
    client: Client,
    watch: Watch<WatchRoomResponse>,
    version: i64,
    options: ClientOptions,
}

impl BenchRoom {
    pub(crate) async fn seat(
        url: &str,
        spectators: u32,
        options: ClientOptions,
    ) -> Result<Self, Error> {
        let (x, o) = try_join!(guest(url, options), guest(url, options))?;
        let invite = x.create_invite(SeatChoice::default(), None).await?;
        let room = o.accept_invite(&invite.id, SeatChoice::default()).await?;
        let watching = |client| Player::watching(client, &room, options);
        let (x, o) = try_join!(watching(x), watching(o))?;
        let spectator = async |_| watching(guest(url, options).await?).await;
        let spectators = try_join_all((0..spectators).map(spectator)).await?;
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
        while Instant::now().max(next_move) < end {
            let Self { x, o, spectators, room } = &mut self;
            let Some(game) = room.game.as_ref().filter(|game| game.result.is_none()) else {
                x.client.offer_rematch(room).await?;
                let version = o.client.offer_rematch(room).await?.version;
                *room = x.next_room(version).await?;
                continue;
            };
            let (mover, other) = if game.turn() == Mark::X { (x, o) } else { (o, x) };
            // Like a person, the mover first sees the board that they are to play on.
            mover.wait_for_version(room.version).await?;
            if let Some(pace) = pace {
                sleep_until(next_move).await;
                next_move += pace;
            }
            let sent = Instant::now();
            let seen = async {
                for spectator in spectators {
                    spectator.wait_for_version(room.version + 1).await?;
                }
                Ok((other.next_room(room.version + 1).await?, sent.elapsed()))
            };
            let (_, (after, took)) =
                try_join!(mover.client.make_move(room, random_square(game)), seen)?;
            *room = after;
            let pause = sent + took - std::mem::replace(&mut last_seen, sent + took);
            // The receiver is gone once another room has failed.
            let _ = samples.send(Sample { sent, took, pause });
        }
        if self.room.game.as_ref().is_some_and(|game| game.result.is_none()) {
            self.x.client.resign(&self.room).await?;
        }
        self.x.client.close_room(&self.room.id).await.map(drop)
    }
}

impl Player {
    async fn watching(client: Client, room: &Room, options: ClientOptions) -> Result<Self, Error> {
        let watch = client.watch_room(&room.id, None);
        let mut player = Self { client, watch, version: 0, options };
        player.wait_for_version(room.version).await?;
        Ok(player)
    }

    async fn wait_for_version(&mut self, version: i64) -> Result<(), Error> {
        if self.version < version {
            self.next_room(version).await?;
        }
        Ok(())
    }

    /// The first room that the watch has yet to show, of `version` or later.
    async fn next_room(&mut self, version: i64) -> Result<Room, Error> {
        loop {
            match self.watch.next().await? {
                Some(Update::News(WatchRoomResponse { room: Some(room), .. })) => {
                    self.version = room.version;
                    if room.version >= version {
                        return Ok(room);
                    }
                }
                Some(Update::Reconnecting(outage)) if !self.options.retries => return Err(outage),
                Some(_) => {}
                None => return Err(Error::Invalid("A room closed during the run.".into())),
            }
        }
    }
}

pub(crate) async fn guest(url: &str, options: ClientOptions) -> Result<Client, Error> {
    let visitor = options.connect(url)?;
    visitor.with_token(&visitor.create_guest(None).await?.token)
}

fn random_square(game: &Game) -> i32 {
    let free = (0..).zip(game.board.chars()).filter(|&(_, mark)| mark == '.');
    free.choose(&mut rand::rng()).map_or(0, |(square, _)| square)
}
