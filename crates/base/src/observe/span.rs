//! Spans for the work between calls, and the trace parent that ties later work to its trace.
//!
//! These use OpenTelemetry's API and not `tracing`'s, so that an unsampled trace costs little more
//! than its ids.

use std::{
    borrow::Cow,
    sync::LazyLock,
    time::{Duration, Instant, SystemTime},
};

use opentelemetry::{
    Context, KeyValue,
    global::{self, BoxedTracer},
    trace::{
        SpanBuilder, SpanContext, SpanId, SpanKind, Status, TraceContextExt, TraceFlags, TraceId,
        TraceState, Tracer,
    },
};

pub(super) const SCOPE: &str = "noughts";
static TRACER: LazyLock<BoxedTracer> = LazyLock::new(|| global::tracer(SCOPE));

/// The span that caused later work. It can be stored, so that the work joins the same trace in
/// another process or after a restart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceParent {
    trace: TraceId,
    span: SpanId,
    is_sampled: bool,
}

/// A span, which ends when it is dropped.
pub struct Span(Context);

impl TraceParent {
    /// None while tracing is off.
    pub fn current() -> Option<Self> {
        Context::map_current(Self::of)
    }

    fn of(context: &Context) -> Option<Self> {
        let span = context.span();
        let ids = Some(span.span_context()).filter(|ids| ids.is_valid())?;
        Some(Self { trace: ids.trace_id(), span: ids.span_id(), is_sampled: ids.is_sampled() })
    }

    pub fn is_sampled(self) -> bool {
        self.is_sampled
    }

    pub fn trace_id(self) -> String {
        self.trace.to_string()
    }

    pub fn context(self) -> Context {
        let flags = TraceFlags::default().with_sampled(self.is_sampled);
        let ids = SpanContext::new(self.trace, self.span, flags, true, TraceState::NONE);
        Context::new().with_remote_span_context(ids)
    }

    /// The fields of a `traceparent`, in binary: trace, span and flags.
    pub fn to_bytes(self) -> Vec<u8> {
        [&self.trace.to_bytes()[..], &self.span.to_bytes(), &[self.is_sampled.into()]].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&trace, rest) = bytes.split_first_chunk()?;
        let (&span, &[flags]) = rest.split_first_chunk()? else { return None };
        let (trace, span) = (TraceId::from_bytes(trace), SpanId::from_bytes(span));
        Some(Self { trace, span, is_sampled: flags & 1 == 1 })
    }
}

impl Span {
    /// Starts a trace, unless `parent` is in one.
    pub fn start(name: impl Into<Cow<'static, str>>, kind: SpanKind, parent: &Context) -> Self {
        let builder = SpanBuilder::from_name(name).with_kind(kind);
        Self(parent.with_span(TRACER.build_with_context(builder, parent)))
    }

    /// A child of `trace_parent`, or `None` unless that trace is sampled.
    pub fn after(
        trace_parent: Option<TraceParent>,
        name: impl Into<Cow<'static, str>>,
        kind: SpanKind,
    ) -> Option<Self> {
        let parent = trace_parent.filter(|parent| parent.is_sampled)?;
        Some(Self::start(name, kind, &parent.context()))
    }

    pub fn trace_parent(&self) -> Option<TraceParent> {
        TraceParent::of(&self.0)
    }

    /// The context for work that runs inside this span.
    pub fn context(&self) -> Context {
        self.0.clone()
    }

    pub fn describe(&self, attributes: impl IntoIterator<Item = KeyValue>) {
        self.0.span().set_attributes(attributes);
    }

    pub fn describe_if_sampled(&self, attributes: &[KeyValue]) {
        if self.0.span().is_recording() {
            self.describe(attributes.iter().cloned());
        }
    }

    /// For the server's own faults, not a player's mistake.
    pub fn fail(&self, error_type: &str) {
        self.describe([KeyValue::new("error.type", error_type.to_owned())]);
        self.0.span().set_status(Status::error(""));
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        self.0.span().end();
    }
}

/// Time that a sampled trace spends in a queue. It becomes a span only if it is long enough to matter.
pub struct Wait {
    name: &'static str,
    parent: TraceParent,
    start: Instant,
}

impl Wait {
    /// The wait ends when this is dropped.
    pub fn begin(name: &'static str, parent: Option<TraceParent>) -> Option<Self> {
        parent.filter(|it| it.is_sampled).map(|parent| Self { name, parent, start: Instant::now() })
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        const MIN_SHOWN: Duration = Duration::from_millis(10);
        let waited = self.start.elapsed();
        if waited >= MIN_SHOWN {
            let span =
                SpanBuilder::from_name(self.name).with_start_time(SystemTime::now() - waited);
            drop(TRACER.build_with_context(span, &self.parent.context()));
        }
    }
}

/// The attributes are made only if the span is sampled.
pub fn describe_current_span<A: IntoIterator<Item = KeyValue>>(attributes: impl FnOnce() -> A) {
    Context::map_current(|context| {
        if context.span().is_recording() {
            context.span().set_attributes(attributes());
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_parent_is_read_back_from_its_bytes_but_not_from_a_prefix() {
        for is_sampled in [false, true] {
            let trace_parent =
                TraceParent { trace: TraceId::from(7), span: SpanId::from(9), is_sampled };
            let bytes = trace_parent.to_bytes();
            assert_eq!(TraceParent::from_bytes(&bytes), Some(trace_parent));
            assert_eq!(TraceParent::of(&trace_parent.context()), Some(trace_parent));
            assert!(
                (0..bytes.len()).all(|length| TraceParent::from_bytes(&bytes[..length]).is_none())
            );
        }
    }
}
