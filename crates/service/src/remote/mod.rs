//! Calls to the replicas of a service in other processes.
//!
//! Every caller ranks the replicas in the same order for a given room, and uses the first that is up.
//! Any of them would give the right answer; agreeing only keeps caches warm and presence exact.

mod discovery;
mod relay;
mod rendezvous;
mod replica;

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use http::{HeaderValue, Uri, request::Parts};
use http_body_util::{BodyExt, Full};
use noughts_proto::room_named_in;
use tokio::sync::watch;
use tonic::{body::Body, transport};

pub(crate) use self::replica::Lane;
use self::{
    discovery::Discovery,
    relay::Relay,
    rendezvous::Key,
    replica::{Failure, Prober, Replica},
};
use crate::{
    Request, Response, Shutdown, deadline, frame::PREFIX_BYTES, identity::PLAYER, supervised,
};

/// The replicas as last discovered. It also signals when one goes up or down.
type Members = watch::Sender<Vec<Arc<Replica>>>;

pub(crate) struct Replicas {
    pub service: &'static str,
    members: Members,
    prober: Prober,
}

impl Replicas {
    /// Looks the URLs up and probes what it finds, from now until it is dropped.
    pub(crate) async fn follow(
        service: &'static str,
        urls: &[Uri],
        key: HeaderValue,
    ) -> Result<Arc<Self>, transport::Error> {
        let prober = Prober { key, gateway: Arc::default() };
        let replicas =
            Arc::new(Self { service, members: Members::default(), prober: prober.clone() });
        let mut discovery = Discovery::new(service, urls, prober, replicas.members.clone());
        discovery.refresh().await?;
        tokio::spawn(supervised("discovery of replicas", discovery.run(Arc::downgrade(&replicas))));
        Ok(replicas)
    }

    /// None if no replica answered. A request that may have arrived is not sent a second time.
    pub(crate) async fn send(
        self: Arc<Self>,
        request: Request,
        lane: Lane,
        patience: Duration,
    ) -> Option<Response> {
        let (head, body) = request.into_parts();
        let body = body.collect().await.ok()?.to_bytes();
        let key = key_of(&head, &body);
        for replica in self.ranked(key) {
            let mut request = Request::from_parts(head.clone(), Body::new(Full::new(body.clone())));
            deadline::pass_on(request.headers_mut());
            let mut given_up = Box::pin(self.clone().given_up(replica.clone(), key, lane));
            let outcome = tokio::select! {
                biased;
                outcome = replica.send(request, lane, patience) => outcome,
                () = &mut given_up => return None,
            };
            match outcome {
                Ok(response) => {
                    return Some(response.map(|body| Body::new(Relay::new(body, given_up))));
                }
                Err(Failure::NeverSent(_) | Failure::KeyRefused) => {}
                Err(_) => break,
            }
        }
        None
    }

    pub(crate) fn probe_as_a_gateway(&self, shutdown: Shutdown) {
        self.prober.gateway.get_or_init(|| shutdown);
    }

    /// Whether some replica has refused the service key, and none has accepted it.
    pub(crate) fn refuse_the_key(&self) -> bool {
        let replicas = self.members.borrow();
        replicas.iter().any(|it| it.refuses_the_key()) && !replicas.iter().any(|it| it.is_up())
    }

    /// Those that are down come last rather than not at all, since one may have just come back.
    fn ranked(&self, key: Key) -> Vec<Arc<Replica>> {
        let mut replicas = self.members.borrow().clone();
        replicas.sort_by_cached_key(|replica| std::cmp::Reverse(replica.rank(key)));
        replicas
    }

    /// Waits until another replica should have this call, which the caller's retry then reaches. A
    /// stream also leaves a stand-in once its own replica is back, so that one replica counts all of a
    /// room's watchers.
    async fn given_up(self: Arc<Self>, used: Arc<Replica>, key: Key, lane: Lane) {
        let is_better = |other: &Arc<Replica>| other.is_up() && other.rank(key) > used.rank(key);
        let is_outranked = |replicas: &Vec<Arc<Replica>>| {
            (lane == Lane::Streams || !used.is_up()) && replicas.iter().any(is_better)
        };
        // It cannot fail, since this holds the sender.
        let _ = self.members.subscribe().wait_for(is_outranked).await;
    }
}

/// The room that a request names, or else its player, or else any.
fn key_of(head: &Parts, body: &Bytes) -> Key {
    let room = room_named_in(head.uri.path(), body.get(PREFIX_BYTES..).unwrap_or_default());
    match (room, head.headers.get(PLAYER)) {
        (Some(room), _) => Key::of(room.as_str().as_bytes()),
        (None, Some(player)) => Key::of(player.as_bytes()),
        (None, None) => Key::random(),
    }
}
