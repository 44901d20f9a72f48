//! Records which secrets a database is served with, so that a start with another cannot lock its
//! players out. Only fingerprints are stored.

use std::path::Path;

use sqlx::{ConnectOptions, Connection};

use crate::{Database, Schema, StoreError, row, sqlite};

/// The table that every service has.
pub(crate) const TABLE: &str = "secrets";

/// How the secrets that a process was given compare with those in use before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SecretsClaim {
    /// None was in use.
    First,
    /// All that were in use still are.
    Kept,
    /// Some that were in use still are, and the others no longer.
    SomeRetired,
    /// None that was in use still is, as the operator has allowed.
    Replaced,
    /// None that is in use was given, so nothing was recorded.
    Refused,
}

impl Database {
    /// Records the `given` fingerprints as those in use. `assumed` stands in for the record if there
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
        let stored = transaction.fetch("SELECT fingerprint FROM secrets", row![]).await?;
        let stored = Vec::from_iter(stored.into_iter().map(|(it,): (String,)| it));
        let in_use = if stored.is_empty() { assumed } else { &stored };
        let claim = match in_use.iter().filter(|it| given.contains(it)).count() {
            _ if in_use.is_empty() => SecretsClaim::First,
            0 if may_replace => SecretsClaim::Replaced,
            0 => return Ok(SecretsClaim::Refused),
            kept if kept == in_use.len() => SecretsClaim::Kept,
            _ => SecretsClaim::SomeRetired,
        };
        let retired = stored.iter().filter(|it| !given.contains(it)).map(|it| row![&**it]);
        let sql = "DELETE FROM secrets WHERE fingerprint IN ({rows})";
        transaction.execute_rows(sql, retired.collect()).await?;
        let sql = "INSERT INTO secrets (fingerprint) {rows} ON CONFLICT DO NOTHING";
        transaction.execute_rows(sql, given.iter().map(|it| row![&**it]).collect()).await?;
        transaction.commit().await.map(|()| claim)
    }
}

/// What a service's SQLite file records, whether or not its server runs. Empty if it records none, or
/// cannot be read.
pub async fn fingerprints_in(folder: &Path, schema: &Schema) -> Vec<String> {
    let reading = async {
        let path = std::path::absolute(folder.join(schema.file_name()))?;
        let mut connection = sqlite::read_only(&path).connect().await?;
        let select = sqlx::query_scalar("SELECT fingerprint FROM secrets");
        let fingerprints = select.fetch_all(&mut connection).await?;
        connection.close().await.map(|()| fingerprints)
    };
    reading.await.unwrap_or_default()
}
