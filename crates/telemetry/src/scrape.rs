//! Metrics as Prometheus reads them.

use anyhow::Result;
use http::{StatusCode, header::CONTENT_TYPE};
use noughts_service::{Handler, Request, Response, ResponseExt};
use opentelemetry_prometheus::PrometheusExporter;
use prometheus::{Registry, TEXT_FORMAT, TextEncoder};

pub(crate) fn reader(registry: &Registry) -> Result<PrometheusExporter> {
    let exporter = opentelemetry_prometheus::exporter().with_registry(registry.clone());
    Ok(exporter.scope_info_enabled(false).build()?)
}

pub(crate) fn handler(registry: Registry) -> Handler {
    noughts_service::handler(move |request: Request| {
        let (status, text) = match request.uri().path() {
            "/metrics" => match TextEncoder::new().encode_to_string(&registry.gather()) {
                Ok(metrics) => (StatusCode::OK, metrics),
                Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")),
            },
            _ => (StatusCode::NOT_FOUND, "The metrics are at /metrics.\n".into()),
        };
        std::future::ready(Ok(Response::of(status, text).with_header(CONTENT_TYPE, TEXT_FORMAT)))
    })
}
