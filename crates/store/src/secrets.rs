//! Records which secrets a database is served with, so that a start with another cannot lock its
//! players out. Only fingerprints are stored.

use std::path::Path;

use crate::{
    Database, Schema, Statement, StoreError, inspect::SECRETS_IN_USE, row, sql, sqlite::peek,
};

/// The table that every service has.
pub(crate) const TABLE: &str = "secrets";

/// How the secrets that a process was given compare with those in use before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SecretsClaim {
    /// No secret was in use.
    First,
    /// Every secret that was in use still is.
    Kept,
    /// The signing secret is still in use, but some other secret was dropped.
    SomeRetired,
    /// The signing secret was dropped, as the operator has allowed.
    Replaced,
    /// The signing secret was not given, so nothing was recorded.
    Refused,
}

impl SecretsClaim {
    /// Compares two lists of fingerprints, each with the signing secret's first.
    pub fn of(in_use: &[String], given: &[String], may_replace: bool) -> Self {
        match in_use.first() {
            None => Self::First,
            Some(_) if in_use.iter().all(|it| given.contains(it)) => Self::Kept,
            // Every recently active player holds a token signed with that secret.
            Some(signing) if given.contains(signing) => Self::SomeRetired,
            Some(_) if may_replace => Self::Replaced,
            Some(_) => Self::Refused,
        }
    }
}

impl Database {
    /// Records the `given` fingerprints as those in use; the first signs. `assumed` stands in for
    /// the record if there is none.
    pub async fn claim_secrets(
        &self,
        given: &[String],
        assumed: &[String],
        may_replace: bool,
    ) -> Result<SecretsClaim, StoreError> {
        let mut transaction = self.transaction(&[TABLE]).await?;
        let stored: Vec<String> = transaction.run(sql!(SECRETS_IN_USE)).await?.all()?;
        let in_use = if stored.is_empty() { assumed } else { &stored };
        let claim = SecretsClaim::of(in_use, given, may_replace);
        if claim == SecretsClaim::Refused {
            return Ok(claim);
        }
        if stored != given {
            transaction.run(sql!("DELETE FROM secrets")).await?;
            let insert =
                "INSERT INTO secrets (fingerprint, position) {rows} ON CONFLICT DO NOTHING";
            let rows = given.iter().zip(1_i64..).map(|(it, position)| row![it, position]);
            transaction.run(Statement::with_rows(insert, rows)).await?;
        }
        transaction.commit().await.map(|()| claim)
    }
}

/// The fingerprints that a service's SQLite file records, the signing secret's first.
pub async fn fingerprints_in(folder: &Path, schema: &Schema) -> Vec<String> {
    peek(folder, schema, SECRETS_IN_USE).await
}
