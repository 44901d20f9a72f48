use noughts_settings::values::{self, List};

use crate::{
    access::{Key, Keys, api_keys, moderator_keys},
    limits::{Addresses, Networks},
};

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
    /// One or more, comma-separated, of at least 32 characters each. A key can make players and matches,
    /// read results and moderate
    #[arg(long, help_heading = "Your own backend", value_name = "KEYS", value_parser = api_keys)]
    #[arg(allow_hyphen_values = true, action = clap::ArgAction::Append)]
    api_key: Option<List<Key>>,
    /// One or more, comma-separated. A moderator's key can only moderate, as in the console at /console
    #[arg(long, help_heading = "Your own backend", value_name = "NAME=KEY", value_parser = moderator_keys)]
    #[arg(action = clap::ArgAction::Append)]
    moderator_key: Option<List<Key>>,
}

impl Settings {
    pub fn check(&self) -> Result<(), &'static str> {
        let mistake =
            "two holders have the same key; give each --moderator-key and --api-key its own";
        if self.keys().are_ambiguous() { Err(mistake) } else { Ok(()) }
    }

    pub(crate) fn keys(&self) -> Keys {
        Keys(
            [&self.api_key, &self.moderator_key].into_iter().flatten().flatten().cloned().collect(),
        )
    }

    /// `None` if callers are not limited.
    pub(crate) fn addresses(&self) -> Option<Addresses> {
        self.rate_limit.then(|| Addresses {
            trusted_proxies: self.trusted_proxies.clone().unwrap_or_default(),
            unlimited: self.unlimited_addresses.clone().unwrap_or_default(),
        })
    }
}
