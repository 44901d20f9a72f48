//! Keeps the members in step with what the URLs' names resolve to, and has each replica probed.

use std::{
    collections::BTreeMap,
    net::SocketAddr,
    sync::{Arc, Weak},
    time::Duration,
};

use futures_util::future::join_all;
use http::Uri;
use tokio::{
    net::lookup_host,
    task::spawn_blocking,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;
use tonic::transport;

use super::{Members, Prober, Replica, Replicas};
use crate::supervised;

const INTERVAL: Duration = Duration::from_secs(2);
/// While there is no address at all, as when services start together.
const SHORT_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Discovery {
    service: &'static str,
    prober: Prober,
    names: Vec<Name>,
    probed: BTreeMap<SocketAddr, (Arc<Replica>, AbortOnDropHandle<()>)>,
    members: Members,
}

struct Name {
    url: Uri,
    addresses: Vec<SocketAddr>,
    is_failing: bool,
}

impl Discovery {
    pub(super) fn new(
        service: &'static str,
        urls: &[Uri],
        prober: Prober,
        members: Members,
    ) -> Self {
        let name = |url: &Uri| Name { url: url.clone(), addresses: Vec::new(), is_failing: false };
        Self {
            service,
            prober,
            names: urls.iter().map(name).collect(),
            probed: BTreeMap::new(),
            members,
        }
    }

    pub(super) async fn run(mut self, owner: Weak<Replicas>) {
        while owner.strong_count() > 0 {
            sleep(if self.probed.is_empty() { SHORT_INTERVAL } else { INTERVAL }).await;
            if let Err(error) = self.refresh().await {
                tracing::error!("cannot set up TLS for {}: {error}", self.service);
            }
        }
    }

    pub(super) async fn refresh(&mut self) -> Result<(), transport::Error> {
        join_all(self.names.iter_mut().map(|name| name.resolve(self.service))).await;
        let found: BTreeMap<_, _> = (self.names.iter())
            .flat_map(|name| name.addresses.iter().map(|&address| (address, &name.url)))
            .collect();
        if found.keys().eq(self.probed.keys()) {
            return Ok(());
        }
        let mut newcomers = Vec::new();
        for (&address, url) in
            found.iter().filter(|(address, _)| !self.probed.contains_key(address))
        {
            let (service, url, members) = (self.service, (*url).clone(), self.members.clone());
            // For an https URL this reads the machine's certificates.
            let making = spawn_blocking(move || Replica::new(service, &url, address, members));
            let Ok(replica) = making.await else { continue };
            newcomers.push((address, Arc::new(replica?)));
        }
        // Before any is used, so that the first streams do not start on one and move to another.
        join_all(newcomers.iter().map(|(_, replica)| replica.probe(&self.prober))).await;
        for (address, replica) in newcomers {
            let probing = tokio::spawn(supervised(
                "probe of a replica",
                replica.clone().probe_forever(self.prober.clone()),
            ));
            self.probed.insert(address, (replica, AbortOnDropHandle::new(probing)));
        }
        for (_, (replica, _)) in
            self.probed.extract_if(.., |address, _| !found.contains_key(address))
        {
            replica.retire();
        }
        self.members
            .send_replace(self.probed.values().map(|(replica, _)| replica.clone()).collect());
        Ok(())
    }
}

impl Drop for Discovery {
    /// The replicas hold the members, and would keep each other alive.
    fn drop(&mut self) {
        self.members.send_replace(Vec::new());
    }
}

impl Name {
    /// A failure keeps the last answer, so that an outage of DNS is not one of the service.
    async fn resolve(&mut self, service: &str) {
        let usual_port = if self.url.scheme_str() == Some("https") { 443 } else { 80 };
        let host = self.url.host().unwrap_or_default();
        let lookup = lookup_host(format!("{host}:{}", self.url.port_u16().unwrap_or(usual_port)));
        let found = timeout(INTERVAL, lookup).await.unwrap_or_else(|late| Err(late.into()));
        let was_failing = std::mem::replace(&mut self.is_failing, found.is_err());
        match found {
            Ok(addresses) => self.addresses = addresses.collect(),
            Err(_) if was_failing => {}
            Err(error) => {
                tracing::warn!("waiting for {service}: {host} does not resolve ({error})")
            }
        }
    }
}
