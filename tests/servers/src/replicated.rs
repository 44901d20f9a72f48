use std::{thread::sleep, time::Duration};

use crate::{Cluster, psql};

const SETTINGS: [&str; 2] = ["wal_keep_size=128MB", "wal_retrieve_retry_interval=100ms"];

/// A PostgreSQL primary and its synchronous standby.
pub struct Replicated {
    pub primary: Cluster,
    pub standby: Cluster,
}

impl Replicated {
    pub fn start() -> Self {
        let standby = Cluster::stopped("noughts", "a-password-for-tests", &SETTINGS);
        let mut both = Self { primary: Cluster::start(&SETTINGS), standby };
        both.rebuild_the_standby();
        both
    }

    /// Names both, the standby first.
    pub fn url(&self) -> String {
        let hosts = format!("@{},", self.standby.host_and_port());
        self.primary.url("postgres").replace('@', &hosts)
    }

    /// The two change places, and the old primary is down.
    pub fn fail_over_by_crash(&mut self) {
        self.primary.crash();
        self.promote();
    }

    /// The two change places, and the old primary stays up, read-only.
    pub fn fail_over_by_fencing(&mut self) {
        set(&self.primary, "default_transaction_read_only = on");
        self.promote();
    }

    fn promote(&mut self) {
        std::mem::swap(&mut self.primary, &mut self.standby);
        assert_eq!(psql(&self.primary.url("postgres"), "SELECT pg_promote()"), "t");
    }

    /// Makes the stopped server a synchronous standby of the other.
    pub fn rebuild_the_standby(&mut self) {
        self.standby.follow(&self.primary);
        set(&self.primary, "synchronous_standby_names = '*'");
        let synchronous = "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'";
        while psql(&self.primary.url("postgres"), synchronous) != "1" {
            sleep(Duration::from_millis(20));
        }
    }
}

fn set(cluster: &Cluster, setting: &str) {
    psql(&cluster.url("postgres"), &format!("ALTER SYSTEM SET {setting}"));
    psql(&cluster.url("postgres"), "SELECT pg_reload_conf()");
}
