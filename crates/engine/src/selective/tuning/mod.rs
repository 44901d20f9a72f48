//! Makes the network's weights from games that the engine plays against itself, at five in a row.
//! `examples/tune.rs` runs this.

mod fit;
mod samples;
mod self_play;

pub use self::{
    fit::{first_weights, fit},
    self_play::{GameRecord, Player},
};
