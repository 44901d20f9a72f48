//! What moderators do to players, and the record of it.
//!
//! Each of the `changes` is one transaction, which adds to the `actions` too. The `worker` finishes
//! what takes longer: new names in seats, and the end of a suspension.

pub(crate) mod actions;
mod changes;
mod search;
mod worker;

pub(crate) use self::{changes::Change, search::search_players, worker::ModerationWorker};
