//! What all the services of a deployment agree on.

use std::{sync::Arc, time::Duration};

use clap::ArgAction;
use noughts_locales::Locales;
use noughts_proto::{RoomId, v1::PublicNames};
use noughts_roster::Roster;
use noughts_settings::values::{self, List};

use crate::Secrets;

/// The settings that several services read. A setting that only one reads is in that service's
/// `Settings`.
#[derive(Clone, Default, clap::Args)]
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
    /// Turn off any of guests, invites, quick-match, leaderboard, coach and web-app, comma-separated
    #[arg(long, help_heading = BACKEND, value_name = "FEATURES", value_parser = features, action = ArgAction::Append)]
    pub disable: Option<List<&'static str>>,
    /// Make every new room private, whatever its request says
    #[arg(long, help_heading = BACKEND, value_name = "on|off", value_parser = values::switch, action = ArgAction::Set)]
    #[arg(default_value = "off", default_missing_value = "on", num_args = 0..=1)]
    pub private_rooms: bool,
    /// The form of a room's link, for a frontend elsewhere [default: PUBLIC_URL/r/{id}]
    #[arg(long, help_heading = BACKEND, value_name = "URL", value_parser = room_link)]
    pub room_link: Option<String>,
    /// Post every finished game and every deleted player to --webhook-url
    #[arg(long, help_heading = BACKEND, value_name = "on|off", value_parser = values::switch, action = ArgAction::Set)]
    #[arg(default_value = "off", default_missing_value = "on", num_args = 0..=1)]
    pub webhook_results: bool,
}

const BACKEND: &str = "Your own backend";

/// All that `--disable` can turn off.
pub const FEATURES: [&str; 6] =
    ["guests", "invites", "quick-match", "leaderboard", "coach", "web-app"];

impl SharedSettings {
    pub fn has(&self, feature: &str) -> bool {
        !self.disable.iter().flatten().any(|&disabled| disabled == feature)
    }

    /// Those that are on.
    pub fn features(&self) -> Vec<String> {
        FEATURES.into_iter().filter(|it| self.has(it)).map(Into::into).collect()
    }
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
    /// A room's link, with `{id}` for its id.
    pub fn room_link(&self) -> String {
        self.settings.room_link.clone().unwrap_or_else(|| format!("{}/r/{{id}}", self.link_base))
    }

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

fn features(text: &str) -> Result<List<&'static str>, String> {
    let feature = |name: &String| {
        let known =
            FEATURES.into_iter().find(|it| it.eq_ignore_ascii_case(&name.replace('_', "-")));
        known.ok_or(format!("{name:?} is not a feature; choose from {}", FEATURES.join(", ")))
    };
    values::list(&text.replace(' ', ","))?.iter().map(feature).collect()
}

/// The id must be found in the link again, since a link works wherever an id does.
fn room_link(text: &str) -> Result<String, String> {
    const MAX_BYTES: usize = 200;
    let form =
        ["{ID}", "%7Bid%7D"].iter().fold(text.into(), |form: String, it| form.replace(it, "{id}"));
    let id = RoomId::random();
    let is_valid = form.len() <= MAX_BYTES
        && form.contains("://")
        && !form.contains(|it: char| it.is_whitespace() || it.is_control())
        && form.replace("{id}", id.as_str()).parse().is_ok_and(|read: RoomId| read == id);
    is_valid.then_some(form).ok_or(format!(
        "{text:?} is not a form of link; write one like https://example.com/play/{{id}}, of at most \
         {MAX_BYTES} bytes, with {{id}} after the host and no letter or digit touching it"
    ))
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
    if values::switch(text).is_ok() {
        return Err(format!("{text:?} does not say when; write a time like 90d, or never"));
    }
    match values::duration(text)? {
        long if long >= Duration::from_hours(24) => Ok(Some(long)),
        _ => Err(format!("{text:?} is less than a day; write one like 90d, or never")),
    }
}
