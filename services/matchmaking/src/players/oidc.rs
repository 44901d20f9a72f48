//! Checks OpenID Connect id tokens against the keys that the operator's provider publishes.

use std::{error::Error, sync::Arc, time::Duration};

use jsonwebtoken::{
    AlgorithmFamily, DecodingKey, Header, Validation,
    errors::ErrorKind,
    jwk::{Jwk, PublicKeyUse},
};
use noughts_base::{Time, is_local_host, wall_time};
use noughts_locales::message;
use noughts_proto::v1::{Account, ErrorReason};
use noughts_service::http_client::{LazyClient, read_up_to};
use reqwest::redirect::Policy;
use serde::{Deserialize, de::DeserializeOwned};
use tokio::sync::Mutex;
use tonic::Status;
use url::Url;

use super::jwt_crypto;

/// How long a key that the provider has withdrawn is still trusted.
const KEY_TTL: Duration = Duration::from_mins(10);
/// How long cached keys are trusted while the provider cannot be reached.
const STALE_KEY_TTL: Duration = Duration::from_hours(24);
/// Anyone can send a token that names an unknown key, and must not be able to flood the provider.
const MIN_FETCH_INTERVAL: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(4);
const MAX_DOCUMENT_BYTES: usize = 1 << 20;
/// The specification's limit.
const MAX_SUBJECT_BYTES: usize = 255;

/// The identity provider that `SignIn` trusts.
#[derive(Clone)]
pub(crate) struct Provider {
    issuer: String,
    audiences: Vec<String>,
    cache: Arc<Mutex<Cache>>,
    client: LazyClient,
}

#[derive(Default)]
struct Cache {
    keys: Option<Arc<Keys>>,
    last_try: Time,
}

struct Keys {
    /// The issuer as the provider spells it, which its tokens must match.
    issuer: String,
    keys: Vec<Jwk>,
    fetch_time: Time,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    azp: Option<String>,
    aud: serde_json::Value,
}

type Failure = Box<dyn Error + Send + Sync>;

impl Provider {
    pub(crate) fn new(issuer: String, audiences: Vec<String>) -> Self {
        jwt_crypto::install();
        let client = LazyClient::new(|builder| builder.timeout(TIMEOUT).redirect(Policy::none()));
        Self { issuer, audiences, cache: Arc::default(), client }
    }

    /// Reads an issuer's URL, or that of its discovery document.
    /// Fails without https, since the keys could then be swapped in transit. Loopback is exempt.
    pub(crate) fn parse_issuer(text: &str) -> Result<String, String> {
        let text = text.trim_end_matches("/.well-known/openid-configuration").trim_end_matches('/');
        let mistake =
            || format!("{text:?} is not an https URL; write one like https://accounts.example.com");
        let url = Url::parse(text).ok().filter(is_safe).ok_or_else(mistake)?;
        // These names stand for many issuers, whose users' ids may clash.
        let is_microsofts =
            url.host_str().is_some_and(|host| host.starts_with("login.microsoftonline."));
        match url.path().split('/').nth(1) {
            Some("common" | "organizations" | "consumers") if is_microsofts => {
                Err("one tenant is needed; write https://login.microsoftonline.com/TENANT-ID/v2.0"
                    .into())
            }
            _ => Ok(text.into()),
        }
    }

    pub(crate) async fn verify(&self, id_token: &str) -> Result<Account, Status> {
        let header = jsonwebtoken::decode_header(id_token).map_err(|_| refusal("malformed"))?;
        // A shared secret could be the provider's public key, which anyone can sign with.
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(refusal("unsigned"));
        }
        // Spawned, or a caller who hung up would cancel the one fetch that the interval allows.
        let (provider, wanted) = (self.clone(), header.clone());
        let fetching = tokio::spawn(async move { provider.keys_for(&wanted).await });
        let keys = fetching.await.map_err(|_| unavailable())??;
        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        validation.set_issuer(&spellings_of(&keys.issuer));
        validation.set_audience(&self.audiences);
        validation.validate_nbf = true;

        let mut why = "forged";
        for key in keys.named_in(&header).filter_map(|key| DecodingKey::from_jwk(key).ok()) {
            why = match jsonwebtoken::decode::<Claims>(id_token, &key, &validation) {
                Ok(token) => return self.account_of(token.claims),
                Err(error) => match error.kind() {
                    ErrorKind::ExpiredSignature => "expired",
                    ErrorKind::ImmatureSignature => "early",
                    ErrorKind::InvalidIssuer => "issuer",
                    ErrorKind::InvalidAudience => "audience",
                    ErrorKind::MissingRequiredClaim(_) | ErrorKind::Json(_) => "incomplete",
                    _ => why,
                },
            };
        }
        Err(refusal(why))
    }

    pub(crate) fn account(&self, subject: String) -> Account {
        Account { issuer: self.issuer.clone(), subject }
    }

    fn account_of(&self, Claims { sub, azp, aud }: Claims) -> Result<Account, Status> {
        let is_shared = aud.as_array().is_some_and(|audiences| audiences.len() > 1);
        if is_shared && azp.is_some_and(|party| !self.audiences.contains(&party)) {
            return Err(refusal("party"));
        }
        if !(1..=MAX_SUBJECT_BYTES).contains(&sub.len()) || sub.contains(char::is_control) {
            return Err(refusal("subject"));
        }
        Ok(self.account(sub))
    }

    async fn keys_for(&self, header: &Header) -> Result<Arc<Keys>, Status> {
        let mut cache = self.cache.lock().await;
        let age = |time: Time| time.until(wall_time());
        let has_key = |cache: &Cache, ttl| {
            let unexpired = cache.keys.as_ref().filter(|keys| age(keys.fetch_time) < ttl);
            unexpired.is_some_and(|keys| keys.named_in(header).next().is_some())
        };
        if !has_key(&cache, KEY_TTL) && age(cache.last_try) >= MIN_FETCH_INTERVAL {
            cache.last_try = wall_time();
            match self.fetch_keys().await {
                Ok(keys) => return Ok(cache.keys.insert(Arc::new(keys)).clone()),
                Err(error) => tracing::warn!("cannot get the keys of {}: {error:?}", self.issuer),
            }
        }
        // An unknown key is no reason to refuse: the provider may have only just begun to use it.
        cache.keys.clone().filter(|_| has_key(&cache, STALE_KEY_TTL)).ok_or_else(unavailable)
    }

    async fn fetch_keys(&self) -> Result<Keys, Failure> {
        #[derive(Deserialize)]
        struct Discovery {
            issuer: String,
            jwks_uri: String,
        }
        #[derive(Deserialize)]
        struct KeySet {
            keys: Vec<serde_json::Value>,
        }
        let client = self.client.get().await?;
        let Discovery { issuer, jwks_uri } =
            fetch(client, &format!("{}/.well-known/openid-configuration", self.issuer)).await?;
        if issuer.trim_end_matches('/') != self.issuer {
            return Err(format!("it calls itself {issuer}; give that as --oidc-issuer").into());
        }
        let KeySet { keys } = fetch(client, &jwks_uri).await?;
        // A key of a kind that is not known here must not hide the others.
        let keys = keys.into_iter().filter_map(|key| serde_json::from_value(key).ok()).collect();
        Ok(Keys { issuer, keys, fetch_time: wall_time() })
    }
}

impl Keys {
    fn named_in(&self, header: &Header) -> impl Iterator<Item = &Jwk> {
        self.keys.iter().filter(move |Jwk { common, .. }| {
            (header.kid.is_none() || header.kid == common.key_id)
                && common.key_algorithm.is_none_or(|it| it == header.alg.into())
                && common.public_key_use.as_ref().is_none_or(|it| *it == PublicKeyUse::Signature)
        })
    }
}

async fn fetch<T: DeserializeOwned>(client: &reqwest::Client, url: &str) -> Result<T, Failure> {
    let url = Url::parse(url).ok().filter(is_safe).ok_or(format!("{url} is not an https URL"))?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    Ok(serde_json::from_slice(&read_up_to(&mut response, MAX_DOCUMENT_BYTES).await?)?)
}

/// Google's tokens may name it without the scheme.
fn spellings_of(issuer: &str) -> Vec<&str> {
    let bare = issuer.strip_prefix("https://").filter(|&host| host == "accounts.google.com");
    [issuer].into_iter().chain(bare).collect()
}

fn is_safe(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && url.host_str().is_some_and(is_local_host))
}

fn unavailable() -> Status {
    ErrorReason::ServiceUnavailable
        .status_with_retry(message!("error-sign-in-unchecked"), MIN_FETCH_INTERVAL)
}

/// `fault` is one of the choices of the message `error-id-token`.
fn refusal(fault: &str) -> Status {
    ErrorReason::TokenInvalid.status(message!("error-id-token", fault = fault))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_google_may_leave_out_the_scheme() {
        assert!(spellings_of("https://accounts.google.com").contains(&"accounts.google.com"));
        assert_eq!(spellings_of("https://id.example.com"), ["https://id.example.com"]);
    }
}
