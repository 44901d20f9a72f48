//! The bottom layer, which every server crate may use. It knows neither the API nor a database.

mod host;
mod in_flight;
#[cfg(feature = "server")]
pub mod observe;
#[cfg(feature = "server")]
mod tasks;
#[cfg(feature = "server")]
mod throttle;
mod time;

pub use host::is_local_host;
pub use in_flight::InFlight;
#[cfg(feature = "server")]
pub use tasks::{Shutdown, Tasks, supervised};
#[cfg(feature = "server")]
pub use throttle::LogThrottle;
pub use time::{Time, wall_time};

/// The cryptography behind every TLS connection.
#[cfg(feature = "server")]
#[allow(deprecated, reason = "tonic, sqlx and NATS use ring too, and one such library is enough")]
pub fn crypto_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
