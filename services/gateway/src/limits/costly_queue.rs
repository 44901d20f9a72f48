//! Queues each address's costly calls, so that a burst of them waits behind itself and not in front
//! of everyone else's reads.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::address::Address;

const MAX_CONCURRENT_CALLS: usize = 2;

/// Keyed by service too, so that a service which is down holds up no call to another.
#[derive(Default)]
pub(super) struct CostlyQueue(Mutex<HashMap<(Address, &'static str), Arc<Semaphore>>>);

impl CostlyQueue {
    pub(super) async fn wait(
        &self,
        address: Address,
        service: &'static str,
    ) -> Option<OwnedSemaphorePermit> {
        let new = || Arc::new(Semaphore::new(MAX_CONCURRENT_CALLS));
        let semaphore = self.0.lock().entry((address, service)).or_insert_with(new).clone();
        semaphore.acquire_owned().await.ok()
    }

    pub(super) fn evict_idle(&self) {
        self.0.lock().retain(|_, semaphore| Arc::strong_count(semaphore) > 1);
    }
}
