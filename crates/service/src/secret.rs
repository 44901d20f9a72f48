//! The deployment's secret. It is never sent anywhere: each use has its own key, derived from it.

use std::{fmt, str::FromStr, sync::Arc};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use rand::RngExt;
use ring::hmac;

const MIN_CHARS: usize = 32;

/// One or more secrets. The first signs, and all are accepted.
#[derive(Clone)]
pub struct Secrets(Arc<[String]>);

#[derive(Debug, thiserror::Error)]
#[error("a secret needs at least {MIN_CHARS} characters; make one with `openssl rand -hex 32`")]
pub struct SecretTooShort;

impl Secrets {
    /// The text of a new, random secret.
    pub fn generate() -> String {
        BASE64_URL_SAFE_NO_PAD.encode(rand::rng().random::<[u8; 32]>())
    }

    /// The text of the secrets that have one of these fingerprints: for a backup, never for a log.
    pub fn reveal(&self, fingerprints: &[String]) -> String {
        let all = self.0.iter().zip(self.fingerprints());
        let wanted = all.filter(|(_, fingerprint)| fingerprints.contains(fingerprint));
        Vec::from_iter(wanted.map(|(secret, _)| &**secret)).join(",")
    }

    /// For each secret, a text that identifies it and reveals nothing. Databases store them.
    pub fn fingerprints(&self) -> Vec<String> {
        self.derive("noughts fingerprint").map(|tag| BASE64_URL_SAFE_NO_PAD.encode(tag)).collect()
    }

    /// A digest of `text` that only a holder of the first secret can make or check.
    pub fn digest(&self, purpose: &'static str, text: &str) -> hmac::Tag {
        sign(self.derive(purpose).next().expect("there is at least one secret").as_ref(), text)
    }

    /// A key for `purpose` from each secret, in order; there is at least one.
    pub(crate) fn derive(&self, purpose: &'static str) -> impl Iterator<Item = hmac::Tag> {
        self.0.iter().map(move |secret| sign(secret.as_bytes(), purpose))
    }
}

fn sign(key: &[u8], text: &str) -> hmac::Tag {
    hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), text.as_bytes())
}

/// Reads secrets separated by commas.
impl FromStr for Secrets {
    type Err = SecretTooShort;

    fn from_str(list: &str) -> Result<Self, SecretTooShort> {
        let checked = |secret: &str| {
            (secret.chars().count() >= MIN_CHARS).then(|| secret.to_owned()).ok_or(SecretTooShort)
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
