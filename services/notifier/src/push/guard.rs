//! An endpoint comes from a user, who must not be able to have this server call its own network.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    str::FromStr,
    sync::LazyLock,
};

use ipnet::IpNet;
use noughts_locales::{Message, message};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Origin, Url};

const MAX_ENDPOINT_BYTES: usize = 2000;

/// From IANA's registries of special addresses, with multicast, and all of IPv6 outside 2000::/3.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let networks = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
        192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24
        203.0.113.0/24 224.0.0.0/3 ::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 3fff::/20";
    networks.split_whitespace().map(|it| it.parse().expect("these are networks")).collect()
});

/// The operator's exceptions, such as a push service of their own: comma-separated origins.
#[derive(Clone, Default)]
pub(crate) struct AllowedOrigins(Vec<Origin>);

/// A resolver that checks the very addresses that are then called, which defeats DNS rebinding.
pub(super) struct PublicOnly;

impl AllowedOrigins {
    /// Checks all that needs no DNS lookup. An error is a sentence for the user.
    pub(crate) fn check(&self, endpoint: &str) -> Result<Url, Message> {
        let url = Url::parse(endpoint).map_err(|_| message!("error-endpoint-malformed"))?;
        let is_public_host = match url.host() {
            Some(Host::Domain(name)) => name.trim_end_matches('.').contains('.'),
            Some(Host::Ipv4(address)) => is_public(address.into()),
            Some(Host::Ipv6(address)) => is_public(address.into()),
            None => false,
        };
        let is_plain = url.username().is_empty() && url.password().is_none();
        match self.contains(&url) || (url.scheme() == "https" && is_public_host) {
            _ if url.as_str().len() > MAX_ENDPOINT_BYTES => {
                Err(message!("error-endpoint-too-long"))
            }
            true if is_plain => Ok(url),
            _ => Err(message!("error-endpoint-private")),
        }
    }

    pub(super) fn contains(&self, url: &Url) -> bool {
        self.0.contains(&url.origin())
    }
}

impl FromStr for AllowedOrigins {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let origin = |text: &str| {
            let is_origin = |url: &Url| url.path() == "/" && url.scheme().starts_with("http");
            let mistake =
                || format!("{text:?} is not an origin; write one like https://push.internal:8443");
            Url::parse(text).ok().filter(is_origin).map(|url| url.origin()).ok_or_else(mistake)
        };
        let entries = list.split(',').map(str::trim).filter(|it| !it.is_empty());
        entries.map(origin).collect::<Result<_, _>>().map(Self)
    }
}

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            Ok(Box::new(all_public(found.collect())?.into_iter()) as Addrs)
        })
    }
}

fn all_public(found: Vec<SocketAddr>) -> io::Result<Vec<SocketAddr>> {
    let are_public = found.iter().all(|address| is_public(address.ip()));
    if are_public { Ok(found) } else { Err(io::Error::other("its address is not public")) }
}

fn is_public(address: IpAddr) -> bool {
    let address = match address {
        // NAT64 carries this to the IPv4 address in its last 32 bits.
        IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            Ipv4Addr::from_bits(v6.to_bits() as u32).into()
        }
        other => other,
    };
    !NOT_PUBLIC.iter().any(|network| network.contains(&address))
}

/// These tests only classify addresses: nothing is looked up or sent.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_pass() {
        let public =
            "1.0.0.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0
            223.255.255.255 2001:200::1 2a00::1 64:ff9b::100:1";
        let others =
            "0.0.0.0 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.0.1 169.254.169.254
            172.16.0.1 172.31.255.255 192.0.0.192 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255
            :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:1.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2001::1
            2001:db8::1 2002:7f00:1:: fc00::1 fd00:ec2::254 fe80::1 ff02::1";
        for (addresses, expected) in [(public, true), (others, false)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn a_name_with_one_private_address_among_public_ones_is_refused() {
        let found = |addresses: &[&str]| {
            all_public(addresses.iter().map(|it| it.parse().unwrap()).collect())
        };
        assert!(found(&["1.0.0.1:0", "[2a00::1]:0"]).is_ok());
        assert!(found(&["1.0.0.1:0", "10.0.0.1:0"]).is_err());
    }

    #[test]
    fn no_spelling_gets_an_endpoint_past_and_an_exception_is_for_one_origin() {
        let allowed: AllowedOrigins = " http://127.0.0.9:900/, ".parse().unwrap();
        for endpoint in
            ["https://push.example.com/a?b", "HTTPS://1.0.0.1:8443", "http://127.0.0.9:900/a"]
        {
            assert!(allowed.check(endpoint).is_ok(), "{endpoint}");
        }
        let refused = "push.example.com http://push.example.com file:///etc/passwd https://localhost
            https://postgres.:5432 https://127.1 https://2130706433 https://0x7f.1 https://0177.0.0.1
            https://①②⑦.0.0.1 https://[::ffff:a9fe:a9fe] https://example.com@10.0.0.1 https://a:b@example.com
            http://127.0.0.9:901 https://127.0.0.9:900 http://127.0.0.9:900@10.0.0.1";
        let too_long = format!("https://example.com/{}", "a".repeat(MAX_ENDPOINT_BYTES));
        for endpoint in refused.split_whitespace().chain(["", &too_long]) {
            assert!(allowed.check(endpoint).is_err(), "{endpoint}");
        }
        assert!(AllowedOrigins::default().check("http://127.0.0.9:900/a").is_err());
    }
}
