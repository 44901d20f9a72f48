use std::time::Duration;

use noughts_settings::values;

use crate::peers::{NatsCreds, NatsUrls};

/// The settings that only the rooms service reads.
#[derive(Clone, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Games")]
pub struct Settings {
    /// How long a turn stays unanswered before a notice goes out
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = values::duration)]
    pub(crate) notify_after: Duration,
    /// Downtime longer than this, which is at least 2s, is added back to every clock and deadline
    #[arg(long, value_name = "DURATION", default_value = "2s", value_parser = outage)]
    pub(crate) outage_after: Duration,
    /// NATS servers that carry wake-ups between replicas; without them, replicas look once a second
    #[arg(long, value_name = "URLS", help_heading = "Storage")]
    pub(crate) nats: Option<NatsUrls>,
    /// A .creds file to log in to NATS with
    #[arg(long, value_name = "FILE", help_heading = "Storage", value_parser = NatsCreds::read)]
    pub(crate) nats_creds: Option<NatsCreds>,
}

impl Settings {
    pub fn check(&self) -> Result<(), &'static str> {
        (self.nats_creds.is_none() || self.has_nats())
            .then_some(())
            .ok_or("--nats-creds has nowhere to log in to; give --nats")
    }

    pub fn has_nats(&self) -> bool {
        self.nats.is_some()
    }
}

/// A heartbeat is written each second, so a gap of less than two shows nothing.
fn outage(text: &str) -> Result<Duration, String> {
    Some(values::duration(text)?)
        .filter(|&duration| duration >= Duration::from_secs(2))
        .ok_or("so short an outage cannot be told from none; give 2s or more".into())
}
