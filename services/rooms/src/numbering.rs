//! The task that moves finished games into the feed and their players' histories.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use crate::{clock::Clock, store::Store};

/// Games that end within this time are numbered together.
const GATHER_FOR: Duration = Duration::from_millis(200);
/// How soon the games of a replica that has died are numbered, or a failure is tried again.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Leaves the database to the moves between two batches of old games.
const BACKFILL_PAUSE: Duration = Duration::from_millis(5);

/// Runs until it is dropped. `game_ends` is notified by each commit here that ends a game.
pub(crate) async fn number_results(store: Store, clock: Arc<Clock>, game_ends: Arc<Notify>) {
    let mut has_old_games = true;
    loop {
        while store.number_results(clock.wall_time()).await.unwrap_or(false) {}
        if has_old_games && let Ok(has_more) = store.backfill_histories().await {
            has_old_games = has_more;
            sleep(BACKFILL_PAUSE).await;
        } else if timeout(POLL_INTERVAL, game_ends.notified()).await.is_ok() {
            sleep(GATHER_FOR).await;
        }
    }
}
