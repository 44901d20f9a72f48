//! Wake-ups between replicas: one message for each commit, on one subject that they all hear.
//!
//! A subject for each room would cost a message for each move, and a subscription for each watcher.

use std::time::Duration;

use async_nats::{Client, Event, ServerError, connection::State};
use futures_util::StreamExt;
use noughts_proto::{PlayerId, internal::v1::WakeUp};
use prost::Message;
use tokio::{
    sync::{mpsc, watch},
    time::{sleep, timeout},
};

use super::{NatsCreds, NatsUrls};
use crate::{cache::Cache, inboxes::Inboxes};

const SUBJECT: &str = "noughts.rooms.changed";
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// A server that leaves a few pings unanswered counts as gone.
const PING_INTERVAL: Duration = Duration::from_secs(2);
/// NATS confirms neither a subscription nor a message, so a denial of either is awaited this long.
const DENIAL_TIME: Duration = Duration::from_millis(250);
const PAUSE_AFTER_DENIAL: Duration = Duration::from_secs(5);

/// NATS, and this replica's commits to publish there.
pub(crate) struct Nats {
    pub urls: NatsUrls,
    pub creds: Option<NatsCreds>,
    pub commits: mpsc::Receiver<WakeUp>,
}

type Events = mpsc::UnboundedReceiver<Event>;

impl Nats {
    pub(super) async fn run(
        mut self,
        cache: &Cache,
        inboxes: &Inboxes,
        connected: &watch::Sender<bool>,
    ) {
        let mut has_warned = false;
        loop {
            let (client, events) = self.connect().await;
            let denial = tokio::select! {
                denial = track_state(&client, events, connected) => denial,
                () = listen(&client, cache, inboxes) => return,
                () = publish(&client, &mut self.commits, connected) => return,
            };
            if connected.send_replace(false) || !has_warned {
                has_warned = true;
                tracing::warn!(
                    "NATS counts as down ({denial}); let this user publish and subscribe to {SUBJECT}"
                );
            }
            drop(client);
            sleep(PAUSE_AFTER_DENIAL).await;
        }
    }

    /// The client reconnects by itself, but would not log why its first connection fails.
    async fn connect(&self) -> (Client, Events) {
        let (servers, mut logged) = (self.urls.servers(), None);
        loop {
            let (sender, events) = mpsc::unbounded_channel();
            let options = (self.urls.login(self.creds.as_ref()).name("noughts rooms"))
                .no_echo()
                .ping_interval(PING_INTERVAL)
                .subscription_capacity(1024)
                .reconnect_delay_callback(|attempts| RETRY_INTERVAL * u32::from(attempts > 1))
                .event_callback(move |event| {
                    let _ = sender.send(event);
                    std::future::ready(())
                });
            match options.connect(&servers).await {
                Ok(client) => return (client, events),
                Err(error) if logged.replace(error.kind()) != Some(error.kind()) => tracing::warn!(
                    "waiting for NATS at {}:{}: {error}; play goes on meanwhile, a little slower",
                    servers[0].host(),
                    servers[0].port()
                ),
                Err(_) => {}
            }
            sleep(RETRY_INTERVAL).await;
        }
    }
}

async fn publish(
    client: &Client,
    commits: &mut mpsc::Receiver<WakeUp>,
    connected: &watch::Sender<bool>,
) {
    // An empty message wakes nobody, and shows whether this user may publish.
    let _ = client.publish(SUBJECT, WakeUp::default().encode_to_vec().into()).await;
    while let Some(wake_up) = commits.recv().await {
        if *connected.borrow() && !wake_up.rooms.is_empty() {
            let _ = client.publish(SUBJECT, wake_up.encode_to_vec().into()).await;
        }
    }
}

async fn listen(client: &Client, cache: &Cache, inboxes: &Inboxes) {
    let Ok(mut messages) = client.subscribe(SUBJECT).await else { return };
    while let Some(message) = messages.next().await {
        for room in WakeUp::decode(message.payload).unwrap_or_default().rooms {
            let Ok(id) = room.id.parse() else { continue };
            cache.note_version(id, room.version);
            inboxes.wake(room.player_ids.iter().filter_map(|id| PlayerId::parse(id)), id);
        }
    }
}

/// Keeps `connected` true to the connection, until the server denies a permission. Returns its words.
async fn track_state(
    client: &Client,
    mut events: Events,
    connected: &watch::Sender<bool>,
) -> String {
    let mut last_error = None;
    loop {
        match timeout(DENIAL_TIME, events.recv()).await {
            Ok(Some(Event::ServerError(ServerError::Other(text))))
                if text.to_lowercase().contains("permissions violation") =>
            {
                return text;
            }
            Ok(Some(Event::ServerError(error))) if last_error.as_ref() != Some(&error) => {
                tracing::warn!("NATS refused something: {error}");
                last_error = Some(error);
            }
            Ok(Some(Event::Disconnected)) if *connected.borrow() => {
                connected.send_replace(false);
                tracing::warn!("NATS is unavailable; play goes on, a little slower");
            }
            Ok(Some(Event::SlowConsumer(_))) => connected.send_modify(|_| {}),
            Ok(None) => return "the client has stopped".into(),
            Err(_) if client.connection_state() == State::Connected && !*connected.borrow() => {
                connected.send_replace(true);
                tracing::info!("connected to NATS");
            }
            _ => {}
        }
    }
}
