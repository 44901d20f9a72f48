//! The standard `OTEL_*` variables that the OpenTelemetry crates leave to the program. As the
//! specification says, a value that is not known is logged and ignored.

use std::collections::HashMap;

use opentelemetry::propagation::{TextMapCompositePropagator, TextMapPropagator};
use opentelemetry_sdk::{
    propagation::{BaggagePropagator, TraceContextPropagator},
    trace::Sampler,
};

pub(crate) struct Environment(HashMap<String, String>);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Signal {
    Traces,
    Metrics,
}

/// How to reach a collector. The exporter reads its address, headers and limits by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Http,
    Grpc { tls: bool },
}

impl Environment {
    pub(crate) fn of_this_process() -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self(std::env::vars_os().filter_map(text).collect())
    }

    /// An empty variable counts as unset.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The values of a comma-separated variable that are among the `known` ones. `None` if unset.
    fn choices(&self, name: &str, known: &[&'static str]) -> Option<Vec<&'static str>> {
        let find = |value: &str| {
            let found =
                known.iter().copied().find(|known| known.eq_ignore_ascii_case(value.trim()));
            if found.is_none() {
                let choices = known.join(", ");
                tracing::warn!("{name}: {value:?} is ignored; the choices are {choices}");
            }
            found
        };
        Some(self.get(name)?.split(',').filter_map(find).collect())
    }

    /// `None` if the signal is not to be exported.
    pub(crate) fn target(&self, signal: Signal) -> Option<Target> {
        if self.get("OTEL_SDK_DISABLED").is_some_and(|value| value.eq_ignore_ascii_case("true")) {
            return None;
        }
        let signal = if signal == Signal::Traces { "TRACES" } else { "METRICS" };
        // A signal's own variable beats the general one.
        let names = |kind| {
            [format!("OTEL_EXPORTER_OTLP_{signal}_{kind}"), format!("OTEL_EXPORTER_OTLP_{kind}")]
        };
        let endpoint = names("ENDPOINT").iter().find_map(|name| self.get(name));
        // `prometheus` is what --metrics-listen does.
        let exporters =
            self.choices(&format!("OTEL_{signal}_EXPORTER"), &["otlp", "prometheus", "none"]);
        if !exporters.map_or(endpoint.is_some(), |all| all.contains(&"otlp")) {
            return None;
        }
        let known = ["grpc", "http/protobuf"];
        let protocol = names("PROTOCOL").iter().find_map(|name| self.choices(name, &known));
        if protocol != Some(vec!["grpc"]) {
            if endpoint.is_some_and(|url| !url.contains("://")) {
                tracing::warn!(
                    "OTEL_EXPORTER_OTLP_ENDPOINT has no scheme, so nothing is exported; start it with \
                     http:// or https://, or set OTEL_EXPORTER_OTLP_PROTOCOL=grpc"
                );
                return None;
            }
            return Some(Target::Http);
        }
        // As the specification says, a gRPC endpoint with no scheme is secure unless it is declared not to be.
        let insecure = names("INSECURE").iter().find_map(|name| self.get(name));
        let tls = endpoint.is_some_and(|url| match url.split_once("://") {
            Some((scheme, _)) => scheme.eq_ignore_ascii_case("https"),
            None => !insecure.is_some_and(|value| value.eq_ignore_ascii_case("true")),
        });
        Some(Target::Grpc { tls })
    }

    /// The SDK reads this variable too, but only in lower case.
    pub(crate) fn sampler(&self) -> Sampler {
        let name = self.get("OTEL_TRACES_SAMPLER").unwrap_or_default().to_lowercase();
        let ratio = self.get("OTEL_TRACES_SAMPLER_ARG").and_then(|ratio| ratio.parse().ok());
        let follows_parents = name.strip_prefix("parentbased_");
        let root = match follows_parents.unwrap_or(&name) {
            "always_on" => Sampler::AlwaysOn,
            "always_off" => Sampler::AlwaysOff,
            "traceidratio" => Sampler::TraceIdRatioBased(ratio.unwrap_or(1.0)),
            unknown => {
                if !unknown.is_empty() {
                    tracing::warn!(
                        "OTEL_TRACES_SAMPLER: {name:?} is ignored, so every trace is kept"
                    );
                }
                return Sampler::ParentBased(Box::new(Sampler::AlwaysOn));
            }
        };
        if follows_parents.is_some() { Sampler::ParentBased(Box::new(root)) } else { root }
    }

    pub(crate) fn propagator(&self) -> TextMapCompositePropagator {
        let chosen = self.choices("OTEL_PROPAGATORS", &["tracecontext", "baggage", "none"]);
        let is_chosen = |name| chosen.as_ref().is_none_or(|all| all.contains(&name));
        let mut propagators = Vec::<Box<dyn TextMapPropagator + Send + Sync>>::new();
        if is_chosen("tracecontext") {
            propagators.push(Box::new(TraceContextPropagator::new()));
        }
        if is_chosen("baggage") {
            propagators.push(Box::new(BaggagePropagator::new()));
        }
        TextMapCompositePropagator::new(propagators)
    }
}

#[cfg(test)]
mod tests {
    use super::{Target::*, *};

    fn targets(settings: &str) -> [Option<Target>; 2] {
        let settings = settings.replace("OTLP_", "EXPORTER_OTLP_");
        let pairs = settings.split(' ').filter_map(|pair| pair.split_once('='));
        let environment = Environment(
            pairs.map(|(name, value)| (format!("OTEL_{name}"), value.into())).collect(),
        );
        [environment.target(Signal::Traces), environment.target(Signal::Metrics)]
    }

    #[test]
    fn each_signal_is_exported_only_when_asked_for() {
        for (settings, expected) in [
            ("", [None, None]),
            ("OTLP_ENDPOINT= SERVICE_NAME=games", [None, None]),
            ("OTLP_ENDPOINT=c:4317", [None, None]),
            ("OTLP_ENDPOINT=http://c:4318", [Some(Http), Some(Http)]),
            ("OTLP_ENDPOINT=http://c:4318 SDK_DISABLED=TRUE", [None, None]),
            ("OTLP_ENDPOINT=http://c:4318 TRACES_EXPORTER=none", [None, Some(Http)]),
            ("TRACES_EXPORTER=console,otlp METRICS_EXPORTER=prometheus", [Some(Http), None]),
            (
                "OTLP_ENDPOINT=http://c TRACES_EXPORTER=zipkin OTLP_PROTOCOL=http/json",
                [None, Some(Http)],
            ),
            ("OTLP_TRACES_ENDPOINT=http://c:4318/v1/traces", [Some(Http), None]),
            (
                "OTLP_ENDPOINT=c:4317 OTLP_PROTOCOL=GRPC OTLP_METRICS_INSECURE=True",
                [Some(Grpc { tls: true }), Some(Grpc { tls: false })],
            ),
            ("METRICS_EXPORTER=OTLP OTLP_PROTOCOL=grpc", [None, Some(Grpc { tls: false })]),
            (
                "OTLP_ENDPOINT=https://c OTLP_TRACES_PROTOCOL=grpc",
                [Some(Grpc { tls: true }), Some(Http)],
            ),
        ] {
            assert_eq!(targets(settings), expected, "{settings}");
        }
    }

    #[test]
    fn a_sampler_is_read_in_any_case() {
        for (name, expected) in [
            ("ALWAYS_OFF", "AlwaysOff"),
            ("ParentBased_TraceIdRatio", "ParentBased(TraceIdRatioBased(0.25))"),
            ("xray", "ParentBased(AlwaysOn)"),
        ] {
            let variables = [("OTEL_TRACES_SAMPLER", name), ("OTEL_TRACES_SAMPLER_ARG", "0.25")];
            let environment = Environment(variables.map(|(a, b)| (a.into(), b.into())).into());
            assert_eq!(format!("{:?}", environment.sampler()), expected);
        }
    }

    #[test]
    fn an_unknown_propagator_is_ignored() {
        for (value, fields) in [("b3,tracecontext", 2), ("b3", 0), ("none", 0)] {
            let environment = Environment([("OTEL_PROPAGATORS".into(), value.into())].into());
            assert_eq!(environment.propagator().fields().count(), fields, "{value}");
        }
    }
}
