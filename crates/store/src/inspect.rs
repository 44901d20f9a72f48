//! What a look at a database finds, without changing it.

use std::fmt::Display;

use crate::OpenError;

pub(crate) const SECRETS_IN_USE: &str = "SELECT fingerprint FROM secrets ORDER BY position";

#[derive(Default)]
pub struct Inspection {
    /// Whether an earlier release wrote the data, which a start would then migrate.
    pub needs_migration: bool,
    /// Of the secrets in use, the signing one first.
    pub fingerprints: Vec<String>,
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
