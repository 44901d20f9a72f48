use sqlx::{
    SqlStr,
    migrate::{Migration, MigrationType, Migrator},
};

/// One service's tables, as migrations that are numbered by their order.
///
/// The two databases have the same tables and columns, so that most SQL serves both and
/// [`copy`](crate::copy) needs to know nothing about a service.
pub struct Schema {
    pub service: &'static str,
    pub sqlite: &'static [&'static str],
    pub postgres: &'static [&'static str],
}

impl Schema {
    pub(crate) fn postgres_name(&self) -> String {
        format!("noughts_{}", self.service)
    }
}

pub(crate) fn migrator(migrations: &[&'static str]) -> Migrator {
    let migration = |(version, &sql)| {
        Migration::new(version, "".into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    let mut migrator = Migrator::with_migrations((1..).zip(migrations).map(migration).collect());
    // Migrations only add, so this release can run on what a later one has migrated.
    migrator.set_ignore_missing(true);
    migrator
}
