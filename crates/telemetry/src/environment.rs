//! The standard `OTEL_*` variables that the OpenTelemetry crates ignore, or accept however wrong.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use http::{HeaderName, Uri};
use opentelemetry::propagation::{TextMapCompositePropagator, TextMapPropagator};
use opentelemetry_sdk::propagation::{BaggagePropagator, TraceContextPropagator};

const SAMPLERS: [&str; 3] = ["always_on", "always_off", "traceidratio"];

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

    fn word(&self, name: &str) -> Option<String> {
        self.get(name).map(str::to_lowercase)
    }

    /// None if the signal is not to be exported.
    pub(crate) fn target(&self, signal: Signal) -> Result<Option<Target>> {
        if self.word("OTEL_SDK_DISABLED").as_deref() == Some("true") {
            return Ok(None);
        }
        let signal_name = if signal == Signal::Traces { "TRACES" } else { "METRICS" };
        let setting = |kind: &str| {
            let names = [format!("{signal_name}_{kind}"), kind.into()];
            let mut names = names.into_iter().map(|name| format!("OTEL_EXPORTER_OTLP_{name}"));
            names.find_map(|name| Some((self.get(&name)?, name)))
        };
        let (exporter, endpoint) = (format!("OTEL_{signal_name}_EXPORTER"), setting("ENDPOINT"));
        match self.word(&exporter).as_deref() {
            Some("otlp") => {}
            None if endpoint.is_some() => {}
            None | Some("none") => return Ok(None),
            // That is what --metrics-listen does.
            Some("prometheus") if signal == Signal::Metrics => return Ok(None),
            Some(other) => bail!("{exporter}: {other:?} is not supported; write otlp or none"),
        }
        if signal == Signal::Traces {
            self.check_sampler()?;
        }
        for kind in ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"] {
            if let Some((_, name)) = setting(kind) {
                bail!("{name} is not supported; to trust a private authority, set SSL_CERT_FILE");
            }
        }
        let counts = [
            "BSP_SCHEDULE_DELAY",
            "BSP_MAX_QUEUE_SIZE",
            "BSP_MAX_EXPORT_BATCH_SIZE",
            "METRIC_EXPORT_INTERVAL",
        ];
        let counts = counts.map(|name| format!("OTEL_{name}")).into_iter();
        for (count, name) in
            counts.filter_map(|name| Some((self.get(&name)?, name))).chain(setting("TIMEOUT"))
        {
            ensure!(
                count.parse::<u64>().is_ok(),
                "{name}: {count:?} is not a whole number; times are in milliseconds"
            );
        }
        if let Some((headers, name)) = setting("HEADERS") {
            let is_pair = |header: &str| {
                header
                    .split_once('=')
                    .is_some_and(|(key, _)| key.trim().parse::<HeaderName>().is_ok())
            };
            let mut headers = headers.trim_end_matches(',').split(',');
            ensure!(
                headers.all(is_pair),
                "{name} is malformed; write it like authorization=Bearer%20TOKEN,team=games"
            );
        }
        let mut tls = false;
        if let Some((endpoint, name)) = endpoint {
            // It is not repeated, since it may hold a password.
            let url = endpoint
                .parse::<Uri>()
                .ok()
                .filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
            let Some(url) = url else {
                bail!("{name} is not a URL; write one like http://127.0.0.1:4318")
            };
            tls = url.scheme_str() == Some("https");
        }
        match setting("PROTOCOL").map(|(protocol, name)| (protocol.to_lowercase(), name)) {
            Some((protocol, _)) if protocol == "grpc" => Ok(Some(Target::Grpc { tls })),
            Some((protocol, name)) if protocol != "http/protobuf" => {
                bail!("{name}: {protocol:?} is not supported; write grpc or http/protobuf")
            }
            _ => Ok(Some(Target::Http)),
        }
    }

    /// After a mistake here the SDK would keep every trace.
    fn check_sampler(&self) -> Result<()> {
        let Some(sampler) = self.0.get("OTEL_TRACES_SAMPLER").filter(|it| !it.is_empty()) else {
            return Ok(());
        };
        ensure!(
            SAMPLERS.contains(&sampler.strip_prefix("parentbased_").unwrap_or(sampler)),
            "OTEL_TRACES_SAMPLER: {sampler:?} is not supported; write one like parentbased_traceidratio"
        );
        let ratio = self.0.get("OTEL_TRACES_SAMPLER_ARG").filter(|it| !it.is_empty());
        if let Some(ratio) = ratio.filter(|_| sampler.ends_with("ratio")) {
            ensure!(
                ratio.parse().is_ok_and(|ratio: f64| (0.0..=1.0).contains(&ratio)),
                "OTEL_TRACES_SAMPLER_ARG: {ratio:?} is not a share; write one from 0 to 1, like 0.01"
            );
        }
        Ok(())
    }

    pub(crate) fn propagator(&self) -> Result<TextMapCompositePropagator> {
        let names = self.word("OTEL_PROPAGATORS").unwrap_or("tracecontext,baggage".into());
        let mut propagators = Vec::<Box<dyn TextMapPropagator + Send + Sync>>::new();
        for name in names.split(',').map(str::trim) {
            match name {
                "tracecontext" => propagators.push(Box::new(TraceContextPropagator::new())),
                "baggage" => propagators.push(Box::new(BaggagePropagator::new())),
                "none" | "" => {}
                other => bail!(
                    "OTEL_PROPAGATORS: {other:?} is not supported; write tracecontext, baggage or none"
                ),
            }
        }
        Ok(TextMapCompositePropagator::new(propagators))
    }
}

#[cfg(test)]
mod tests {
    use super::{Target::*, *};

    fn targets(settings: &str) -> Result<[Option<Target>; 2]> {
        let settings = settings.replace("OTLP_", "EXPORTER_OTLP_");
        let pairs = settings.split(' ').filter_map(|pair| pair.split_once('='));
        let environment = Environment(
            pairs.map(|(name, value)| (format!("OTEL_{name}"), value.into())).collect(),
        );
        environment.propagator()?;
        Ok([environment.target(Signal::Traces)?, environment.target(Signal::Metrics)?])
    }

    #[test]
    fn each_signal_is_exported_only_when_asked_for() {
        for (settings, expected) in [
            ("", [None, None]),
            ("OTLP_ENDPOINT= SERVICE_NAME=games", [None, None]),
            ("OTLP_ENDPOINT=http://c:4318", [Some(Http), Some(Http)]),
            ("OTLP_ENDPOINT=http://c:4318 SDK_DISABLED=TRUE", [None, None]),
            ("OTLP_ENDPOINT=http://c:4318 TRACES_EXPORTER=none", [None, Some(Http)]),
            ("OTLP_TRACES_ENDPOINT=http://c:4318/v1/traces", [Some(Http), None]),
            ("METRICS_EXPORTER=OTLP OTLP_PROTOCOL=grpc", [None, Some(Grpc { tls: false })]),
            (
                "OTLP_ENDPOINT=https://c OTLP_TRACES_PROTOCOL=grpc",
                [Some(Grpc { tls: true }), Some(Http)],
            ),
        ] {
            assert_eq!(targets(settings).unwrap(), expected, "{settings}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for mistake in [
            "TRACES_EXPORTER=zipkin",
            "OTLP_TRACES_ENDPOINT=collector:4317",
            "OTLP_PROTOCOL=http/json",
            "OTLP_CERTIFICATE=ca.pem",
            "OTLP_TIMEOUT=10s",
            "METRIC_EXPORT_INTERVAL=15s",
            "OTLP_HEADERS=Authorization:Bearer",
            "OTLP_TRACES_ENDPOINT=http://me:hunter2@c/a<b",
            "PROPAGATORS=b3",
            "TRACES_SAMPLER=ratio",
            "TRACES_SAMPLER_ARG=1% TRACES_SAMPLER=traceidratio",
        ] {
            let said =
                targets(&format!("OTLP_ENDPOINT=http://c {mistake}")).unwrap_err().to_string();
            assert!(said.contains(mistake.split('=').next().unwrap()), "{said}");
            assert!(!said.contains("hunter2") && !said.contains("Authorization"), "{said}");
        }
    }
}
