//! Exports and deletes all that the services hold about a player.

mod erasure;
mod export;
mod retention;
mod store;

pub(crate) use self::{erasure::Eraser, export::Exporter, retention::Retention};
