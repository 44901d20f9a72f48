use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use http_body_util::BodyExt;
use noughts_base::Shutdown;
use noughts_service::{Routes, handler};
use opentelemetry_proto::tonic::{
    collector::{
        metrics::v1::{metrics_service_server::*, *},
        trace::v1::{trace_service_server::*, *},
    },
    common::v1::{KeyValue, any_value::Value},
    trace::v1::{span::SpanKind, status::StatusCode},
};
use prost::Message;
use tokio::net::TcpListener;
use tonic::{Request, Response, Status};

use super::eventually;

/// An OTLP receiver, for gRPC and for protobuf over HTTP.
#[derive(Clone, Default)]
pub(crate) struct Collector {
    pub url: String,
    received: Arc<Mutex<Received>>,
}

#[derive(Default)]
struct Received {
    spans: Vec<Span>,
    metric_names: BTreeSet<String>,
    protocols: BTreeSet<&'static str>,
}

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub trace: String,
    pub id: String,
    pub parent: String,
    pub name: String,
    pub kind: SpanKind,
    pub has_failed: bool,
    /// With its resource's.
    pub attributes: BTreeMap<String, String>,
}

impl Collector {
    pub(crate) async fn start() -> Self {
        Self::at("127.0.0.1:0").await
    }

    pub(crate) async fn at(address: &str) -> Self {
        let listener = TcpListener::bind(address).await.unwrap();
        let collector =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), ..Self::default() };
        let routes = Routes::default()
            .with(TraceServiceServer::new(collector.clone()))
            .with(MetricsServiceServer::new(collector.clone()));
        let (grpc, this) = (routes.into_handler(), collector.clone());
        let either = handler(move |request: noughts_service::Request| {
            let (grpc, this) = (grpc.clone(), this.clone());
            async move {
                let Some(signal) = request.uri().path().strip_prefix("/v1/").map(str::to_owned)
                else {
                    this.received.lock().unwrap().protocols.insert("grpc");
                    return Ok(grpc.answer(request).await);
                };
                this.received.lock().unwrap().protocols.insert("http/protobuf");
                let body = request.into_body().collect().await?.to_bytes();
                if signal == "traces" {
                    TraceService::export(&this, Request::new(Message::decode(body).unwrap()))
                        .await?;
                } else {
                    MetricsService::export(&this, Request::new(Message::decode(body).unwrap()))
                        .await?;
                }
                Ok(noughts_service::Response::default())
            }
        });
        tokio::spawn(noughts_service::serve(listener, either, Shutdown::new()));
        collector
    }

    pub(crate) fn spans(&self) -> Vec<Span> {
        self.received.lock().unwrap().spans.clone()
    }

    pub(crate) async fn span(&self, wanted: impl Fn(&Span) -> bool) -> Span {
        eventually(async || self.spans().into_iter().find(&wanted)).await
    }

    pub(crate) fn metric_names(&self) -> BTreeSet<String> {
        self.received.lock().unwrap().metric_names.clone()
    }

    pub(crate) fn protocols(&self) -> Vec<&'static str> {
        self.received.lock().unwrap().protocols.iter().copied().collect()
    }
}

impl Span {
    /// Empty if it has none of that name.
    pub(crate) fn get(&self, attribute: &str) -> &str {
        self.attributes.get(attribute).map_or("", String::as_str)
    }
}

#[tonic::async_trait]
impl TraceService for Collector {
    async fn export(
        &self,
        request: Request<ExportTraceServiceRequest>,
    ) -> Result<Response<ExportTraceServiceResponse>, Status> {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let text =
            |KeyValue { key, value, .. }: &KeyValue| match value.clone().unwrap().value.unwrap() {
                Value::StringValue(text) => (key.clone(), text),
                Value::IntValue(number) => (key.clone(), number.to_string()),
                other => (key.clone(), format!("{other:?}")),
            };
        for sent in request.into_inner().resource_spans {
            let resource = sent.resource.unwrap().attributes;
            for span in sent.scope_spans.into_iter().flat_map(|scope| scope.spans) {
                let status = span.status.clone().unwrap_or_default();
                assert_eq!(
                    (&*status.message, span.events.len()),
                    ("", 0),
                    "text could have a name"
                );
                self.received.lock().unwrap().spans.push(Span {
                    trace: hex(&span.trace_id),
                    id: hex(&span.span_id),
                    parent: hex(&span.parent_span_id),
                    kind: span.kind(),
                    has_failed: status.code() == StatusCode::Error,
                    attributes: resource.iter().chain(&span.attributes).map(text).collect(),
                    name: span.name,
                });
            }
        }
        Ok(Response::new(Default::default()))
    }
}

#[tonic::async_trait]
impl MetricsService for Collector {
    async fn export(
        &self,
        request: Request<ExportMetricsServiceRequest>,
    ) -> Result<Response<ExportMetricsServiceResponse>, Status> {
        let scopes =
            request.into_inner().resource_metrics.into_iter().flat_map(|it| it.scope_metrics);
        let names = scopes.flat_map(|scope| scope.metrics).map(|metric| metric.name);
        self.received.lock().unwrap().metric_names.extend(names);
        Ok(Response::new(Default::default()))
    }
}
