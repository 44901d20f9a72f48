//! Keeps deliveries going. Each receiver has only a share of the tries at once, so that a slow one
//! holds up no other. One transaction settles the tries that have ended and leases the next.

use std::{collections::HashMap, sync::Arc, time::Duration};

use noughts_service::{Shutdown, clock};
use noughts_store::StoreError;
use tokio::{
    sync::Notify,
    task::{self, JoinError, JoinSet},
    time::sleep,
};
use tonic::Status;

use crate::{
    sender::Sender,
    store::{Delivery, Next, Store},
};

const MOST_AT_ONCE: usize = 1024;
const MOST_FOR_ONE_RECEIVER: usize = 128;
const LOOK_INTERVAL: Duration = Duration::from_millis(200);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) struct Courier {
    store: Arc<Store>,
    sender: Arc<Sender>,
    tries: JoinSet<Next>,
    under_way: HashMap<task::Id, Arc<Delivery>>,
    ended: Vec<(Arc<Delivery>, Next)>,
}

impl Courier {
    pub(crate) fn new(store: Arc<Store>, sender: Sender) -> Self {
        let (tries, under_way, ended) = Default::default();
        Self { store, sender: Arc::new(sender), tries, under_way, ended }
    }

    pub(crate) async fn run(mut self, arrivals: Arc<Notify>, stopping: Shutdown) {
        while !stopping.is_cancelled() {
            if let Err(error) = self.round().await {
                // It is logged as it becomes a status.
                drop(Status::from(error));
                stopping.run_until_cancelled(sleep(PAUSE_AFTER_FAILURE)).await;
            }
            tokio::select! {
                Some(ended) = self.tries.join_next_with_id() => self.note(ended),
                () = arrivals.notified() => {}
                () = sleep(LOOK_INTERVAL) => {}
                () = stopping.cancelled() => {}
            }
            while let Some(ended) = self.tries.try_join_next_with_id() {
                self.note(ended);
            }
        }
        self.tries.abort_all();
        while let Some(ended) = self.tries.join_next_with_id().await {
            self.note(ended);
        }
        // If this fails, their leases run out.
        let _ = self.store.settle_and_lease(&self.ended, &[]).await;
    }

    fn note(&mut self, ended: Result<(task::Id, Next), JoinError>) {
        let (id, next) =
            ended.unwrap_or_else(|cut_short| (cut_short.id(), Next::Retry(clock::now())));
        self.ended.extend(self.under_way.remove(&id).map(|delivery| (delivery, next)));
    }

    async fn round(&mut self) -> Result<(), StoreError> {
        let shares = self.shares(self.store.receivers_due().await?);
        for delivery in self.store.settle_and_lease(&self.ended, &shares).await? {
            let delivery = Arc::new(delivery);
            let (sender, tried) = (self.sender.clone(), delivery.clone());
            let task = self.tries.spawn(async move { sender.try_once(&tried).await });
            self.under_way.insert(task.id(), delivery);
        }
        self.ended.clear();
        Ok(())
    }

    /// How many more tries each receiver may have.
    fn shares(&self, receivers: Vec<String>) -> Vec<(String, usize)> {
        let mut busy = HashMap::<&str, usize>::new();
        self.under_way.values().for_each(|it| *busy.entry(&it.receiver).or_default() += 1);
        let mut free = MOST_AT_ONCE - self.under_way.len();
        let share = |receiver: String| {
            let has = busy.get(&*receiver).copied().unwrap_or(0);
            // The less is free, the less that any one may hold, so some is left for whoever comes next.
            let share = free.div_ceil(4).min(MOST_FOR_ONE_RECEIVER).saturating_sub(has);
            free -= share;
            (share > 0).then_some((receiver, share))
        };
        receivers.into_iter().filter_map(share).collect()
    }
}
