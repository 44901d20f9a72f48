//! Move load: many rooms that play at once.

use std::time::Duration;

use hdrhistogram::Histogram;
use noughts_client::Error;
use serde::Serialize;
use tokio::{
    sync::mpsc,
    task::JoinSet,
    time::{Instant, interval},
};

use crate::{
    ClientOptions, progress_bar,
    room::{BenchRoom, Sample},
    set_up,
};

/// The share of the run that the rate and the percentiles leave out.
const WARM_UP: f64 = 0.1;

/// What a run measured. A move's time is from sending it until the opponent's stream shows it.
#[derive(Debug, Serialize)]
pub struct PlayReport {
    pub rooms: u32,
    pub seconds: f64,
    /// Moves in the whole run, warm-up included.
    pub moves: u64,
    pub moves_per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    /// The longest that any room went without a move.
    pub longest_pause_ms: f64,
}

pub struct PlayLoad(Vec<BenchRoom>);

impl PlayLoad {
    /// With `spectators` in each room, a move counts once they have seen it too.
    pub async fn seat(
        url: &str,
        rooms: u32,
        spectators: u32,
        options: ClientOptions,
    ) -> Result<Self, Error> {
        set_up("seating", rooms, || BenchRoom::seat(url, spectators, options)).await.map(Self)
    }

    pub async fn play(
        self,
        duration: Duration,
        moves_per_second: Option<u32>,
    ) -> Result<PlayReport, Error> {
        let rooms = self.0.len() as u32;
        let start = Instant::now();
        let warm_up_end = start + duration.mul_f64(WARM_UP);
        let (sender, mut samples) = mpsc::unbounded_channel();
        let pace = moves_per_second.map(|rate| Duration::from_secs(rooms.into()) / rate);
        let play = |room: BenchRoom| room.play(start + duration, pace, sender.clone());
        let mut playing = JoinSet::from_iter(self.0.into_iter().map(play));

        let bar = progress_bar("playing", duration.as_millis().try_into().unwrap_or(u64::MAX));
        let mut micros = Histogram::<u64>::new(3).expect("three digits is a valid precision");
        let (mut moves, mut ticks) = (0, interval(Duration::from_millis(100)));
        let mut longest_pause = Duration::ZERO;
        while !playing.is_empty() {
            ticks.tick().await;
            while let Some(finished) = playing.try_join_next() {
                finished.expect("a room's task does not panic")?;
            }
            while let Ok(Sample { sent, took, pause }) = samples.try_recv() {
                moves += 1;
                longest_pause = longest_pause.max(pause);
                if sent >= warm_up_end {
                    micros += u64::try_from(took.as_micros()).unwrap_or(u64::MAX);
                }
            }
            bar.set_position(start.elapsed().as_millis().try_into().unwrap_or(u64::MAX));
            bar.set_message(format!("{moves} moves"));
        }
        bar.finish_and_clear();

        let milliseconds = |quantile| micros.value_at_quantile(quantile) as f64 / 1000.0;
        let measured_seconds = duration.as_secs_f64() * (1.0 - WARM_UP);
        Ok(PlayReport {
            rooms,
            seconds: duration.as_secs_f64(),
            moves,
            moves_per_second: (micros.len() as f64 / measured_seconds).round(),
            p50_ms: milliseconds(0.5),
            p99_ms: milliseconds(0.99),
            longest_pause_ms: longest_pause.as_micros() as f64 / 1000.0,
        })
    }
}
