//! Who is calling. The gateway checks the token and names the player in metadata; the services
//! behind it trust that only from a caller who also shows the deployment's service key.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use http::{HeaderMap, HeaderName, HeaderValue};
use noughts_locales::message;
use noughts_proto::{PlayerId, v1::ErrorReason};
use subtle::ConstantTimeEq;
use tonic::{Status, service::Interceptor};

use crate::{Claims, Secrets};

pub(crate) const PLAYER: HeaderName = HeaderName::from_static("noughts-player");
const CLAIMS: HeaderName = HeaderName::from_static("noughts-claims");
const KEY_HOLDER: HeaderName = HeaderName::from_static("noughts-key-holder");
pub(crate) const KEY: HeaderName = HeaderName::from_static("noughts-key");
/// Lets a link tell a refusal of its key from a refusal of the player's token.
pub(crate) const KEY_REFUSED: HeaderName = HeaderName::from_static("noughts-key-refused");
/// Set on the probes of a gateway that is serving players.
pub(crate) const GATEWAY: HeaderName = HeaderName::from_static("noughts-gateway");
/// Names the service that answered, since an address can pass from one service to another.
pub(crate) const SERVICE: HeaderName = HeaderName::from_static("noughts-service");

/// The key holder that every `--api-key` counts as.
pub const API_KEY: &str = "api-key";
/// The key holder that `noughts admin` counts as.
pub const ADMIN: &str = "admin";

/// Set on a call that counts as `LIMIT_NEW_ROOMS`, by a gateway that limits its callers.
pub const RATE_LIMITS_ON: &str = "noughts-limited";

/// Set on a command whose `PlayRequest` is `brief`.
pub const BRIEF_REPLY: HeaderName = HeaderName::from_static("noughts-brief");

/// What one service shows to another: a key for each secret, in order.
#[derive(Clone)]
pub struct ServiceKeys(Arc<[HeaderValue]>);

/// For `noughts admin`, whose generated clients have no [`Link`](crate::Link).
impl Interceptor for ServiceKeys {
    fn call(&mut self, mut request: tonic::Request<()>) -> Result<tonic::Request<()>, Status> {
        request.metadata_mut().as_mut().insert(KEY, self.first());
        set_key_holder(request.metadata_mut().as_mut(), ADMIN);
        Ok(request)
    }
}

impl ServiceKeys {
    pub fn new(secrets: &Secrets) -> Self {
        let header = |key| {
            let mut value = header_value(&BASE64_URL_SAFE_NO_PAD.encode(key));
            value.set_sensitive(true);
            value
        };
        Self(secrets.derive("noughts service key").map(header).collect())
    }

    pub(crate) fn first(&self) -> HeaderValue {
        self.0[0].clone()
    }

    /// Whether a request comes from a service of this deployment.
    pub fn are_present_in(&self, headers: &HeaderMap) -> bool {
        let is_ours = |shown: &HeaderValue| {
            self.0.iter().any(|key| key.as_bytes().ct_eq(shown.as_bytes()).into())
        };
        headers.get(KEY).is_some_and(is_ours)
    }
}

fn header_value(printable: &str) -> HeaderValue {
    HeaderValue::from_bytes(printable.as_bytes())
        .expect("ids, keys and names have no control character")
}

/// Names the player on whose behalf a call is forwarded.
pub fn set_caller(headers: &mut HeaderMap, player: PlayerId) {
    headers.insert(PLAYER, header_value(player.as_str()));
}

/// Passes on all that the caller's token says, for matchmaking to check against its database.
pub fn set_claims(headers: &mut HeaderMap, claims: Claims) {
    headers.insert(CLAIMS, header_value(&claims.to_string()));
}

/// Names whoever holds the key that a call came with: a moderator, [`API_KEY`] or [`ADMIN`].
pub fn set_key_holder(headers: &mut HeaderMap, name: &str) {
    headers.insert(KEY_HOLDER, header_value(name));
}

/// A request that a service makes in a player's name.
pub fn on_behalf_of<T>(player: PlayerId, message: T) -> tonic::Request<T> {
    let mut request = tonic::Request::new(message);
    set_caller(request.metadata_mut().as_mut(), player);
    request
}

/// The request as an API key would make it, from which no room is hidden.
pub fn with_key<T>(mut request: tonic::Request<T>) -> tonic::Request<T> {
    set_key_holder(request.metadata_mut().as_mut(), API_KEY);
    request
}

/// Reads who the gateway says is calling.
pub trait CallerExt {
    /// `None` unless the call came with a key.
    fn key_holder(&self) -> Option<&str>;

    /// Only matchmaking is told these. `None` without a token.
    fn optional_claims(&self) -> Option<Claims>;

    fn claims(&self) -> Result<Claims, Status> {
        self.optional_claims().ok_or_else(token_needed)
    }

    /// A request to another service, for the same caller.
    fn pass_on<M>(&self, message: M) -> tonic::Request<M> {
        match self.optional_caller() {
            Some(player) => on_behalf_of(player, message),
            None if self.key_holder().is_some() => with_key(tonic::Request::new(message)),
            None => tonic::Request::new(message),
        }
    }

    /// None if an open method was called without a token.
    fn optional_caller(&self) -> Option<PlayerId>;

    fn caller(&self) -> Result<PlayerId, Status> {
        self.optional_caller().ok_or_else(token_needed)
    }
}

fn token_needed() -> Status {
    ErrorReason::TokenMissing.status(message!("error-token-needed"))
}

impl<T> CallerExt for tonic::Request<T> {
    fn key_holder(&self) -> Option<&str> {
        str::from_utf8(self.metadata().as_ref().get(KEY_HOLDER)?.as_bytes()).ok()
    }

    fn optional_claims(&self) -> Option<Claims> {
        Claims::parse(self.metadata().as_ref().get(CLAIMS)?.to_str().ok()?)
    }

    fn optional_caller(&self) -> Option<PlayerId> {
        PlayerId::parse(self.metadata().as_ref().get(PLAYER)?.to_str().ok()?)
    }
}
