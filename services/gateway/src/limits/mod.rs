//! The limits on callers. `table` has every figure.
//!
//! `connection` applies the limits that need only an address, before a request is read. `calls`
//! applies those that need the player or the method.

mod address;
mod calls;
mod concurrency;
mod connection;
mod costly_queue;
mod guarded_body;
mod guesses;
mod rate;
mod refusal;
mod table;
mod unread;

pub use self::connection::ConnectionLimiter;
pub(crate) use self::{
    address::{Address, Addresses, Networks},
    calls::MethodLimits,
    concurrency::Permit,
    refusal::Caller,
    table::Limits,
    unread::ReplyMeter,
};
