use std::{pin::pin, time::Duration};

use sqlx::{
    SqlStr,
    migrate::{Migration, MigrationType, Migrator},
};
use tokio::time::{Instant, timeout};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(2);

/// One service's tables, as migrations that are numbered by their order.
///
/// The two databases have the same tables and columns, so that most SQL serves both and
/// [`copy`](crate::copy) needs to know nothing about a service. Every schema has a `secrets` table:
/// see [`Database::claim_secrets`](crate::Database::claim_secrets).
pub struct Schema {
    pub service: &'static str,
    /// Tables that a server writes to with nobody playing. Their rows do not count as data, so
    /// [`copy`](crate::copy) replaces them.
    pub written_at_start: &'static [&'static str],
    pub sqlite: &'static [&'static str],
    pub postgres: &'static [&'static str],
}

impl Schema {
    pub fn file_name(&self) -> String {
        format!("{}.db", self.service)
    }

    pub(crate) fn postgres_name(&self) -> String {
        format!("noughts_{}", self.service)
    }
}

pub(crate) fn migrator(migrations: &[&'static str]) -> Migrator {
    let migration = |(version, &sql)| {
        Migration::new(version, "".into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    Migrator::with_migrations((1..).zip(migrations).map(migration).collect())
}

/// Awaits a migration, and logs while it lasts, so that nobody takes a slow start for a hung one.
pub(crate) async fn logging_progress<T>(data: &str, migration: impl Future<Output = T>) -> T {
    let (mut migration, start) = (pin!(migration), Instant::now());
    loop {
        if let Ok(outcome) = timeout(PROGRESS_INTERVAL, &mut migration).await {
            return outcome;
        }
        let seconds = start.elapsed().as_secs();
        tracing::info!("migrating {data}: {seconds} s so far; a stop loses nothing");
    }
}
