//! A span and a duration for each call, on both sides, by OpenTelemetry's conventions for gRPC.
//!
//! A call counts as over when its response begins. That is when a unary call's status is known, and
//! it keeps a stream from holding its span open for hours.

use std::sync::LazyLock;

use http::{HeaderMap, HeaderName, HeaderValue};
use noughts_base::observe::{Span, TraceParent, durations, is_on, meter};
use noughts_proto::{RawReply, method_name, v1::ErrorReason, with_trace_id};
use opentelemetry::{
    Context, KeyValue,
    context::FutureExt,
    global,
    metrics::{Counter, Histogram},
    propagation::{Extractor, Injector},
    trace::{SpanKind, TraceContextExt},
};
use tokio::time::Instant;
use tonic::{Code, Status};

use crate::{Handler, Request, Response, deadline, message::UNANNOUNCED_COMPRESSION};

static SERVER_DURATIONS: LazyLock<Histogram<f64>> =
    LazyLock::new(|| durations("rpc.server.call.duration", "Time to answer a call"));
static CLIENT_DURATIONS: LazyLock<Histogram<f64>> =
    LazyLock::new(|| durations("rpc.client.call.duration", "Time of a call between services"));

static FAILURES: LazyLock<Counter<u64>> = LazyLock::new(|| {
    (meter().u64_counter("noughts.calls.failed"))
        .with_description("Calls that failed by the server's fault")
        .build()
});

const SERVERS_FAULTS: [Code; 6] = [
    Code::Unknown,
    Code::DeadlineExceeded,
    Code::Unimplemented,
    Code::Internal,
    Code::Unavailable,
    Code::DataLoss,
];

/// Observes the calls that `service` answers, but not health checks and reflection.
pub fn calls_to(service: &'static str, inner: Handler) -> Handler {
    if !is_on() {
        return inner;
    }
    // Prometheus misses the increase that creates a series, and a histogram cannot start at zero.
    SERVERS_FAULTS.iter().for_each(|&code| count_failures(0, service, code));
    Handler::new(move |request| {
        if request.uri().path().starts_with("/grpc.") {
            return inner.answer(request);
        }
        let call = Call::incoming(service, request.uri().path(), request.headers());
        Box::pin(call.around(inner.answer(request)))
    })
}

/// A call is recorded when this is dropped, so one that is cut short counts too.
pub struct Call {
    /// `None` inside a trace that is not sampled.
    span: Option<Span>,
    is_outgoing: bool,
    service: &'static str,
    method: Option<&'static str>,
    start: Instant,
    deadline: Option<Instant>,
    outcome: Option<(Code, Option<ErrorReason>)>,
}

impl Call {
    pub fn incoming(service: &'static str, path: &str, headers: &HeaderMap) -> Self {
        let mut call = Self::start(service, path, headers, false);
        // A caller in this process has its span at hand, and sends no headers.
        call.span = if Context::map_current(Context::has_active_span) {
            Span::after(TraceParent::current(), call.span_name(), SpanKind::Server)
        } else {
            let parent = global::get_text_map_propagator(|propagator| {
                propagator.extract_with_context(&Context::new(), &HeaderExtractor(headers))
            });
            Some(Span::start(call.span_name(), SpanKind::Server, &parent))
        };
        call
    }

    /// A call to another process. Adds the trace's headers to the request.
    pub(crate) fn outgoing(service: &'static str, request: &mut Request) -> Self {
        let mut call = Self::start(service, request.uri().path(), request.headers(), true);
        call.span = Context::map_current(|parent| {
            let is_wanted = !parent.has_active_span() || parent.span().span_context().is_sampled();
            is_wanted.then(|| Span::start(call.span_name(), SpanKind::Client, parent))
        });
        global::get_text_map_propagator(|propagator| {
            propagator.inject_context(&call.context(), &mut HeaderInjector(request.headers_mut()));
        });
        call
    }

    fn start(service: &'static str, path: &str, headers: &HeaderMap, is_outgoing: bool) -> Self {
        Self {
            span: None,
            is_outgoing,
            service,
            // A path is the caller's own text, and could be anything.
            method: method_name(path),
            start: Instant::now(),
            deadline: deadline::from_headers(headers).or_else(deadline::current),
            outcome: None,
        }
    }

    /// Runs `answer` inside the call's span, and records its outcome.
    async fn around(self, answer: impl Future<Output = Response>) -> Response {
        let mut response = answer.with_context(self.context()).await;
        let error = Status::from_header_map(response.headers()).filter(|it| it.code() != Code::Ok);
        if let Some(error) = error {
            // If this fails, the error is still there.
            let _ = self.name_the_trace(error).add_header(response.headers_mut());
        }
        self.end(Ok(&response));
        response
    }

    /// Like [`around`](Self::around), for a call that has no HTTP response.
    pub async fn around_raw(
        mut self,
        answer: impl Future<Output = Result<RawReply, Status>>,
    ) -> Result<RawReply, Status> {
        let reply = answer.with_context(self.context()).await;
        self.outcome = Some(reply.as_ref().map_or_else(outcome, |_| (Code::Ok, None)));
        reply.map_err(|error| self.name_the_trace(error))
    }

    fn name_the_trace(&self, error: Status) -> Status {
        match self.span.as_ref().and_then(Span::trace_parent) {
            Some(parent) => with_trace_id(error, parent.trace_id()),
            None => error,
        }
    }

    fn span_name(&self) -> &'static str {
        self.method.unwrap_or("grpc")
    }

    fn context(&self) -> Context {
        self.span.as_ref().map_or_else(Context::current, Span::context)
    }

    pub(crate) fn end(mut self, answer: Result<&Response, &Status>) {
        self.outcome = Some(match answer {
            Ok(response) => Status::from_header_map(response.headers())
                .as_ref()
                .map_or((Code::Ok, None), outcome),
            Err(status) => outcome(status),
        });
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let now = Instant::now();
        let (code, reason) = self.outcome.unwrap_or_else(|| {
            let is_late = self.deadline.is_some_and(|deadline| deadline <= now);
            (if is_late { Code::DeadlineExceeded } else { Code::Cancelled }, None)
        });
        let mut attributes = vec![
            KeyValue::new("noughts.service", self.service),
            KeyValue::new("rpc.method", self.method.unwrap_or("_OTHER")),
            KeyValue::new("rpc.response.status_code", name_of(code)),
            KeyValue::new("rpc.system.name", "grpc"),
        ];
        attributes
            .extend(reason.map(|reason| KeyValue::new("noughts.error.reason", reason.name())));
        self.span.iter().for_each(|span| span.describe_if_sampled(&attributes));
        // The conventions would have any refusal fail a client's span. Our clients only pass a
        // player's request on, so each of a player's mistakes would count as an error.
        if SERVERS_FAULTS.contains(&code) && reason != Some(ErrorReason::InvalidRequest) {
            if !self.is_outgoing {
                count_failures(1, self.service, code);
            }
            self.span.iter().for_each(|span| span.fail(name_of(code)));
            attributes.push(KeyValue::new("error.type", name_of(code)));
        }
        let durations = if self.is_outgoing { &CLIENT_DURATIONS } else { &SERVER_DURATIONS };
        durations.record((now - self.start).as_secs_f64(), &attributes);
    }
}

fn outcome(status: &Status) -> (Code, Option<ErrorReason>) {
    let is_invalid = status.message() == UNANNOUNCED_COMPRESSION;
    (status.code(), ErrorReason::of(status).or(is_invalid.then_some(ErrorReason::InvalidRequest)))
}

fn count_failures(count: u64, service: &'static str, code: Code) {
    let service = KeyValue::new("noughts.service", service);
    FAILURES.add(count, &[service, KeyValue::new("error.type", name_of(code))]);
}

fn name_of(code: Code) -> &'static str {
    const NAMES: [&str; 17] = [
        "OK",
        "CANCELLED",
        "UNKNOWN",
        "INVALID_ARGUMENT",
        "DEADLINE_EXCEEDED",
        "NOT_FOUND",
        "ALREADY_EXISTS",
        "PERMISSION_DENIED",
        "RESOURCE_EXHAUSTED",
        "FAILED_PRECONDITION",
        "ABORTED",
        "OUT_OF_RANGE",
        "UNIMPLEMENTED",
        "INTERNAL",
        "UNAVAILABLE",
        "DATA_LOSS",
        "UNAUTHENTICATED",
    ];
    NAMES[code as usize]
}

struct HeaderExtractor<'a>(&'a HeaderMap);
struct HeaderInjector<'a>(&'a mut HeaderMap);

impl Extractor for HeaderExtractor<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys().map(HeaderName::as_str).collect()
    }
}

impl Injector for HeaderInjector<'_> {
    fn set(&mut self, key: &str, value: String) {
        if let (Ok(name), Ok(value)) = (HeaderName::try_from(key), HeaderValue::try_from(value))
            && !value.is_empty()
        {
            self.0.insert(name, value);
        }
    }
}
