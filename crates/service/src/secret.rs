//! The deployment's secret. It is never sent anywhere: each use has its own key, derived from it.

use std::{fmt, str::FromStr, sync::Arc};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use rand::RngExt;
use ring::hmac;

const SHORTEST: usize = 32;

/// One or more secrets. The first signs, and all are accepted.
#[derive(Clone)]
pub struct Secrets(Arc<[String]>);

#[derive(Debug, thiserror::Error)]
#[error("a secret needs at least {SHORTEST} characters; make one with `openssl rand -hex 32`")]
pub struct SecretTooShort;

impl Secrets {
    /// The text of a new, random secret.
    pub fn generate() -> String {
        BASE64_URL_SAFE_NO_PAD.encode(rand::rng().random::<[u8; 32]>())
    }

    /// The text that these were read from. It is for a backup, and never for a log.
    pub fn reveal(&self) -> String {
        self.0.join(",")
    }

    /// A line for each secret that tells it from any other, and gives nothing away.
    pub fn fingerprints(&self) -> String {
        self.derive("noughts fingerprint")
            .map(|tag| BASE64_URL_SAFE_NO_PAD.encode(tag) + "\n")
            .collect()
    }

    /// Whether whatever `other` has signed is accepted by these.
    pub fn accepts_all_of(&self, other: &Self) -> bool {
        const PURPOSE: &str = "noughts comparison";
        other
            .derive(PURPOSE)
            .all(|theirs| self.derive(PURPOSE).any(|ours| ours.as_ref() == theirs.as_ref()))
    }

    /// A key for `purpose` from each secret, in order; there is at least one.
    pub(crate) fn derive(&self, purpose: &'static str) -> impl Iterator<Item = hmac::Tag> {
        self.0.iter().map(move |secret| {
            hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), purpose.as_bytes())
        })
    }
}

/// Reads secrets separated by commas.
impl FromStr for Secrets {
    type Err = SecretTooShort;

    fn from_str(list: &str) -> Result<Self, SecretTooShort> {
        let checked = |secret: &str| {
            (secret.chars().count() >= SHORTEST).then(|| secret.to_owned()).ok_or(SecretTooShort)
        };
        let secrets = list.trim().trim_end_matches(',').split(',');
        secrets.map(str::trim).map(checked).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").finish_non_exhaustive()
    }
}
