//! The OTLP exporters.

use anyhow::{Context, Result};
use opentelemetry_otlp::{MetricExporter, SpanExporter, WithTonicConfig};
use tonic::transport::ClientTlsConfig;

use crate::environment::Target;

/// The two builders have the same methods, but no trait in common.
macro_rules! exporter {
    ($kind:ty, $target:expr) => {
        match $target {
            Target::Http => {
                noughts_service::tls::choose_cryptography();
                <$kind>::builder().with_http().build()
            }
            Target::Grpc { tls: false } => <$kind>::builder().with_tonic().build(),
            Target::Grpc { tls: true } => {
                let trusted = ClientTlsConfig::new().with_native_roots();
                <$kind>::builder().with_tonic().with_tls_config(trusted).build()
            }
        }
        .context("cannot export with these OTEL_EXPORTER_OTLP_* variables")
    };
}

pub(crate) fn spans(target: Target) -> Result<SpanExporter> {
    exporter!(SpanExporter, target)
}

pub(crate) fn metrics(target: Target) -> Result<MetricExporter> {
    exporter!(MetricExporter, target)
}
