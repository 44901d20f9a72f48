//! Opens, guards and migrates a service's database. Each service writes its own SQL.

mod database;
mod error;
mod files;

pub use database::{Database, begin};
pub use error::{OpenError, StoreError};
pub use files::{create_folder, has_been_used, sync_folder};
