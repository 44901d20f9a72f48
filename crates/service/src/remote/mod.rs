//! Calls to the replicas of a service in other processes.
//!
//! Every caller ranks the replicas in the same order for a given room, and uses the first that is
//! up. Any of them would give the right answer; agreeing only keeps caches warm and presence exact.
//!
//! tonic's own balancer would spread a room's calls at random, and would not notice a frozen process,
//! which still accepts connections. A call that may have arrived is never sent again, since only the
//! client knows whether its request has the numbers that make a repeat safe.

mod discovery;
mod relay;
mod rendezvous;
mod replica;

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use http::{HeaderValue, Uri, request::Parts};
use http_body_util::{BodyExt, Full};
use noughts_base::{Shutdown, supervised};
use noughts_proto::room_named_in;
use tokio_util::task::AbortOnDropHandle;
use tonic::{body::Body, transport};

pub(crate) use self::replica::Lane;
use self::{
    discovery::Discovery,
    relay::Relay,
    rendezvous::Key,
    replica::{Failure, Members, Prober, Replica},
};
use crate::{Request, Response, deadline, frame::PREFIX_BYTES, identity::PLAYER};

pub(crate) struct Replicas {
    pub service: &'static str,
    members: Members,
    prober: Prober,
    _discovery: AbortOnDropHandle<()>,
}

impl Replicas {
    /// Looks the URLs up and probes what it finds, from now until it is dropped.
    pub(crate) async fn discover(
        service: &'static str,
        urls: &[Uri],
        key: HeaderValue,
    ) -> Result<Arc<Self>, transport::Error> {
        let prober = Prober { key, gateway: Arc::default() };
        let members = Members::default();
        let mut discovery = Discovery::new(service, urls, prober.clone(), members.clone());
        discovery.refresh().await?;
        let task = tokio::spawn(supervised("discovery of replicas", discovery.run()));
        Ok(Arc::new(Self { service, members, prober, _discovery: AbortOnDropHandle::new(task) }))
    }

    /// None if no replica answered. A request that may have arrived is not sent a second time.
    pub(crate) async fn send(
        self: Arc<Self>,
        request: Request,
        lane: Lane,
        time_limit: Duration,
    ) -> Option<Response> {
        let (head, body) = request.into_parts();
        let body = body.collect().await.ok()?.to_bytes();
        let key = key_of(&head, &body);
        for replica in self.ranked(key) {
            let mut request = Request::from_parts(head.clone(), Body::new(Full::new(body.clone())));
            deadline::pass_on(request.headers_mut());
            let mut failover = Box::pin(self.clone().wait_for_failover(replica.clone(), key, lane));
            let outcome = tokio::select! {
                biased;
                outcome = replica.send(request, lane, time_limit) => outcome,
                () = &mut failover => return None,
            };
            match outcome {
                Ok(response) => {
                    return Some(response.map(|body| Body::new(Relay::new(body, failover))));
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
    pub(crate) fn reject_the_key(&self) -> bool {
        let replicas = self.members.borrow();
        replicas.iter().any(|it| it.refuses_the_key()) && !replicas.iter().any(|it| it.is_up())
    }

    /// Replicas that are down come last rather than not at all, since one may have just come back.
    fn ranked(&self, key: Key) -> Vec<Arc<Replica>> {
        let mut replicas = self.members.borrow().clone();
        replicas.sort_by_cached_key(|replica| std::cmp::Reverse(replica.rank(key)));
        replicas
    }

    /// Waits until another replica should have this call, which the caller's retry then reaches. A
    /// stream also leaves a fallback once its own replica is back, so that one replica counts all
    /// of a room's watchers.
    async fn wait_for_failover(self: Arc<Self>, used: Arc<Replica>, key: Key, lane: Lane) {
        let is_better = |other: &Arc<Replica>| other.is_up() && other.rank(key) > used.rank(key);
        let is_outranked = |replicas: &Vec<Arc<Replica>>| {
            (lane == Lane::Streams || !used.is_up()) && replicas.iter().any(is_better)
        };
        // Waiting cannot fail, since `self` holds the sender.
        let _ = self.members.subscribe().wait_for(is_outranked).await;
    }
}

/// Routes by the room that a request names, or else by its player, or else at random.
fn key_of(head: &Parts, body: &Bytes) -> Key {
    let room = room_named_in(head.uri.path(), body.get(PREFIX_BYTES..).unwrap_or_default());
    match (room, head.headers.get(PLAYER)) {
        (Some(room), _) => Key::of(room.as_str().as_bytes()),
        (None, Some(player)) => Key::of(player.as_bytes()),
        (None, None) => Key::random(),
    }
}
