//! This service's metrics.

use std::{sync::Arc, time::Duration};

use noughts_service::{
    clock::{self, between},
    observe::{is_on, meter},
};
use opentelemetry::{
    KeyValue,
    metrics::{Counter, Histogram},
};
use strum::{IntoStaticStr, VariantArray};
use tokio::time::sleep;

use crate::store::{Delivery, Store};

const CENSUS_INTERVAL: Duration = Duration::from_secs(5);

/// Of one try.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Outcome {
    Delivered,
    Failed,
    /// The player has the room open.
    Held,
    /// It is no longer true, or no longer wanted.
    Dropped,
    Expired,
}

pub(crate) struct Instruments {
    tries: Counter<u64>,
    lag: Histogram<f64>,
}

impl Outcome {
    pub(crate) fn attribute(self) -> KeyValue {
        KeyValue::new("noughts.notice.outcome", <&str>::from(self))
    }
}

pub(crate) fn channel(is_the_webhook: bool) -> KeyValue {
    KeyValue::new("noughts.notice.channel", if is_the_webhook { "webhook" } else { "push" })
}

impl Instruments {
    pub(crate) fn new() -> Self {
        let tries = (meter().u64_counter("noughts.notices"))
            .with_description("Tries at delivering a notice")
            .build();
        // Prometheus cannot see the step that first makes a series.
        for outcome in Outcome::VARIANTS {
            [true, false]
                .into_iter()
                .for_each(|it| tries.add(0, &[channel(it), outcome.attribute()]));
        }
        let lag = (meter().f64_histogram("noughts.notices.lag").with_unit("s"))
            .with_description("Time from when a notice could be sent until it was delivered")
            .with_boundaries(vec![0.25, 0.5, 1.0, 2.5, 10.0, 30.0, 120.0, 600.0, 3600.0, 86_400.0])
            .build();
        Self { tries, lag }
    }

    pub(crate) fn count(&self, delivery: &Delivery, outcome: Outcome) {
        let channel = channel(delivery.is_for_the_webhook());
        self.tries.add(1, &[channel.clone(), outcome.attribute()]);
        if outcome == Outcome::Delivered {
            self.lag.record(between(delivery.ready_time, clock::now()).as_secs_f64(), &[channel]);
        }
    }
}

/// Runs until it is dropped, if anything is observed.
pub(crate) async fn take_censuses(store: Arc<Store>) {
    let waiting = (meter().i64_gauge("noughts.notices.waiting"))
        .with_description("Deliveries that are stored")
        .build();
    while is_on() {
        if let Ok(count) = store.count_deliveries().await {
            waiting.record(count, &[]);
        }
        sleep(CENSUS_INTERVAL).await;
    }
}
