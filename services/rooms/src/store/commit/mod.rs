//! Stores a batch of writes in one commit.
//!
//! `rows` works out what each write puts into each table, and `seat_checks` refuses those that may
//! not seat their player. `sqlite` and `postgres` then differ only in how they send the same rows.

mod outcome;
mod postgres;
mod rows;
mod seat_checks;
mod sqlite;

use noughts_base::observe::{Span, TraceParent};
use opentelemetry::KeyValue;

use self::rows::WriteRows;
pub(crate) use self::{
    outcome::{BatchError, Outcome},
    seat_checks::MAX_OPEN_ROOMS,
};
use super::Store;
use crate::write::Write;

pub(crate) const MAX_BATCH_SIZE: usize = 256;

impl Store {
    /// Stores writes to different rooms in one transaction, and gives the outcome of each.
    pub(crate) async fn commit(&self, batch: &[&Write]) -> Result<Vec<Outcome>, BatchError> {
        let mut batch = Vec::from_iter(batch.iter().map(|write| WriteRows::of(write)));
        if self.is_shared() {
            postgres::commit(&self.database, &mut batch).await?;
        } else {
            sqlite::commit(&self.database, &mut batch).await?;
        }
        Ok(batch.into_iter().map(|write| write.outcome).collect())
    }

    /// The span that shows a batch in the trace of one of its writes.
    pub(crate) fn commit_span(&self, parent: Option<TraceParent>, writes: usize) -> Option<Span> {
        let size = KeyValue::new("noughts.commit.batch_size", writes as i64);
        self.database.span(parent, || "UPDATE rooms".into()).inspect(|span| span.describe([size]))
    }
}
