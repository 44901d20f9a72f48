//! The OTLP exporters.

use anyhow::{Result, anyhow};
use opentelemetry_otlp::{MetricExporter, SpanExporter, WithTonicConfig};
use tonic::transport::ClientTlsConfig;

use crate::environment::Target;

/// The two builders have the same methods, but no trait in common.
macro_rules! exporter {
    ($kind:ty, $target:expr) => {
        match $target {
            Target::Http => {
                noughts_service::http_client::install_crypto_provider();
                <$kind>::builder().with_http().build()
            }
            Target::Grpc { tls: false } => <$kind>::builder().with_tonic().build(),
            Target::Grpc { tls: true } => {
                let trusted = ClientTlsConfig::new().with_native_roots();
                <$kind>::builder().with_tonic().with_tls_config(trusted).build()
            }
        }
        // The cause would quote the endpoint, which may hold a password.
        .map_err(|_| anyhow!("cannot export; check OTEL_EXPORTER_OTLP_ENDPOINT and _COMPRESSION"))
    };
}

pub(crate) fn spans(target: Target) -> Result<SpanExporter> {
    exporter!(SpanExporter, target)
}

pub(crate) fn metrics(target: Target) -> Result<MetricExporter> {
    exporter!(MetricExporter, target)
}
