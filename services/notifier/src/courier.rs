//! Keeps deliveries going. One transaction settles the tries that have ended and leases the next.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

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
    shares::Shares,
    store::{Delivery, Next, Store},
};

const LOOK_INTERVAL: Duration = Duration::from_millis(200);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) struct Courier {
    store: Arc<Store>,
    sender: Arc<Sender>,
    tries: JoinSet<Next>,
    under_way: HashMap<task::Id, (Arc<Delivery>, Instant)>,
    shares: Shares,
    ended: Vec<(Arc<Delivery>, Next)>,
}

impl Courier {
    pub(crate) fn new(store: Arc<Store>, sender: Sender) -> Self {
        let (tries, under_way, shares, ended) = Default::default();
        Self { store, sender: Arc::new(sender), tries, under_way, shares, ended }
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
        if let Some((delivery, start)) = self.under_way.remove(&id) {
            self.shares.note(&delivery.receiver, start.elapsed());
            self.ended.push((delivery, next));
        }
    }

    async fn round(&mut self) -> Result<(), StoreError> {
        let due = self.store.receivers_due().await?;
        let shares = self.shares.deal(due, self.under_way.values().map(|(it, _)| &*it.receiver));
        for delivery in self.store.settle_and_lease(&self.ended, &shares).await? {
            let delivery = Arc::new(delivery);
            let (sender, tried) = (self.sender.clone(), delivery.clone());
            let task = self.tries.spawn(async move { sender.try_once(&tried).await });
            self.under_way.insert(task.id(), (delivery, Instant::now()));
        }
        self.ended.clear();
        Ok(())
    }
}
