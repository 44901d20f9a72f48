use noughts_settings::values::{self, List};

use crate::players::Provider;

/// The settings that only matchmaking reads.
#[derive(Clone, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Sign-in")]
pub struct Settings {
    /// The OpenID Connect provider whose id tokens SignIn accepts
    #[arg(long, value_name = "URL", value_parser = Provider::parse_issuer)]
    oidc_issuer: Option<String>,
    /// Your client id there; with several, comma-separated, any will do
    #[arg(long, value_name = "IDS", value_parser = values::list)]
    oidc_audience: Option<List<String>>,
}

impl Settings {
    /// Fails if a setting lacks one that goes with it.
    pub fn check(&self) -> Result<(), &'static str> {
        (self.oidc_issuer.is_some() == self.oidc_audience.is_some()).then_some(()).ok_or(
            "--oidc-issuer and --oidc-audience go together; give the provider's URL and your client id there",
        )
    }

    pub(crate) fn provider(&self) -> Option<Provider> {
        Some(Provider::new(self.oidc_issuer.clone()?, self.oidc_audience.clone()?))
    }
}
