//! Keeps the members in step with what the URLs' names resolve to, and has each replica probed.

use std::{collections::BTreeMap, net::SocketAddr, sync::Arc, time::Duration};

use futures_util::future::join_all;
use http::Uri;
use noughts_base::supervised;
use tokio::{
    net::lookup_host,
    task::spawn_blocking,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;
use tonic::transport;

use super::replica::{Members, Prober, Replica};

const REFRESH_INTERVAL: Duration = Duration::from_secs(2);
/// Used while there is no address at all, as when services start together.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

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
        let names = urls.iter().map(name).collect();
        Self { service, prober, names, probed: BTreeMap::new(), members }
    }

    pub(super) async fn run(mut self) {
        loop {
            sleep(if self.probed.is_empty() { RETRY_INTERVAL } else { REFRESH_INTERVAL }).await;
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
        let mut added = Vec::new();
        for (&address, url) in found.iter().filter(|(it, _)| !self.probed.contains_key(it)) {
            let (service, url, members) = (self.service, (*url).clone(), self.members.clone());
            // Blocking, since for an https URL this reads the machine's certificates.
            let making = spawn_blocking(move || Replica::new(service, &url, address, members));
            let Ok(replica) = making.await else { continue };
            added.push((address, Arc::new(replica?)));
        }
        // Probed before use, so that the first streams do not start on one replica and then move.
        join_all(added.iter().map(|(_, replica)| replica.probe(&self.prober))).await;
        for (address, replica) in added {
            let probing = replica.clone().probe_forever(self.prober.clone());
            let probing = tokio::spawn(supervised("probe of a replica", probing));
            self.probed.insert(address, (replica, AbortOnDropHandle::new(probing)));
        }
        let removed = self.probed.extract_if(.., |address, _| !found.contains_key(address));
        removed.for_each(|(_, (replica, _))| replica.retire());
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
        let default_port = if self.url.scheme_str() == Some("https") { 443 } else { 80 };
        let host = self.url.host().unwrap_or_default();
        let lookup = lookup_host(format!("{host}:{}", self.url.port_u16().unwrap_or(default_port)));
        let found = timeout(REFRESH_INTERVAL, lookup).await.unwrap_or_else(|late| Err(late.into()));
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
