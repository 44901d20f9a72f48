//! A load generator: rooms of two players, each on a connection of their own, who play random legal
//! moves as fast as the server lets them, or at a given rate, and always want a rematch.

mod crowd;
mod hall;
mod idle;
mod table;

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use noughts_client::Client;
pub use noughts_client::Error;

pub use crate::{
    crowd::{Crowd, CrowdReport},
    hall::{Hall, Report},
    idle::Idlers,
};

const SEATED_AT_ONCE: usize = 16;

/// How players call.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// A call for each command and watch, rather than `Play`.
    pub unary: bool,
    /// As a frontend would, to measure a failover. Otherwise a retry would hide a fault inside a slow move.
    pub retries: bool,
}

impl Manner {
    fn connect(self, url: &str) -> Result<Client, Error> {
        let client = Client::new(url)?;
        let client = if self.unary { client.without_play() } else { client };
        Ok(if self.retries { client } else { client.with_patience(Duration::ZERO) })
    }
}

/// On standard error, if that is a terminal.
fn progress(stage: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}% {msg}");
    let style = style.expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_prefix(stage)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
