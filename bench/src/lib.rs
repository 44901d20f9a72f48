//! A load generator: rooms of two players, each on a connection of their own, who play random legal
//! moves as fast as the server lets them, or at a given rate, and always want a rematch.

mod crowd;
mod idle;
mod table;

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use hdrhistogram::Histogram;
use indicatif::{ProgressBar, ProgressStyle};
use noughts_client::Client;
pub use noughts_client::Error;
use serde::Serialize;
use tokio::{
    sync::mpsc,
    task::JoinSet,
    time::{Instant, interval},
};

use crate::table::{Sample, Table};
pub use crate::{
    crowd::{Crowd, CrowdReport},
    idle::Idlers,
};

const SEATED_AT_ONCE: usize = 16;
/// The share of the run that the rate and the percentiles leave out.
const WARM_UP: f64 = 0.1;

/// What a run measured. A move's time is from sending it until the opponent's stream shows it.
#[derive(Debug, Serialize)]
pub struct Report {
    pub rooms: u32,
    pub seconds: f64,
    /// Of the whole run, warm-up included.
    pub moves: u64,
    pub moves_per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    /// The longest that any room went without a move.
    pub longest_pause_ms: f64,
}

/// How players call.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// A call for each command and watch, rather than `Play`.
    pub unary: bool,
    /// As a frontend would, to measure a failover. Otherwise a retry would hide a fault inside a slow move.
    pub retries: bool,
}

/// What to play.
#[derive(Clone, Copy)]
pub struct Load {
    pub rooms: u32,
    /// In each room. A move then counts once they have seen it too.
    pub spectators: u32,
    pub moves_per_second: Option<u32>,
    pub duration: Duration,
}

impl Manner {
    fn connect(self, url: &str) -> Result<Client, Error> {
        let client = Client::new(url)?;
        let client = if self.unary { client.without_play() } else { client };
        Ok(if self.retries { client } else { client.with_patience(Duration::ZERO) })
    }
}

/// Loads the server at `url`. Progress goes to standard error, if that is a terminal.
///
/// # Errors
/// At the first refusal, or outage that is not retried, since the figures would then mean little.
pub async fn run(url: &str, load: Load, manner: Manner) -> Result<Report, Error> {
    let Load { rooms, spectators, moves_per_second, duration } = load;
    let seating = progress("seating", rooms.into());
    let tables: Vec<_> = stream::iter(0..rooms)
        .map(|_| Table::seat(url, spectators, manner))
        .buffer_unordered(SEATED_AT_ONCE)
        .inspect(|_| seating.inc(1))
        .try_collect()
        .await?;
    seating.finish_and_clear();

    let start = Instant::now();
    let warm = start + duration.mul_f64(WARM_UP);
    let (sender, mut samples) = mpsc::unbounded_channel();
    let pace = moves_per_second.map(|rate| Duration::from_secs(rooms.into()) / rate);
    let mut playing: JoinSet<_> = tables
        .into_iter()
        .map(|table| table.play(start + duration, pace, sender.clone()))
        .collect();

    let bar = progress("playing", duration.as_millis().try_into().unwrap_or(u64::MAX));
    let mut micros = Histogram::<u64>::new(3).expect("three digits is a valid precision");
    let (mut moves, mut ticks) = (0, interval(Duration::from_millis(100)));
    let mut longest_pause = Duration::ZERO;
    while !playing.is_empty() {
        ticks.tick().await;
        while let Some(finished) = playing.try_join_next() {
            finished.expect("a table does not panic")?;
        }
        while let Ok(Sample { sent, took, pause }) = samples.try_recv() {
            moves += 1;
            longest_pause = longest_pause.max(pause);
            if sent >= warm {
                micros += u64::try_from(took.as_micros()).unwrap_or(u64::MAX);
            }
        }
        bar.set_position(start.elapsed().as_millis().try_into().unwrap_or(u64::MAX));
        bar.set_message(format!("{moves} moves"));
    }
    bar.finish_and_clear();

    let milliseconds = |quantile| micros.value_at_quantile(quantile) as f64 / 1000.0;
    Ok(Report {
        rooms,
        seconds: duration.as_secs_f64(),
        moves,
        moves_per_second: (micros.len() as f64 / (duration.as_secs_f64() * (1.0 - WARM_UP)))
            .round(),
        p50_ms: milliseconds(0.5),
        p99_ms: milliseconds(0.99),
        longest_pause_ms: longest_pause.as_micros() as f64 / 1000.0,
    })
}

fn progress(stage: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}% {msg}");
    let style = style.expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_prefix(stage)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
