//! Opens, guards and migrates a service's database, in SQLite or PostgreSQL. Each service writes its
//! own SQL.

mod backup;
mod copy;
mod database;
mod error;
mod postgres;
mod schema;
mod secrets;
mod sqlite;
mod transaction;

pub use backup::{BackupError, Backups, Turn, back_up};
pub use copy::{CopyError, Progress, copy};
pub use database::{Database, Location};
pub use error::{OpenError, StoreError};
pub use postgres::{Postgres, PostgresUrl, in_time};
pub use schema::Schema;
pub use secrets::{SecretsClaim, fingerprints_in};
pub use sqlite::{
    Sqlite, begin, create_folder, has_been_used, is_copied, make_private, peek, sync_folder,
};
pub use transaction::{Transaction, Value, Writer, uninterrupted};
