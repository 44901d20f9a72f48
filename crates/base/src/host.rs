//! Tells this machine from others, where that decides whether a connection may go unencrypted.

use std::net::IpAddr;

/// Whether a host's name or address leads to this machine, whatever DNS says.
pub fn is_local_host(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
}
