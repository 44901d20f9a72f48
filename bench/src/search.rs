//! Matchmaking load: many guests, each on their own connection, who all search at once.

use std::time::Duration;

use noughts_client::{Client, Error, SeatChoice, Update, v1::find_match_response::Progress};
use serde::Serialize;
use tokio::{task::JoinSet, time::Instant};

use crate::{ClientOptions, room::guest, set_up};

pub struct SearchLoad(Vec<Client>);

/// What a run measured. A wait is from the start of the run until a player has their room.
#[derive(Debug, Serialize)]
pub struct SearchReport {
    pub searchers: usize,
    pub rooms: usize,
    pub p50_ms: f64,
    pub longest_ms: f64,
}

impl SearchLoad {
    pub async fn create_guests(
        url: &str,
        count: u32,
        options: ClientOptions,
    ) -> Result<Self, Error> {
        set_up("gathering", count, || guest(url, options)).await.map(Self)
    }

    /// Searches in a private pool, away from real players. The rooms expire unplayed.
    pub async fn search(self) -> Result<SearchReport, Error> {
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
        Ok(SearchReport {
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
            Some(Update::News(news)) => {
                if let Some(Progress::Room(room)) = news.progress {
                    return Ok((room.id, start.elapsed()));
                }
            }
            Some(Update::Reconnecting(outage)) => return Err(outage),
            Some(_) => {}
            None => return Err(Error::Invalid("A search ended with no room.".into())),
        }
    }
}
