//! `noughts bench`: runs a load, and prints what it measured.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::{Result, anyhow};
use noughts_bench::{
    ClientOptions, Error, IdleLoad, PlayLoad, PlayReport, SearchLoad, SearchReport, Transport,
};

use crate::{args::BenchFlags, process};

pub(crate) async fn run(flags: BenchFlags) -> Result<()> {
    process::allow_many_connections();
    let text = match flags.pairs {
        Some(pairs) => search(&flags, pairs).await,
        None if flags.idle => return idle(&flags).await,
        None => play(&flags).await,
    };
    let text = text.map_err(|error| match error.downcast_ref() {
        Some(Error::Unavailable(why)) => {
            anyhow!("{why} Check that `noughts serve` is running at {}.", flags.url)
        }
        Some(Error::Limited { message, .. }) => {
            anyhow!("{message} Start the server with --rate-limit off.")
        }
        _ => error,
    })?;
    Ok(writeln!(io::stdout(), "{text}")?)
}

async fn play(flags: &BenchFlags) -> Result<String> {
    let load =
        PlayLoad::seat(&flags.url, flags.rooms, flags.spectators, client_options(flags)).await?;
    // Whoever measures the server can start here.
    writeln!(io::stderr(), "seated {} rooms", flags.rooms)?;
    let report = load.play(Duration::from_secs(flags.seconds.into()), flags.rate).await?;
    if flags.json {
        return Ok(serde_json::to_string(&report)?);
    }
    let PlayReport { rooms, moves, moves_per_second, p50_ms, p99_ms, longest_pause_ms, .. } =
        report;
    Ok(format!(
        "{moves} moves in {rooms} rooms, {moves_per_second} a second\n\
         the opponent saw a move after {p50_ms:.2} ms (median), {p99_ms:.2} ms (99th percentile)\n\
         no room went without a move for more than {longest_pause_ms:.0} ms"
    ))
}

async fn idle(flags: &BenchFlags) -> Result<()> {
    let load =
        IdleLoad::seat(&flags.url, flags.rooms, flags.connections, client_options(flags)).await?;
    let watches = load.watches();
    if flags.json {
        writeln!(io::stdout(), "{}", serde_json::json!({ "watches": watches }))?;
    } else {
        writeln!(io::stdout(), "{watches} watches are open")?;
    }
    Ok(load.hold(Duration::from_secs(flags.seconds.into())).await?)
}

fn client_options(flags: &BenchFlags) -> ClientOptions {
    let transport = if flags.unary { Transport::Unary } else { flags.transport };
    ClientOptions { transport, is_brief: flags.brief, retries: flags.retry }
}

async fn search(flags: &BenchFlags, pairs: u32) -> Result<String> {
    let load = SearchLoad::create_guests(&flags.url, 2 * pairs, client_options(flags)).await?;
    writeln!(io::stderr(), "{} guests are about to search", 2 * pairs)?;
    let report = load.search().await?;
    if flags.json {
        return Ok(serde_json::to_string(&report)?);
    }
    let SearchReport { searchers, rooms, p50_ms, longest_ms } = report;
    Ok(format!(
        "{searchers} players had {rooms} rooms after {longest_ms} ms, and half of them after {p50_ms} ms"
    ))
}
