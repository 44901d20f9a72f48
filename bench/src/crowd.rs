//! A crowd of strangers, each on a connection of their own, who all search at once.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use noughts_client::{
    Client, Error, SeatChoice, Update,
    v1::{FindMatchResponse, find_match_response::Progress},
};
use serde::Serialize;
use tokio::{task::JoinSet, time::Instant};

use crate::{Manner, SEATED_AT_ONCE, progress, table::guest};

pub struct Crowd(Vec<Client>);

/// What a run measured. A wait is from the start of the run until a player has their room.
#[derive(Debug, Serialize)]
pub struct CrowdReport {
    pub searchers: usize,
    pub rooms: usize,
    pub p50_ms: f64,
    pub longest_ms: f64,
}

impl Crowd {
    /// # Errors
    /// If a guest cannot be made.
    pub async fn gather(url: &str, size: u32) -> Result<Self, Error> {
        let bar = progress("gathering", size.into());
        let guests = stream::iter(0..size).map(|_| guest(url, Manner::default()));
        guests
            .buffer_unordered(SEATED_AT_ONCE)
            .inspect(|_| bar.inc(1))
            .try_collect()
            .await
            .map(Self)
    }

    /// In a pool of their own, so that no real player meets them. The rooms close by themselves, unplayed.
    ///
    /// # Errors
    /// At the first refusal or outage.
    pub async fn search(self) -> Result<CrowdReport, Error> {
        let (start, searchers) = (Instant::now(), self.0.len());
        let pool = format!("bench {:016x}", rand::random::<u64>());
        let searching =
            JoinSet::from_iter(self.0.iter().map(|it| search(it.clone(), pool.clone(), start)));
        let found: Vec<_> = searching.join_all().await.into_iter().collect::<Result<_, _>>()?;
        let (mut rooms, mut waits): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        rooms.sort();
        rooms.dedup();
        waits.sort();
        let milliseconds = |index: usize| waits.get(index).map_or(0.0, |it| it.as_millis() as f64);
        Ok(CrowdReport {
            searchers,
            rooms: rooms.len(),
            p50_ms: milliseconds(searchers / 2),
            longest_ms: milliseconds(searchers.saturating_sub(1)),
        })
    }
}

async fn search(player: Client, pool: String, start: Instant) -> Result<(String, Duration), Error> {
    let mut search = player.find_match_in(&pool, SeatChoice::default(), None);
    loop {
        match search.next().await? {
            Some(Update::News(FindMatchResponse {
                progress: Some(Progress::Room(room)), ..
            })) => {
                return Ok((room.id, start.elapsed()));
            }
            Some(Update::Reconnecting(outage)) => return Err(outage),
            Some(_) => {}
            None => return Err(Error::Invalid("A search ended with no room.".into())),
        }
    }
}
