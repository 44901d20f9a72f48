//! The `noughts` binary: settings and wiring only.

mod admin;
mod args;
mod backup;
mod config;
mod copy;
mod kept_secret;
mod port;
mod process;
mod serve;

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use noughts_bench::OnOutage;

use crate::args::{BenchFlags, Command, PlayFlags};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let command = match args::parse() {
        Ok(command) => command,
        Err(mistake) => return fail(&mistake, 2),
    };
    let runtime = tokio::runtime::Runtime::new().context("cannot start the runtime");
    let outcome = runtime.and_then(|runtime| {
        let outcome = runtime.block_on(run(command));
        // A look-up in DNS cannot be cancelled, and must not hold up the exit.
        runtime.shutdown_timeout(Duration::from_secs(1));
        outcome
    });
    outcome.map_or_else(|error| fail(&format!("{error:#}"), 1), |()| ExitCode::SUCCESS)
}

async fn run(command: Command) -> Result<()> {
    match command {
        Command::Serve(flags) => serve::run(flags.service, flags.settings.resolve()?).await,
        Command::Play(PlayFlags { link, url, profile }) => {
            Ok(noughts_terminal::run(link.as_deref(), &url, &profile).await?)
        }
        Command::Bench(flags) => bench(flags).await,
        Command::Copy(flags) => copy::run(flags.resolve()?).await,
        Command::Admin(flags) => {
            admin::run(flags.settings.resolve()?, flags.action, flags.json).await
        }
        Command::Backup(flags) => backup::run(flags.settings.resolve()?, &flags.folder).await,
    }
}

async fn bench(BenchFlags { url, rooms, seconds, retry, json }: BenchFlags) -> Result<()> {
    process::allow_many_connections();
    let on_outage = if retry { OnOutage::Retry } else { OnOutage::Stop };
    let report = noughts_bench::run(&url, rooms, Duration::from_secs(seconds.into()), on_outage)
        .await
        .map_err(|error| match error {
            noughts_bench::Error::Unavailable(why) => {
                anyhow!("{why} Check that `noughts serve` is running at {url}.")
            }
            other => other.into(),
        })?;
    let text = if json {
        serde_json::to_string(&report)?
    } else {
        let noughts_bench::Report {
            moves, moves_per_second, p50_ms, p99_ms, longest_pause_ms, ..
        } = report;
        format!(
            "{moves} moves in {rooms} rooms, {moves_per_second} a second\n\
             the opponent saw a move after {p50_ms:.2} ms (median), {p99_ms:.2} ms (99th percentile)\n\
             no room went without a move for more than {longest_pause_ms:.0} ms"
        )
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints one line, whatever a file name or a server put into the message.
fn fail(message: &str, code: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "noughts: {}", message.replace(char::is_control, " "));
    ExitCode::from(code)
}
