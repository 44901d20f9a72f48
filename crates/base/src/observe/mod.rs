//! Traces and metrics, through OpenTelemetry's API. Where they go is the binary's business.
//!
//! No span or metric may be given a token, a name or an error's message, which can quote a caller.

mod span;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use opentelemetry::{
    global,
    metrics::{Histogram, Meter},
};

pub use self::span::{Span, TraceParent, Wait, describe_current_span};

static IS_ON: AtomicBool = AtomicBool::new(false);

/// Call this once the providers are installed, and before any service starts. Until then nothing is
/// observed, and nothing is paid for it.
pub fn switch_on() {
    IS_ON.store(true, Relaxed);
}

pub fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

pub fn meter() -> Meter {
    global::meter(span::SCOPE)
}

/// A histogram of seconds.
pub fn durations(name: &'static str, description: &'static str) -> Histogram<f64> {
    let bounds =
        [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0];
    (meter().f64_histogram(name).with_description(description))
        .with_unit("s")
        .with_boundaries(bounds.into())
        .build()
}
