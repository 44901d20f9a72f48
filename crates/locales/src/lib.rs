//! Everything that is said to players, in one [Fluent](https://projectfluent.org) catalogue for each
//! language. Code names a [`Message`], and a [`Catalogue`] puts it into words. The web app is sent
//! the same catalogue, compiled.

mod catalogue;
mod compile;
mod locales;
mod message;
mod pattern;
mod source;

pub use catalogue::Catalogue;
pub use locales::{DEFAULT_SITE_NAME, Locales};
pub use message::Message;
pub use source::Source;

#[cfg(test)]
mod tests;
