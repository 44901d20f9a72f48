use noughts_service::SharedSettings;
use url::Url;

use crate::{
    push::AllowedOrigins,
    webhook::{Webhook, WebhookKeys},
};

/// The settings that only the notifier reads.
#[derive(Clone, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Notices")]
pub struct Settings {
    /// Post every notice there
    #[arg(long, value_name = "URL", value_parser = webhook_url)]
    webhook_url: Option<Url>,
    /// The key that signs webhooks. With several, comma-separated, each signs
    #[arg(long, value_name = "whsec_…")]
    webhook_secret: Option<WebhookKeys>,
    /// Origins that pushes may go to although they are not public https addresses
    #[arg(long, value_name = "URLS")]
    pub(crate) push_allow: Option<AllowedOrigins>,
    /// Where push services can reach you, such as mailto:you@example.com [default: --public-url]
    #[arg(long, value_name = "URL", value_parser = contact)]
    pub(crate) push_contact: Option<String>,
}

impl Settings {
    /// Fails if a setting lacks one that goes with it.
    pub fn check(&self, shared: &SharedSettings) -> Result<(), &'static str> {
        if shared.webhook_results && self.webhook_url.is_none() {
            return Err("--webhook-results has nowhere to post to; give --webhook-url");
        }
        (self.webhook_url.is_none() || self.webhook_secret.is_some()).then_some(()).ok_or(
            "--webhook-url needs a --webhook-secret; make one with `echo whsec_$(openssl rand -base64 32)`",
        )
    }

    pub(crate) fn webhook(&self) -> Option<Webhook> {
        Some(Webhook::new(self.webhook_url.clone()?, self.webhook_secret.clone()?))
    }
}

/// An error does not quote the URL, which may be a credential.
fn webhook_url(text: &str) -> Result<Url, String> {
    match Url::parse(text) {
        Ok(url) if url.authority().contains('@') => {
            Err("it cannot have a user or password; have the receiver check the signature".into())
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err("that is not a URL; write one like https://example.com/notices".into()),
    }
}

fn contact(text: &str) -> Result<String, String> {
    let url = if text.contains(':') { text.into() } else { format!("mailto:{text}") };
    let is_valid = Url::parse(&url).is_ok_and(|url| match url.scheme() {
        "mailto" => url.path().contains('@'),
        scheme => scheme == "https",
    });
    (is_valid && !url.contains(char::is_whitespace)).then_some(url).ok_or(format!(
        "{text:?} is not a contact; write one like mailto:you@example.com or https://example.com"
    ))
}
