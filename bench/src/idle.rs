//! Idle load: players who only watch, to measure what they cost a server.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use noughts_client::{Client, Error, SeatChoice, Update, Watch, v1::WatchRoomResponse};
use tokio::{
    task::JoinSet,
    time::{Instant, timeout_at},
    try_join,
};

use crate::{ClientOptions, SETUP_CONCURRENCY, Transport};

/// The server's limit on one player's open rooms.
const MAX_ROOMS_PER_PLAYER: u32 = 500;

/// Both players' watches of each room, which are read until this is dropped.
pub struct IdleLoad(JoinSet<Result<(), Error>>);

impl IdleLoad {
    /// Each player has their own connection, unless `connections` gives a number to share.
    pub async fn seat(
        url: &str,
        rooms: u32,
        connections: Option<u32>,
        options: ClientOptions,
    ) -> Result<Self, Error> {
        let shared = (0..connections.unwrap_or(0))
            .map(|_| options.connect(url))
            .collect::<Result<Vec<_>, _>>()?;
        let mut shared = shared.iter().cycle().cloned();
        let rooms_each =
            connections.map_or(1, |count| (2 * rooms).div_ceil(count).min(MAX_ROOMS_PER_PLAYER));
        let pairs = (0..rooms).step_by(rooms_each as usize).map(|first| {
            let [x, o] = [(); 2].map(|()| shared.next().map_or_else(|| options.connect(url), Ok));
            async move { watch_rooms(rooms_each.min(rooms - first), [x?, o?], url, options).await }
        });
        let watches: Vec<_> =
            stream::iter(pairs).buffer_unordered(4 * SETUP_CONCURRENCY).try_concat().await?;
        let read = move |mut watch: Watch<_>| async move {
            while let Some(update) = watch.next().await? {
                if let Update::Reconnecting(outage) = update
                    && !options.retries
                {
                    return Err(outage);
                }
            }
            Ok(())
        };
        Ok(Self(watches.into_iter().map(read).collect()))
    }

    /// Keeps the watches open for a while, and fails as soon as one does.
    pub async fn hold(mut self, duration: Duration) -> Result<(), Error> {
        let end = Instant::now() + duration;
        while let Ok(Some(ended)) = timeout_at(end, self.0.join_next()).await {
            ended.expect("a watch does not panic")?;
        }
        Ok(())
    }

    pub fn watches(&self) -> usize {
        self.0.len()
    }
}

async fn watch_rooms(
    count: u32,
    visitors: [Client; 2],
    url: &str,
    options: ClientOptions,
) -> Result<Vec<Watch<WatchRoomResponse>>, Error> {
    let sit = async |visitor: &Client| {
        let token = visitor.create_guest(None).await?.token;
        let player = visitor.with_token(&token)?;
        // A player on a WebSocket must not keep the gRPC connection that seated them.
        let watcher = match options.transport {
            Transport::Ws => options.connect(url)?.with_token(&token)?,
            Transport::Grpc | Transport::Unary => player.clone(),
        };
        Ok::<_, Error>((player, watcher))
    };
    let ((x, x_watcher), (o, o_watcher)) = try_join!(sit(&visitors[0]), sit(&visitors[1]))?;
    let mut watches = Vec::new();
    for _ in 0..count {
        let invite = x.create_invite(SeatChoice::default(), None).await?;
        o.accept_invite(&invite.id, SeatChoice::default()).await?;
        for player in [&x_watcher, &o_watcher] {
            let mut watch = player.watch_room(&invite.id, None);
            if let Some(Update::Reconnecting(outage)) = watch.next().await? {
                return Err(outage);
            }
            watches.push(watch);
        }
    }
    Ok(watches)
}
