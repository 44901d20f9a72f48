//! Quick match. The queue itself is a table of tickets that all replicas share.
//!
//! `quick_match` turns a request into a ticket, and `search` hands that to this replica's `worker`
//! and streams the outcome. The worker runs one `round` at a time: a transaction that stores new
//! tickets, does the `pairing`, and reads the `status` of each search.

mod call_offs;
mod pairing;
mod quick_match;
mod round;
mod search;
mod status;
mod store;
mod worker;

pub(crate) use self::{quick_match::QuickMatch, store::QueueStore, worker::QueueWorker};
