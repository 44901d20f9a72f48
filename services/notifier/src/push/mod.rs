//! Web Push: RFC 8030, encrypted by RFC 8291 and signed by RFC 8292.

mod guard;
mod wording;

use std::{sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use noughts_proto::{internal::v1::Notice, v1::Room};
use noughts_service::{Secrets, Settings};
use noughts_store::StoreError;
use reqwest::{ClientBuilder, Request, StatusCode};
use tokio::sync::OnceCell;
use url::Url;
use web_push_native::{
    WebPushBuilder,
    jwt_simple::prelude::{Claims, ECDSAP256KeyPairLike, ECDSAP256PublicKeyLike, ES256KeyPair},
    p256::PublicKey,
};

pub use self::guard::AllowedOrigins;
use self::guard::PublicOnly;
use crate::{
    http::{Caller, Failure},
    store::Store,
};

/// How long a push service keeps a push for a device that is off.
const TIME_TO_LIVE: Duration = Duration::from_hours(24);
const SIGNATURE_LASTS: Duration = Duration::from_hours(12);

pub(crate) struct Push {
    store: Arc<Store>,
    /// Made when it is first wanted, so that a database where nothing has happened stays empty, and can
    /// be copied into.
    key: OnceCell<ES256KeyPair>,
    /// Whom a push service can turn to.
    contact: String,
    secrets: Secrets,
    pub allowed: AllowedOrigins,
    guarded: Caller,
    unguarded: Caller,
}

/// A subscription's.
pub(crate) struct Keys {
    pub p256dh: PublicKey,
    pub auth: [u8; 16],
}

impl Keys {
    pub(crate) fn new(p256dh: &[u8], auth: &[u8]) -> Option<Self> {
        Some(Self { p256dh: PublicKey::from_sec1_bytes(p256dh).ok()?, auth: auth.try_into().ok()? })
    }
}

impl Push {
    pub(crate) fn new(store: Arc<Store>, allowed: AllowedOrigins, settings: &Settings) -> Self {
        Self {
            store,
            key: OnceCell::new(),
            contact: settings.public_url.replacen("http://", "https://", 1),
            secrets: settings.secrets.clone(),
            allowed,
            // A proxy would look the name up for itself, unjudged.
            guarded: Caller::new(|builder| builder.no_proxy().dns_resolver(PublicOnly)),
            unguarded: Caller::new(ClientBuilder::no_proxy),
        }
    }

    pub(crate) async fn public_key(&self) -> Result<String, StoreError> {
        let key = self.key().await?.public_key();
        Ok(BASE64_URL_SAFE_NO_PAD.encode(key.public_key().to_bytes_uncompressed()))
    }

    async fn key(&self) -> Result<&ES256KeyPair, StoreError> {
        let load = async || {
            let secret = self.store.push_key_or(&ES256KeyPair::generate().to_bytes()).await?;
            ES256KeyPair::from_bytes(&secret)
                .map_err(|_| StoreError::Unreadable("the push key is damaged".into()))
        };
        self.key.get_or_try_init(load).await
    }

    pub(crate) async fn send(
        &self,
        endpoint: &str,
        keys: &Keys,
        notice: &Notice,
        room: &Room,
    ) -> Result<(), Failure> {
        // Judged again, since the operator's list may have changed.
        let url = self.allowed.admit(endpoint).map_err(Failure::lasting)?;
        let uri = endpoint.parse().map_err(Failure::lasting)?;
        let builder = WebPushBuilder::new(uri, keys.p256dh, keys.auth.into())
            .with_valid_duration(TIME_TO_LIVE);
        let mut request =
            builder.build(wording::payload(notice, room)).map_err(Failure::lasting)?;
        let authorization = self.authorization(&url).await?;
        let topic = self.topic(endpoint, room);
        for (name, value) in
            [("authorization", &*authorization), ("topic", &topic), ("urgency", "high")]
        {
            request.headers_mut().insert(name, value.parse().map_err(Failure::lasting)?);
        }

        let caller = if self.allowed.has(&url) { &self.unguarded } else { &self.guarded };
        let reply = caller.send(Request::try_from(request).map_err(Failure::lasting)?).await?;
        match reply.status {
            StatusCode::NOT_FOUND | StatusCode::GONE => Err(Failure::Unsubscribed),
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => {
                reply.retry_unless_accepted()
            }
            status if status.is_success() || status.is_server_error() => {
                reply.retry_unless_accepted()
            }
            status => Err(Failure::lasting(format!("it answered {status}"))),
        }
    }

    /// A topic replaces any push of the same room that is still waiting. The push service reads it, so it
    /// must give away neither the room's id, which is enough to watch, nor that two devices share a room.
    fn topic(&self, endpoint: &str, room: &Room) -> String {
        let digest = self.secrets.digest("noughts push topic", &format!("{} {endpoint}", room.id));
        // RFC 8030 allows 32 characters.
        BASE64_URL_SAFE_NO_PAD.encode(&digest.as_ref()[..24])
    }

    /// The library's own header leaves the port out of the audience.
    async fn authorization(&self, endpoint: &Url) -> Result<String, Failure> {
        let claims = Claims::create(SIGNATURE_LASTS.into())
            .with_audience(endpoint.origin().ascii_serialization())
            .with_subject(&self.contact);
        let token =
            self.key().await.map_err(Failure::passing)?.sign(claims).map_err(Failure::lasting)?;
        Ok(format!("vapid t={token}, k={}", self.public_key().await.map_err(Failure::passing)?))
    }
}
