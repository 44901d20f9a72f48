//! PostgreSQL with a synchronous standby, behind proxies that can cut its replies, and its faults.

use rustix::process::Signal;

use crate::harness::{Proxy, Replicated};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DatabaseFault {
    Freeze,
    Crash,
    FullDisk,
    StopStandby,
    FailOverByCrash,
    FailOverByFencing,
}

pub(super) struct Database {
    servers: Replicated,
    pub proxies: [Proxy; 2],
    pub url: String,
    fault: Option<DatabaseFault>,
}

impl Database {
    pub(super) fn start() -> Self {
        let servers = Replicated::start();
        let mut url = servers.url();
        let proxies = [&servers.primary, &servers.standby].map(|server| {
            let proxy = Proxy::to(&server.host_and_port());
            url = url.replace(&server.host_and_port(), &proxy.address);
            proxy
        });
        url += "?target_session_attrs=read-write";
        Self { servers, proxies, url, fault: None }
    }

    /// False if it has another fault already.
    pub(super) fn cause(&mut self, fault: DatabaseFault) -> bool {
        if self.fault.is_some() {
            return false;
        }
        match self.fault.insert(fault) {
            DatabaseFault::Freeze => _ = self.servers.primary.signal(Signal::STOP),
            DatabaseFault::Crash => self.servers.primary.crash(),
            DatabaseFault::FullDisk => self.servers.primary.fill_the_disk(),
            DatabaseFault::StopStandby => self.servers.standby.crash(),
            DatabaseFault::FailOverByCrash => self.servers.fail_over_by_crash(),
            DatabaseFault::FailOverByFencing => self.servers.fail_over_by_fencing(),
        }
        true
    }

    pub(super) fn mend(&mut self) {
        let Some(fault) = self.fault.take() else { return };
        match fault {
            DatabaseFault::Freeze => _ = self.servers.primary.signal(Signal::CONT),
            DatabaseFault::Crash => self.servers.primary.revive(),
            DatabaseFault::FullDisk => {
                self.servers.primary.crash();
                self.servers.primary.revive();
            }
            DatabaseFault::StopStandby => self.servers.standby.revive(),
            DatabaseFault::FailOverByCrash => self.servers.rebuild_the_standby(),
            DatabaseFault::FailOverByFencing => {
                self.servers.standby.crash();
                self.servers.rebuild_the_standby();
            }
        }
    }
}
