//! This service's SQL.

mod deliveries;
mod subscriptions;

use noughts_store::{Database, Schema};

pub(crate) use self::{
    deliveries::{Content, Delivery, NextStep, WEBHOOK},
    subscriptions::Keys,
};

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "notifier",
    written_at_start: &[],
    sqlite: &[
        include_str!("../../migrations/sqlite/0001_notifier.sql"),
        include_str!("../../migrations/sqlite/0002_notifier.sql"),
    ],
    postgres: &[
        include_str!("../../migrations/postgres/0001_notifier.sql"),
        include_str!("../../migrations/postgres/0002_notifier.sql"),
    ],
};

#[derive(Clone)]
pub(crate) struct Store(pub Database);
