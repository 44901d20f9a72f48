//! Opens, migrates and queries a service's database, in SQLite or PostgreSQL.
//!
//! Each service writes its own SQL, once for both, as a [`Statement`]. It runs that with
//! [`Database::read`], [`Database::write`] or in a [`Database::transaction`], and gets [`Rows`].

mod backup;
mod connection;
mod copy;
mod database;
mod error;
mod inspect;
mod open_error;
mod postgres;
mod rows;
mod schema;
mod secrets;
mod sqlite;
mod statement;
mod transaction;

pub use backup::{BackupError, BackupGuard, BackupLock, back_up};
pub use copy::{CopyError, Progress, copy};
pub use database::{Database, Location, inspect, peek};
pub use error::StoreError;
pub use inspect::Inspection;
pub use open_error::OpenError;
pub use postgres::PostgresUrl;
pub use rows::{FromRow, Row, Rows};
pub use schema::Schema;
pub use secrets::{SecretsClaim, fingerprints_in};
pub use sqlite::{
    BACKUP_DRAFT, backup_drafts_in, check_folder, create_folder, has_been_used, is_copied,
    make_private, sync_folder,
};
pub use statement::{Statement, ToValue, Value};
pub use transaction::Transaction;
