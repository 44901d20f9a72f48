//! Clients search, play, retry and watch through two gateways while parts of the deployment fail. Then a
//! checker judges what they were told against what is stored.
//!
//! `FAULTS` and `SEED` make a longer or another run, and `ONLY=FailOver` one of the kinds that have
//! that in their name. The seed fixes the faults and the players'
//! choices, though not how they interleave. `GIVE_BACK=0` runs servers that give no outage back,
//! and it can then take some dozens of faults until one ends a game.

mod absentees;
mod checker;
mod database;
mod history;
mod nemesis;
mod players;
mod prompt_players;
mod reader;
mod strangers;

use std::{
    env,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Instant,
};

use tokio::task::{JoinSet, spawn_blocking};

use self::{
    history::History,
    nemesis::{Deployment, KINDS},
    players::{Crowd, Pair},
    prompt_players::PromptPair,
    reader::Reader,
    strangers::Stranger,
};
use crate::harness::Receiver;

const PAIRS: u64 = 24;
const STRANGERS: u64 = 16;
const PROMPT_PAIRS: u64 = 6;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn no_fault_breaks_a_promise() {
    let (faults, seed) = (setting("FAULTS", KINDS.len() as u64), setting("SEED", 1));
    let only = env::var("ONLY").unwrap_or_default();
    let kinds =
        Vec::from_iter(KINDS.into_iter().filter(|kind| format!("{kind:?}").contains(&only)));
    let hook = Receiver::start().await;
    let (started, mut deployment) =
        (Instant::now(), Deployment::start(&hook, setting("GIVE_BACK", 1) != 0));
    let crowd = Arc::new(Crowd::new(deployment.gateway_urls()));
    let mut prompt = JoinSet::new();
    for pair in 0..PROMPT_PAIRS {
        let (gateways, is_timed) = (deployment.direct_gateway_urls(), pair % 3 != 0);
        prompt.spawn(
            PromptPair::sit_down(&gateways, seed * PROMPT_PAIRS + pair, is_timed)
                .await
                .play(crowd.clone()),
        );
    }
    let playing: JoinSet<_> = (0..PAIRS)
        .map(|pair| Pair::play(crowd.clone(), seed * PAIRS + pair, pair % 3 == 0))
        .collect();
    let searching: JoinSet<_> = (0..STRANGERS / 2)
        .map(|two| Stranger::play_as_two(crowd.clone(), seed * STRANGERS + two))
        .collect();
    let reading = tokio::spawn(Reader::follow(crowd.clone(), deployment.gateway_urls()));
    let leaving = tokio::spawn(absentees::come_and_go(crowd.clone()));

    let playing_crowd = crowd.clone();
    let injecting = spawn_blocking(move || {
        let injected = deployment.inject(&kinds, faults, seed, &playing_crowd);
        (deployment, injected)
    });
    let (mut deployment, injected) = injecting.await.unwrap();
    crowd.is_leaving.store(true, Relaxed);
    let (pairs, strangers) = (playing.join_all().await, searching.join_all().await);

    let mut history = History { prompt_pairs: prompt.join_all().await, ..History::default() };
    let outages = deployment.outages().await;
    absentees::read_back(leaving.await.unwrap(), &hook, &mut history).await;

    // What is read back must come from the disk, and from no cache.
    deployment.crash_everything();
    for pair in pairs {
        pair.read_back(&mut history).await;
    }
    for stranger in strangers.into_iter().flatten() {
        stranger.read_back(&mut history).await;
    }
    reading.await.unwrap().read_back(&mut history).await;
    println!(
        "seed {seed}, {} seconds: {injected:?}\n{}\n{outages} outages, {} calls failed as unavailable, and {} streams broke",
        started.elapsed().as_secs(),
        history.summary(),
        crowd.failed_calls.load(Relaxed),
        crowd.broken_streams.load(Relaxed),
    );
    assert_eq!(checker::broken_promises(&history), []);
    assert_eq!(u64::from(injected.values().sum::<u32>()), faults, "play came to a halt");
    assert!(crowd.failed_calls.load(Relaxed) > 0, "the faults reached nobody");
}
