//! A load generator: rooms of two players, each on their own connection, who play random legal
//! moves as fast as the server lets them, or at a given rate, and always want a rematch.
//!
//! A run fails at the first refusal, or outage that is not retried, since its figures would mean
//! little.

mod idle;
mod play;
mod room;
mod search;

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use noughts_client::Client;
pub use noughts_client::Error;

pub use crate::{
    idle::IdleLoad,
    play::{PlayLoad, PlayReport},
    search::{SearchLoad, SearchReport},
};

const SETUP_CONCURRENCY: usize = 16;

/// How the simulated players call the server.
#[derive(Clone, Copy, Default)]
pub struct ClientOptions {
    pub transport: Transport,
    /// Ask for brief replies and news.
    pub is_brief: bool,
    /// Retry as a frontend would, to measure a failover. Off by default, since a retry would hide a
    /// fault inside a slow move.
    pub retries: bool,
}

/// How commands and watches travel.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Transport {
    /// A WebSocket for each player, in binary
    Ws,
    /// A gRPC Play stream for each player
    #[default]
    Grpc,
    /// A gRPC call for each move and watch
    Unary,
}

impl ClientOptions {
    fn connect(self, url: &str) -> Result<Client, Error> {
        let client = Client::new(url)?;
        let client = match self.transport {
            Transport::Ws => client.with_websocket(),
            Transport::Grpc => client,
            Transport::Unary => client.without_play(),
        };
        let client = if self.is_brief { client.with_brief() } else { client };
        Ok(if self.retries { client } else { client.with_patience(Duration::ZERO) })
    }
}

/// Calls `make` `count` times, a few at once, with a progress bar.
async fn set_up<T, F: Future<Output = Result<T, Error>>>(
    stage: &'static str,
    count: u32,
    make: impl Fn() -> F,
) -> Result<Vec<T>, Error> {
    let bar = progress_bar(stage, count.into());
    let made = stream::iter(0..count).map(|_| make()).buffer_unordered(SETUP_CONCURRENCY);
    made.inspect(|_| bar.inc(1)).try_collect().await
}

/// A progress bar on standard error, if that is a terminal.
fn progress_bar(stage: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}% {msg}");
    let style = style.expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_prefix(stage)
        .with_finish(ProgressFinish::AndClear)
}
