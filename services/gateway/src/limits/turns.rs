//! Has one address's costly calls take turns, so that a burst of them queues behind itself and not in
//! front of everyone else's reads.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Address;

const AT_ONCE: usize = 2;

/// By service too, so that one which is down holds up no call to another.
#[derive(Default)]
pub(super) struct Turns(Mutex<HashMap<(Address, &'static str), Arc<Semaphore>>>);

impl Turns {
    pub(super) async fn wait(
        &self,
        address: Address,
        service: &'static str,
    ) -> Option<OwnedSemaphorePermit> {
        let new = || Arc::new(Semaphore::new(AT_ONCE));
        let turns = self.0.lock().entry((address, service)).or_insert_with(new).clone();
        turns.acquire_owned().await.ok()
    }

    pub(super) fn tidy(&self) {
        self.0.lock().retain(|_, turns| Arc::strong_count(turns) > 1);
    }
}
