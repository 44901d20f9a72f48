//! The operator's webhook, signed as the Standard Webhooks specification says.

use std::{
    collections::HashMap,
    str::FromStr,
    sync::{Arc, LazyLock},
};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use noughts_base::{Time, wall_time};
use noughts_proto::{
    PUBLIC_DESCRIPTORS,
    internal::v1::{Notice, Post, post::Kind},
    timestamp,
    v1::Room,
};
use opentelemetry::global::get_text_map_propagator;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use prost_types::Timestamp;
use reqwest::{Method, Request, header::HeaderMap};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use url::Url;

use crate::{
    http::{Failure, HttpClient},
    notice, post,
};

/// The specification's minimum.
const MIN_KEY_BYTES: usize = 24;

static TYPES: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(PUBLIC_DESCRIPTORS).expect("the build made these"));

/// Where notices are posted.
pub(crate) struct Webhook {
    url: Url,
    keys: WebhookKeys,
    client: HttpClient,
}

/// One or more `whsec_…` secrets, comma-separated. Each signs, so that a secret can be rotated.
#[derive(Clone)]
pub(crate) struct WebhookKeys(Arc<[standardwebhooks::Webhook]>);

impl Webhook {
    pub(crate) fn new(url: Url, keys: WebhookKeys) -> Self {
        Self { url, keys, client: HttpClient::new(|builder| builder) }
    }

    pub(crate) async fn send_notice(&self, notice: &Notice, room: &Room) -> Result<(), Failure> {
        let data =
            json!({ "playerId": notice.player_id, "room": as_json("noughts.v1.Room", room)? });
        self.send(
            &notice::id(notice),
            notice::type_name(notice),
            timestamp(Time(notice.since_time)),
            data,
        )
        .await
    }

    pub(crate) async fn send_post(&self, post: &Post) -> Result<(), Failure> {
        let (time, data) =
            match post.kind.as_ref().ok_or_else(|| Failure::permanent("the post is damaged"))? {
                Kind::GameFinished(result) => {
                    let end_time = result.game.as_ref().and_then(|game| game.end_time);
                    (end_time, json!({ "result": as_json("noughts.v1.FinishedGame", result)? }))
                }
                Kind::PlayerDeleted(it) => (
                    timestamp(Time(it.delete_time)),
                    json!({ "playerId": it.player_id, "externalId": it.external_id }),
                ),
            };
        self.send(&post::id(post), post::type_name(post), time, data).await
    }

    async fn send(
        &self,
        id: &str,
        type_name: &str,
        time: Option<Timestamp>,
        data: Value,
    ) -> Result<(), Failure> {
        let body = json!({ "type": type_name, "timestamp": time.unwrap_or_default().to_string(), "data": data });
        let (id, body) = (webhook_id(id), body.to_string());
        let seconds = Time(0).until(wall_time()).as_secs() as i64;
        let mut headers = HashMap::from([
            ("webhook-signature".into(), self.keys.sign(&id, seconds, &body)?),
            ("webhook-id".into(), id),
            ("webhook-timestamp".into(), seconds.to_string()),
            ("content-type".into(), "application/json".into()),
        ]);
        get_text_map_propagator(|propagator| propagator.inject(&mut headers));
        headers.retain(|_: &String, value| !value.is_empty());

        let mut request = Request::new(Method::POST, self.url.clone());
        request.headers_mut().extend(HeaderMap::try_from(&headers).map_err(Failure::permanent)?);
        *request.body_mut() = Some(body.into());
        // Any answer but a 2xx is a failure and is retried, even a redirect or a 410.
        self.client.send(request).await?.retry_unless_accepted()
    }
}

fn as_json(type_name: &str, message: &impl Message) -> Result<DynamicMessage, Failure> {
    let descriptor = TYPES.get_message_by_name(type_name).expect("it is in the protos");
    DynamicMessage::decode(descriptor, &*message.encode_to_vec()).map_err(Failure::permanent)
}

/// Hashed, since receivers log it, and a room's id lets anyone watch the room.
fn webhook_id(id: &str) -> String {
    let hash = digest(&SHA256, id.as_bytes());
    format!("msg_{}", BASE64_URL_SAFE_NO_PAD.encode(&hash.as_ref()[..18]))
}

impl WebhookKeys {
    fn sign(&self, id: &str, seconds: i64, body: &str) -> Result<String, Failure> {
        let signatures = self.0.iter().map(|key| key.sign(id, seconds, body.as_bytes()));
        Ok(signatures.collect::<Result<Vec<_>, _>>().map_err(Failure::permanent)?.join(" "))
    }
}

impl FromStr for WebhookKeys {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let key = |text: &str| {
            let bytes = BASE64_STANDARD.decode(text.trim().strip_prefix("whsec_")?).ok()?;
            (bytes.len() >= MIN_KEY_BYTES)
                .then(|| standardwebhooks::Webhook::from_bytes(bytes).ok())?
        };
        let keys = list.trim_end_matches(',').split(',').map(key).collect::<Option<_>>();
        keys.map(Self).ok_or(format!(
            "it must be whsec_ and then {MIN_KEY_BYTES} or more bytes in base64; make one with \
             `echo whsec_$(openssl rand -base64 32)`"
        ))
    }
}
