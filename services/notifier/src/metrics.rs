//! This service's metrics.

use std::time::Duration;

use noughts_base::{
    observe::{is_on, meter},
    wall_time,
};
use opentelemetry::{
    KeyValue,
    metrics::{Counter, Histogram},
};
use strum::{IntoStaticStr, VariantArray};
use tokio::time::sleep;

use crate::store::{Delivery, Store};

const GAUGE_INTERVAL: Duration = Duration::from_secs(5);

/// How one try at a delivery ended.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Outcome {
    Delivered,
    Failed,
    /// A push service did not accept our signature.
    Refused,
    /// The player has the room open.
    Held,
    /// The notice is no longer true, or no longer wanted.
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
        // Start each series at 0, since Prometheus cannot see the increase that creates one.
        for outcome in Outcome::VARIANTS {
            tries.add(0, &[channel(true), outcome.attribute()]);
            tries.add(0, &[channel(false), outcome.attribute()]);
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
            self.lag.record(delivery.ready_time.until(wall_time()).as_secs_f64(), &[channel]);
        }
    }
}

/// Runs until it is dropped, or returns at once if telemetry is off.
pub(crate) async fn update_gauges(store: Store) {
    let waiting = (meter().i64_gauge("noughts.notices.waiting"))
        .with_description("Deliveries that are stored")
        .build();
    while is_on() {
        if let Ok(count) = store.count_deliveries().await {
            waiting.record(count, &[]);
        }
        sleep(GAUGE_INTERVAL).await;
    }
}
