//! Logs on standard error, as text or JSON. A line that is written inside a trace has its id.

use std::{
    fmt,
    io::{self, IsTerminal},
    str::FromStr,
    time::Duration,
};

use noughts_base::LogThrottle;
use opentelemetry::{
    Context,
    trace::{TraceContextExt, TraceId},
};
use serde_json::{Map, Value};
use tracing::{
    Event, Level, Metadata, Subscriber,
    field::{Field, Visit},
};
use tracing_subscriber::{
    field::RecordFields,
    filter::{LevelFilter, Targets, dynamic_filter_fn},
    fmt::{
        FmtContext, FormatEvent, FormatFields,
        format::{DefaultFields, Writer},
        time::{FormatTime, SystemTime},
    },
    prelude::*,
    registry::LookupSpan,
};

#[derive(Clone, Copy)]
pub enum LogFormat {
    Text,
    Json,
}

impl FromStr for LogFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match &*text.to_lowercase() {
            "text" => Ok(Self::Text),
            "json" => Ok(Self::Json),
            _ => Err(format!("{text:?} is not a format; write text or json")),
        }
    }
}

/// `RUST_LOG` sets the levels.
pub fn start_logging(format: LogFormat) {
    // The libraries' warnings come for each broken connection, and repeat what is said here once.
    let chosen = std::env::var("RUST_LOG").ok().and_then(|levels| levels.parse::<Targets>().ok());
    let defaults = [
        ("noughts", LevelFilter::INFO),
        ("sqlx_core::pool", LevelFilter::OFF),
        // The SDK warns of an `OTEL_*` value that it ignores.
        ("opentelemetry_sdk", LevelFilter::WARN),
    ];
    let levels = chosen.unwrap_or_else(|| Targets::from_iter(defaults));
    let default_level = levels.default_level().unwrap_or(Level::ERROR.into());
    // Reporting that a log's disk is full would panic.
    let output =
        tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
    let output = match format {
        LogFormat::Text => (output.with_ansi(io::stderr().is_terminal()).with_target(false))
            .fmt_fields(WithTraceId)
            .boxed(),
        LogFormat::Json => output.event_format(JsonLine).boxed(),
    };
    let output = output.with_filter(dynamic_filter_fn(|line, _| !is_noise(line)));
    tracing_subscriber::registry().with(output).with(levels.with_default(default_level)).init();
    // The default hook writes lines that a reader of the JSON log cannot parse.
    std::panic::set_hook(Box::new(|panic| {
        let location = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!("panicked at {location}: {}", panic.payload_as_str().unwrap_or_default());
    }));
}

/// Whether a line of OpenTelemetry's SDK is left out of the log.
fn is_noise(line: &Metadata) -> bool {
    // While a collector is down every export fails, and one line a minute says that well enough.
    static FAILED_EXPORTS: LogThrottle = LogThrottle::every(Duration::from_mins(1));
    // We choose the sampler, and also take its name in upper case, of which the SDK would warn.
    let is_about_the_sampler = line.name() == "TracerProvider.Config.InvalidSamplerType";
    line.target().starts_with("opentelemetry")
        && (is_about_the_sampler || (*line.level() == Level::ERROR && !FAILED_EXPORTS.allows()))
}

fn trace_id() -> Option<TraceId> {
    let id = Context::map_current(|context| context.span().span_context().trace_id());
    (id != TraceId::INVALID).then_some(id)
}

struct WithTraceId;

impl<'w> FormatFields<'w> for WithTraceId {
    fn format_fields<R: RecordFields>(&self, mut writer: Writer<'w>, fields: R) -> fmt::Result {
        DefaultFields::new().format_fields(writer.by_ref(), fields)?;
        trace_id().map_or(Ok(()), |id| write!(writer, " trace_id={id}"))
    }
}

/// tracing-subscriber's own JSON cannot add a field that is not the event's.
struct JsonLine;

impl<S: Subscriber + for<'a> LookupSpan<'a>> FormatEvent<S, DefaultFields> for JsonLine {
    fn format_event(
        &self,
        _: &FmtContext<'_, S, DefaultFields>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let (mut fields, mut time) = (JsonFields::default(), String::new());
        SystemTime.format_time(&mut Writer::new(&mut time))?;
        event.record(&mut fields);
        let mut line = fields.0;
        line.insert("time".into(), time.into());
        line.insert("level".into(), event.metadata().level().as_str().into());
        line.insert("target".into(), event.metadata().target().into());
        line.extend(trace_id().map(|id| ("trace_id".into(), id.to_string().into())));
        writeln!(writer, "{}", Value::Object(line))
    }
}

#[derive(Default)]
struct JsonFields(Map<String, Value>);

impl Visit for JsonFields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.0.insert(field.name().into(), value.into());
    }
}
