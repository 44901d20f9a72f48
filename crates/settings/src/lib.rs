//! Reads settings from flags, variables and the config file.
//!
//! A setting is declared once, as a field of a `clap::Args` struct, which gives its flag, help,
//! default and parser. [`Flags`] derives the variable and the file's key from the flag's name.

mod file;
mod flags;
mod literal;
mod secrets;
mod sources;
pub mod values;

pub use file::{read_text, read_toml};
pub use flags::{Flags, Resolved, Setting};
pub use literal::LITERAL;
pub use secrets::HasSecrets;
