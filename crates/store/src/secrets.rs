//! Records which secrets a database is served with, so that a start with another cannot lock its
//! players out. Only fingerprints are stored.

use std::path::Path;

use crate::{Database, Schema, StoreError, peek, row};

/// The table that every service has.
pub(crate) const TABLE: &str = "secrets";
const IN_USE: &str = "SELECT fingerprint FROM secrets ORDER BY position";

/// How the secrets that a process was given compare with those in use before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SecretsClaim {
    /// None was in use.
    First,
    /// All that were in use still are.
    Kept,
    /// The one that signed is still in use, but some other no longer.
    SomeRetired,
    /// The one that signed is no longer in use, as the operator has allowed.
    Replaced,
    /// The one that signs was not given, so nothing was recorded.
    Refused,
}

impl Database {
    /// Records the `given` fingerprints as those in use; the first signs. `assumed` stands in for the record if there
    /// is none.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn claim_secrets(
        &self,
        given: &[String],
        assumed: &[String],
        may_replace: bool,
    ) -> Result<SecretsClaim, StoreError> {
        let mut writer = self.writer().await?;
        let mut transaction = writer.take_turn(TABLE).await?;
        let stored = transaction.fetch(IN_USE, row![]).await?;
        let stored = Vec::from_iter(stored.into_iter().map(|(it,): (String,)| it));
        let in_use = if stored.is_empty() { assumed } else { &stored };
        let claim = match in_use.first() {
            None => SecretsClaim::First,
            Some(_) if in_use.iter().all(|it| given.contains(it)) => SecretsClaim::Kept,
            // Whoever has been here lately holds a token of that one.
            Some(signing) if given.contains(signing) => SecretsClaim::SomeRetired,
            Some(_) if may_replace => SecretsClaim::Replaced,
            Some(_) => return Ok(SecretsClaim::Refused),
        };
        if stored != given {
            transaction.execute("DELETE FROM secrets", row![]).await?;
            let sql = "INSERT INTO secrets (fingerprint, position) {rows} ON CONFLICT DO NOTHING";
            let rows = given.iter().zip(1..).map(|(it, position): (_, i64)| row![&**it, position]);
            transaction.execute_rows(sql, rows.collect()).await?;
        }
        transaction.commit().await.map(|()| claim)
    }
}

/// What a service's SQLite file records, with the one that signs first.
pub async fn fingerprints_in(folder: &Path, schema: &Schema) -> Vec<String> {
    peek(folder, schema, IN_USE).await
}
