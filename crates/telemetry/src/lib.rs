//! Where a process sends its logs, traces and metrics. What is observed is up to the services.

mod environment;
mod logs;
mod otlp;
mod process;
mod scrape;
mod stalls;

use std::time::Duration;

use anyhow::Result;
use noughts_base::observe;
use noughts_service::Handler;
use opentelemetry::{KeyValue, global};
use opentelemetry_sdk::{
    Resource, metrics::SdkMeterProvider, resource::EnvResourceDetector, trace::SdkTracerProvider,
};
use tokio::{task::spawn_blocking, time::timeout};

use self::environment::{Environment, Signal};
pub use self::logs::{LogFormat, start_logging};

/// How long a slow collector may hold up the exit.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(3);

/// The exporters. Each works in a thread of its own, and drops what a slow collector cannot take.
pub struct Telemetry {
    traces: Option<SdkTracerProvider>,
    metrics: Option<SdkMeterProvider>,
    registry: prometheus::Registry,
}

impl Telemetry {
    /// Starts what the `OTEL_*` variables ask for, and metrics in any case if they are `scraped`.
    /// Call this before any service starts.
    pub fn start(service_name: &str, scraped: bool) -> Result<Self> {
        let environment = Environment::of_this_process();
        let resource = resource(service_name, &environment);
        let registry = prometheus::Registry::new();

        let mut traces = None;
        if let Some(target) = environment.target(Signal::Traces) {
            let provider = SdkTracerProvider::builder()
                .with_resource(resource.clone())
                .with_sampler(environment.sampler());
            let provider = provider.with_batch_exporter(otlp::spans(target)?).build();
            global::set_tracer_provider(traces.insert(provider).clone());
            global::set_text_map_propagator(environment.propagator());
        }

        let (pushed, mut metrics) = (environment.target(Signal::Metrics), None);
        if scraped || pushed.is_some() {
            let mut provider = SdkMeterProvider::builder().with_resource(resource);
            if let Some(target) = pushed {
                provider = provider.with_periodic_exporter(otlp::metrics(target)?);
            }
            if scraped {
                provider = provider.with_reader(scrape::reader(&registry)?);
            }
            global::set_meter_provider(metrics.insert(provider.build()).clone());
            process::observe();
        }

        if traces.is_some() || metrics.is_some() {
            observe::switch_on();
        }
        tokio::spawn(stalls::watch());
        Ok(Self { traces, metrics, registry })
    }

    /// Fails if [`start`](Self::start) would, and sends nothing.
    pub fn check() -> Result<()> {
        let environment = Environment::of_this_process();
        let [traces, metrics] = [Signal::Traces, Signal::Metrics].map(|it| environment.target(it));
        traces.map(otlp::spans).transpose()?;
        metrics.map(otlp::metrics).transpose().map(drop)
    }

    /// Serves `/metrics`, for Prometheus.
    pub fn scrape_handler(&self) -> Handler {
        scrape::handler(self.registry.clone())
    }

    /// Sends what is still waiting.
    pub async fn stop(self) {
        let traces = spawn_blocking(|| self.traces.map(|provider| provider.shutdown()));
        let metrics = spawn_blocking(|| self.metrics.map(|provider| provider.shutdown()));
        let _ = timeout(FLUSH_TIMEOUT, async { tokio::join!(traces, metrics) }).await;
    }
}

/// The attributes that name this process. The operator's variables override them.
fn resource(service_name: &str, environment: &Environment) -> Resource {
    let instance = format!("{:016x}", rand::random::<u64>());
    let ours = Resource::builder()
        .with_service_name(service_name.to_owned())
        .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")))
        .with_attribute(KeyValue::new("service.instance.id", instance))
        .with_detector(Box::new(EnvResourceDetector::new()));
    match environment.get("OTEL_SERVICE_NAME") {
        Some(name) => ours.with_service_name(name.to_owned()).build(),
        None => ours.build(),
    }
}
