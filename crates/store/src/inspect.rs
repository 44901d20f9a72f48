//! Finds what would stop a service from opening its database, and changes nothing.

use std::fmt::Display;

use crate::{Location, OpenError, Schema, postgres, sqlite};

#[derive(Default)]
pub struct Inspection {
    /// Whether an earlier release wrote the data, which a start would then migrate.
    pub needs_migration: bool,
    /// Of the secrets in use, the signing one first.
    pub fingerprints: Vec<String>,
}

/// Unlike [`Database::open`](crate::Database::open), this does not wait for PostgreSQL, and works
/// while a server has the data.
pub async fn inspect(location: &Location, schema: &Schema) -> Result<Inspection, OpenError> {
    match location {
        Location::Folder(folder) => Box::pin(sqlite::inspect(folder, schema)).await,
        Location::Postgres(url) => Box::pin(postgres::inspect(url, schema)).await,
    }
}

impl Inspection {
    pub(crate) fn is_behind(
        applied: i64,
        known: &[&str],
        data: &dyn Display,
    ) -> Result<bool, OpenError> {
        if applied > known.len() as i64 {
            return Err(OpenError::LaterRelease(data.to_string()));
        }
        Ok(applied < known.len() as i64)
    }
}
