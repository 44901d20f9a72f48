use noughts_settings::values;

use crate::limits::{Addresses, Networks};

/// The settings that only the gateway reads.
#[derive(Clone, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Limits")]
pub struct Settings {
    /// Off lifts the limits on callers, for benchmarks
    #[arg(long, value_name = "on|off", default_value = "on", value_parser = values::switch, action = clap::ArgAction::Set)]
    rate_limit: bool,
    /// Networks whose X-Forwarded-For is trusted, such as 10.0.0.0/8
    #[arg(long, value_name = "NETWORKS")]
    trusted_proxies: Option<Networks>,
    /// Your own bots and backends, which are limited for each player only
    #[arg(long, value_name = "NETWORKS")]
    unlimited_addresses: Option<Networks>,
}

impl Settings {
    /// `None` if callers are not limited.
    pub(crate) fn addresses(&self) -> Option<Addresses> {
        self.rate_limit.then(|| Addresses {
            trusted_proxies: self.trusted_proxies.clone().unwrap_or_default(),
            unlimited: self.unlimited_addresses.clone().unwrap_or_default(),
        })
    }
}
