//! The operator's webhook, signed as the Standard Webhooks specification says.

use std::{collections::HashMap, str::FromStr, sync::LazyLock};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use noughts_proto::{PUBLIC_DESCRIPTORS, internal::v1::Notice, v1::Room};
use noughts_service::clock::{self, between};
use opentelemetry::global::get_text_map_propagator;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use prost_types::Timestamp;
use reqwest::{Method, Request, header::HeaderMap};
use ring::{
    digest::{SHA256, digest},
    hmac,
};
use serde_json::json;
use url::Url;

use crate::{
    http::{Caller, Failure},
    notice,
};

/// As the specification asks.
const SHORTEST_KEY: usize = 24;

static ROOM: LazyLock<MessageDescriptor> = LazyLock::new(|| {
    let pool = DescriptorPool::decode(PUBLIC_DESCRIPTORS).ok();
    pool.and_then(|pool| pool.get_message_by_name("noughts.v1.Room")).expect("the build made these")
});

/// Where notices are posted.
#[derive(Clone)]
pub struct Webhook {
    url: Url,
    keys: WebhookKeys,
    caller: Caller,
}

/// One or more `whsec_…` secrets, comma-separated. Each signs, so that one can take another's place.
#[derive(Clone)]
pub struct WebhookKeys(Vec<hmac::Key>);

impl Webhook {
    pub fn new(url: Url, keys: WebhookKeys) -> Self {
        Self { url, keys, caller: Caller::new(|builder| builder) }
    }

    pub(crate) async fn send(&self, notice: &Notice, room: &Room) -> Result<(), Failure> {
        let room = DynamicMessage::decode(ROOM.clone(), &*room.encode_to_vec())
            .map_err(Failure::lasting)?;
        let body = json!({
            "type": notice::type_name(notice),
            "timestamp": Timestamp::from(clock::system_time(notice.since_time)).to_string(),
            "data": { "playerId": notice.player_id, "room": room },
        });
        let (id, body) = (webhook_id(notice), body.to_string());
        let seconds = between(0, clock::now()).as_secs();
        let mut headers = HashMap::from([
            ("webhook-signature".into(), self.keys.sign(&format!("{id}.{seconds}.{body}"))),
            ("webhook-id".into(), id),
            ("webhook-timestamp".into(), seconds.to_string()),
            ("content-type".into(), "application/json".into()),
        ]);
        get_text_map_propagator(|propagator| propagator.inject(&mut headers));
        headers.retain(|_: &String, value| !value.is_empty());

        let mut request = Request::new(Method::POST, self.url.clone());
        request.headers_mut().extend(HeaderMap::try_from(&headers).map_err(Failure::lasting)?);
        *request.body_mut() = Some(body.into());
        self.caller.send(request).await?.retry_unless_accepted()
    }
}

/// Hashed, since receivers log it, and a room's id lets anyone watch the room.
fn webhook_id(notice: &Notice) -> String {
    let hash = digest(&SHA256, notice::id(notice).as_bytes());
    format!("msg_{}", BASE64_URL_SAFE_NO_PAD.encode(&hash.as_ref()[..18]))
}

impl WebhookKeys {
    fn sign(&self, text: &str) -> String {
        let signature =
            |key| format!("v1,{}", BASE64_STANDARD.encode(hmac::sign(key, text.as_bytes())));
        Vec::from_iter(self.0.iter().map(signature)).join(" ")
    }
}

impl FromStr for WebhookKeys {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let key = |text: &str| {
            let bytes = BASE64_STANDARD.decode(text.trim().strip_prefix("whsec_")?).ok()?;
            (bytes.len() >= SHORTEST_KEY).then(|| hmac::Key::new(hmac::HMAC_SHA256, &bytes))
        };
        let keys = list.trim_end_matches(',').split(',').map(key).collect::<Option<_>>();
        keys.map(Self).ok_or(format!(
            "it must be whsec_ and then {SHORTEST_KEY} or more bytes in base64; make one with \
             `echo whsec_$(openssl rand -base64 32)`"
        ))
    }
}
