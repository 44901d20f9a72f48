//! Web Push: RFC 8030, encrypted by RFC 8291 and signed by RFC 8292.

mod guard;
mod wording;

use std::time::Duration;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use noughts_base::{Time, wall_time};
use noughts_locales::Locales;
use noughts_proto::{internal::v1::Notice, v1::Room};
use noughts_service::{Deployment, Secrets, storage};
use noughts_store::StoreError;
use reqwest::{ClientBuilder, Request, StatusCode};
use serde_json::json;
use tokio::sync::OnceCell;
use url::Url;
use web_push_native::{
    WebPushBuilder,
    p256::{
        ecdsa::{Signature, SigningKey, signature::Signer},
        elliptic_curve::rand_core::OsRng,
    },
};

pub(crate) use self::guard::AllowedOrigins;
use self::guard::PublicOnly;
use crate::{
    Settings,
    http::{Failure, HttpClient},
    store::{Keys, Store},
};

/// How long a push service keeps a push for a device that is off.
const TIME_TO_LIVE: Duration = Duration::from_hours(24);
const SIGNATURE_LIFETIME: Duration = Duration::from_hours(12);

pub(crate) struct Push {
    store: Store,
    /// Made on first use, so that an unused database stays empty and can be copied into.
    key: OnceCell<SigningKey>,
    /// The operator's URL, for a push service to contact.
    contact: String,
    secrets: Secrets,
    pub locales: &'static Locales,
    pub allowed: AllowedOrigins,
    guarded: HttpClient,
    unguarded: HttpClient,
}

impl Push {
    pub(crate) fn new(store: Store, settings: &Settings, deployment: &Deployment) -> Self {
        let own_site = || deployment.link_base.replacen("http://", "https://", 1);
        Self {
            store,
            key: OnceCell::new(),
            contact: settings.push_contact.clone().unwrap_or_else(own_site),
            secrets: deployment.secrets.clone(),
            locales: deployment.locales,
            allowed: settings.push_allow.clone().unwrap_or_default(),
            // A proxy would look the name up for itself, unchecked.
            guarded: HttpClient::new(|builder| builder.no_proxy().dns_resolver(PublicOnly)),
            unguarded: HttpClient::new(ClientBuilder::no_proxy),
        }
    }

    pub(crate) async fn public_key(&self) -> storage::Result<String> {
        Ok(BASE64_URL_SAFE_NO_PAD.encode(self.key().await?.verifying_key().to_encoded_point(false)))
    }

    async fn key(&self) -> storage::Result<&SigningKey> {
        let load = async || {
            let secret = self.store.push_key_or(&SigningKey::random(&mut OsRng).to_bytes()).await?;
            SigningKey::from_slice(&secret)
                .map_err(|_| StoreError::report_damaged("the push key").into())
        };
        self.key.get_or_try_init(load).await
    }

    pub(crate) async fn send(
        &self,
        endpoint: &str,
        keys: &Keys,
        language: &str,
        notice: &Notice,
        room: &Room,
    ) -> Result<(), Failure> {
        // Checked again, since the operator's list may have changed.
        let url = self
            .allowed
            .check(endpoint)
            .map_err(|why| Failure::permanent(Locales::original().say(&why)))?;
        let uri = endpoint.parse().map_err(Failure::permanent)?;
        let builder = WebPushBuilder::new(uri, keys.p256dh, keys.auth.into())
            .with_valid_duration(TIME_TO_LIVE);
        let payload = wording::payload(notice, room, self.locales.best_for(language));
        let mut request = builder.build(payload).map_err(Failure::permanent)?;
        let authorization = self.authorization(&url).await?;
        let topic = self.topic(endpoint, room);
        let headers = [("authorization", &*authorization), ("topic", &topic), ("urgency", "high")];
        for (name, value) in headers {
            request.headers_mut().insert(name, value.parse().map_err(Failure::permanent)?);
        }

        let client = if self.allowed.contains(&url) { &self.unguarded } else { &self.guarded };
        let reply = client.send(Request::try_from(request).map_err(Failure::permanent)?).await?;
        match reply.status {
            StatusCode::NOT_FOUND | StatusCode::GONE => Err(Failure::Unsubscribed),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                Err(Failure::Refused(format!("it answered {status}, {:?}", reply.text)))
            }
            // Microsoft's service answers 406 when it throttles.
            StatusCode::NOT_ACCEPTABLE
            | StatusCode::REQUEST_TIMEOUT
            | StatusCode::TOO_MANY_REQUESTS => reply.retry_unless_accepted(),
            status if status.is_success() || status.is_server_error() => {
                reply.retry_unless_accepted()
            }
            status => Err(Failure::permanent(format!("it answered {status}"))),
        }
    }

    /// A topic replaces any waiting push of the same room. The push service reads it, so it must
    /// reveal neither the room's id, which is enough to watch, nor that two devices share a room.
    fn topic(&self, endpoint: &str, room: &Room) -> String {
        let digest = self.secrets.digest("noughts push topic", &format!("{} {endpoint}", room.id));
        // RFC 8030 allows 32 characters.
        BASE64_URL_SAFE_NO_PAD.encode(&digest.as_ref()[..24])
    }

    /// RFC 8292's header. The library's own leaves the port out of the audience.
    ///
    /// Apple asks for no more than one token an hour. Signing is deterministic, so with the expiry
    /// rounded, every replica sends a service the same one for an hour.
    async fn authorization(&self, endpoint: &Url) -> Result<String, Failure> {
        let expiry = Time(0)
            .until((wall_time() + SIGNATURE_LIFETIME).rounded_up(Duration::from_hours(1)))
            .as_secs();
        let claims = json!({ "aud": endpoint.origin().ascii_serialization(), "sub": self.contact, "exp": expiry });
        let parts = [json!({ "typ": "JWT", "alg": "ES256" }), claims];
        let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let signature: Signature =
            self.key().await.map_err(Failure::transient)?.sign(signed.as_bytes());
        let token = format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature.to_bytes()));
        Ok(format!("vapid t={token}, k={}", self.public_key().await.map_err(Failure::transient)?))
    }
}
