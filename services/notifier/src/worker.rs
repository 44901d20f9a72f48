//! Runs the deliveries. One transaction stores how the finished tries went and leases the next.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use noughts_base::{Shutdown, wall_time};
use noughts_service::storage;
use tokio::{
    sync::Notify,
    task::{self, JoinError, JoinSet},
    time::sleep,
};

use crate::{
    limiter::ReceiverLimiter,
    sender::Sender,
    store::{Delivery, NextStep, Store},
};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(crate) struct DeliveryWorker {
    store: Store,
    sender: Arc<Sender>,
    tries: JoinSet<NextStep>,
    in_flight: HashMap<task::Id, (Arc<Delivery>, Instant)>,
    limiter: ReceiverLimiter,
    ended: Vec<(Arc<Delivery>, NextStep)>,
}

impl DeliveryWorker {
    pub(crate) fn new(store: Store, sender: Sender) -> Self {
        let (tries, in_flight, limiter, ended) = Default::default();
        Self { store, sender: Arc::new(sender), tries, in_flight, limiter, ended }
    }

    pub(crate) async fn run(mut self, arrivals: Arc<Notify>, stopping: Shutdown) {
        while !stopping.is_cancelled() {
            if self.round().await.is_err() {
                stopping.run_until_cancelled(sleep(PAUSE_AFTER_FAILURE)).await;
            }
            tokio::select! {
                Some(ended) = self.tries.join_next_with_id() => self.record(ended),
                () = arrivals.notified() => {}
                () = sleep(POLL_INTERVAL) => {}
                () = stopping.cancelled() => {}
            }
            while let Some(ended) = self.tries.try_join_next_with_id() {
                self.record(ended);
            }
        }
        self.tries.abort_all();
        while let Some(ended) = self.tries.join_next_with_id().await {
            self.record(ended);
        }
        // If this fails, the deliveries are tried again when their leases expire.
        let _ = self.store.settle_and_lease(&self.ended, &[]).await;
    }

    fn record(&mut self, ended: Result<(task::Id, NextStep), JoinError>) {
        let (id, next) =
            ended.unwrap_or_else(|cut_short| (cut_short.id(), NextStep::Retry(wall_time())));
        if let Some((delivery, start)) = self.in_flight.remove(&id) {
            self.limiter.record(&delivery.receiver, start.elapsed());
            self.ended.push((delivery, next));
        }
    }

    async fn round(&mut self) -> storage::Result<()> {
        let mut due = self.store.receivers_due().await?;
        due.retain(|receiver| !self.sender.is_backing_off(receiver));
        let shares =
            self.limiter.allocate(due, self.in_flight.values().map(|(it, _)| &*it.receiver));
        for delivery in self.store.settle_and_lease(&self.ended, &shares).await? {
            let delivery = Arc::new(delivery);
            let (sender, tried) = (self.sender.clone(), delivery.clone());
            let task = self.tries.spawn(async move { sender.try_once(&tried).await });
            self.in_flight.insert(task.id(), (delivery, Instant::now()));
        }
        self.ended.clear();
        Ok(())
    }
}
