//! What all the services of a deployment agree on.

use std::{sync::Arc, time::Duration};

use noughts_locales::Locales;
use noughts_proto::v1::PublicNames;
use noughts_roster::Roster;
use noughts_settings::values;

use crate::Secrets;

/// The settings that several services read. A setting that only one reads is in that service's
/// `Settings`.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Games")]
pub struct SharedSettings {
    /// The base of links [default: the listening address]. Required if that is 0.0.0.0, or services run apart
    #[arg(long, value_name = "URL", value_parser = values::public_url)]
    pub public_url: Option<String>,
    /// What strangers see of a player: an alias such as "Brave Otter 27", or the name that they typed
    #[arg(long, value_name = "generated|typed", default_value = "generated", value_parser = public_names)]
    pub public_names: PublicNames,
    /// Silence after which a win can be claimed, such as 36h or 90s
    #[arg(long, value_name = "DURATION", default_value = "2d", value_parser = values::duration)]
    pub claim_after: Duration,
    /// Idle time after which a room closes
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = lifetime)]
    pub close_after: Duration,
    /// Spectators allowed in each room
    #[arg(long, value_name = "N", default_value = "50", value_parser = values::count)]
    pub max_spectators: u16,
    /// Delete rooms that have been closed, and guests who have been unused, for this long
    #[arg(long, value_name = "DURATION", default_value = "never", value_parser = retention)]
    pub delete_after: Retention,
}

/// `None` keeps everything. The alias stops clap from reading the `Option` as "may be left out".
type Retention = Option<Duration>;

/// The shared settings, with what the binary has loaded or worked out at start.
#[derive(Clone)]
pub struct Deployment {
    pub settings: SharedSettings,
    /// `--public-url`, or else the listening address, with no trailing slash.
    pub link_base: String,
    pub roster: Arc<Roster>,
    /// They last as long as the process, so a call can carry its language at no cost.
    pub locales: &'static Locales,
    pub secrets: Secrets,
}

impl Deployment {
    /// Where the gateway serves the portrait of a character or an opponent.
    pub fn portrait_url(&self, id: &str) -> String {
        format!("{}/art/{id}.svg", self.link_base)
    }
}

fn public_names(text: &str) -> Result<PublicNames, String> {
    match text.to_lowercase().as_str() {
        "generated" => Ok(PublicNames::Generated),
        "typed" => Ok(PublicNames::Typed),
        _ => Err(format!("{text:?} is not a kind of name; write generated or typed")),
    }
}

fn lifetime(text: &str) -> Result<Duration, String> {
    Some(values::duration(text)?)
        .filter(|duration| !duration.is_zero())
        .ok_or("every room would close at once; give a longer time, such as 7d".into())
}

/// At least a day, so that a slip of the unit does not delete everything.
fn retention(text: &str) -> Result<Retention, String> {
    if ["never", "off"].contains(&&*text.to_lowercase()) {
        return Ok(None);
    }
    match values::duration(text)? {
        long if long >= Duration::from_hours(24) => Ok(Some(long)),
        _ => Err(format!("{text:?} is less than a day; write one like 90d, or never")),
    }
}
