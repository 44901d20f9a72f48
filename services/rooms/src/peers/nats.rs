//! Wake-ups between replicas: one message for each commit, on one subject that they all hear.
//!
//! A subject for each room would cost a message for each move, and a subscription for each watcher.

use std::{str::FromStr, time::Duration};

use async_nats::{ConnectOptions, Event, ServerAddr};
use futures_util::StreamExt;
use noughts_base::is_local_host;
use noughts_proto::{PlayerId, internal::v1::WakeUp};
use percent_encoding::percent_decode_str;
use prost::Message;
use tokio::{
    sync::{mpsc, watch},
    time::sleep,
};

use crate::{cache::Cache, inboxes::Inboxes};

const SUBJECT: &str = "noughts.rooms.changed";
/// The URL query by which an operator allows a password to travel unencrypted.
const PLAIN_TEXT: &str = "tls=off";
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// A server that leaves a few pings unanswered counts as gone.
const PING_INTERVAL: Duration = Duration::from_secs(2);

/// The servers of one NATS cluster. The first one's user and password, or token, serve for all.
#[derive(Clone)]
pub(crate) struct NatsUrls(Vec<ServerAddr>);

impl FromStr for NatsUrls {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let server = |url: &str| {
            let server = url.trim().parse::<ServerAddr>().ok()?;
            let is_plain = server.clone().into_inner().path().len() <= 1;
            (is_plain && !server.is_websocket()).then_some(server)
        };
        let servers = text.trim_end_matches(',').split(',').map(server).collect::<Option<_>>();
        // The text is not repeated, since it may hold a password.
        let servers: Vec<_> =
            servers.ok_or("that is not a NATS URL; write one like nats://127.0.0.1:4222")?;
        let is_exposed = |server: &ServerAddr| {
            let is_meant = server.clone().into_inner().query() == Some(PLAIN_TEXT);
            !(server.tls_required() || is_meant || is_local_host(server.host()))
        };
        if servers[0].username().is_some() && servers.iter().any(is_exposed) {
            return Err(format!(
                "its password could go to another host in the clear; write tls:// for nats://, or for \
                 a private network end each URL with ?{PLAIN_TEXT}"
            ));
        }
        Ok(Self(servers))
    }
}

pub(super) async fn run(
    urls: NatsUrls,
    mut queued: mpsc::Receiver<WakeUp>,
    cache: &Cache,
    inboxes: &Inboxes,
    connected: watch::Sender<bool>,
) {
    let client = connect(&urls, &connected).await;
    let publishing = async {
        while let Some(wake_up) = queued.recv().await {
            if *connected.borrow() && !wake_up.rooms.is_empty() {
                let _ = client.publish(SUBJECT, wake_up.encode_to_vec().into()).await;
            }
        }
    };
    let listening = async {
        let Ok(mut messages) = client.subscribe(SUBJECT).await else { return };
        while let Some(message) = messages.next().await {
            for room in WakeUp::decode(message.payload).unwrap_or_default().rooms {
                let Ok(id) = room.id.parse() else { continue };
                cache.note_version(id, room.version);
                inboxes.wake(room.player_ids.iter().filter_map(|id| PlayerId::parse(id)), id);
            }
        }
    };
    tokio::join!(publishing, listening);
}

/// The client reconnects by itself, but would not log why its first connection fails.
async fn connect(urls: &NatsUrls, connected: &watch::Sender<bool>) -> async_nats::Client {
    let (first, mut logged) = (&urls.0[0], None);
    let servers = Vec::from_iter(urls.0.iter().map(without_credentials));
    loop {
        match options(first, connected.clone()).connect(&servers).await {
            Ok(client) => return client,
            Err(error) if logged.replace(error.kind()) != Some(error.kind()) => tracing::warn!(
                "waiting for NATS at {}:{}: {error}; play goes on meanwhile, a little slower",
                first.host(),
                first.port()
            ),
            Err(_) => {}
        }
        sleep(RETRY_INTERVAL).await;
    }
}

/// The client's debug log shows its URLs whole.
fn without_credentials(server: &ServerAddr) -> ServerAddr {
    let mut url = server.clone().into_inner();
    let _ = (url.set_username(""), url.set_password(None));
    ServerAddr::from_url(url).expect("its scheme was accepted before")
}

fn options(server: &ServerAddr, connected: watch::Sender<bool>) -> ConnectOptions {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let options = match (server.username().map(decoded), server.password().map(decoded)) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        _ => ConnectOptions::new(),
    };
    options
        .name("noughts rooms")
        .no_echo()
        .ping_interval(PING_INTERVAL)
        .subscription_capacity(1024)
        .reconnect_delay_callback(|attempts| RETRY_INTERVAL * u32::from(attempts > 1))
        .event_callback(move |event| {
            match event {
                Event::Connected if !connected.send_replace(true) => {
                    tracing::info!("connected to NATS");
                }
                Event::Disconnected if connected.send_replace(false) => {
                    tracing::warn!("NATS is unavailable; play goes on, a little slower");
                }
                Event::SlowConsumer(_) => connected.send_modify(|_| {}),
                Event::ServerError(error) => tracing::warn!("NATS refused something: {error}"),
                _ => {}
            }
            std::future::ready(())
        })
}
