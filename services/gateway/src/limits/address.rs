//! Whose address a request counts against.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    str::FromStr,
};

use http::HeaderMap;
use ipnet::IpNet;

/// Comma-separated addresses and networks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Networks(Vec<IpNet>);

/// What the operator has said about addresses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Addresses {
    /// The peers whose `X-Forwarded-For` is trusted.
    pub trusted_proxies: Networks,
    /// Networks that have per-player limits only.
    pub unlimited: Networks,
}

/// An IPv4 address, or an IPv6 /64, since any subscriber has one of those to choose from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Address(IpAddr);

impl Networks {
    fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }
}

impl FromStr for Networks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let network = |text: &str| {
            (text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from))).map_err(|_| {
                format!("{text:?} is not a network; write one like 10.0.0.0/8, or an address")
            })
        };
        let items = list.split([',', ' ']).filter(|it| !it.is_empty());
        items.map(network).collect::<Result<_, _>>().map(Self)
    }
}

impl Addresses {
    pub(crate) fn is_proxy(&self, peer: IpAddr) -> bool {
        self.trusted_proxies.contains(peer)
    }

    /// The key that an address counts under, or `None` for `--unlimited-addresses`.
    pub(crate) fn limited(&self, address: IpAddr) -> Option<Address> {
        (!self.unlimited.contains(address)).then(|| match address.to_canonical() {
            IpAddr::V6(v6) => Address(Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into()),
            v4 => Address(v4),
        })
    }

    /// Each proxy adds its own peer at the end, so only what trusted ones have added is read.
    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer;
        while self.is_proxy(client)
            && let Some(earlier) = hops.next().and_then(read_hop)
        {
            client = earlier;
        }
        client
    }
}

/// Some proxies add the port.
fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.trim_matches(['[', ']']).parse().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()))
}

#[cfg(test)]
mod tests {
    use http::HeaderValue;

    use super::*;

    fn addresses() -> Addresses {
        let trusted_proxies = "10.0.0.0/8, fd00::1".parse().unwrap();
        Addresses { trusted_proxies, unlimited: "192.0.2.7".parse().unwrap() }
    }

    #[test]
    fn only_hops_that_trusted_proxies_added_are_used() {
        for (peer, lines, client) in [
            ("1.1.1.1", &["2.2.2.2"][..], "1.1.1.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["192.0.2.7, 2.2.2.2"], "2.2.2.2"),
            ("10.0.0.1", &["10.0.0.9", "é, 2.2.2.2:443 , 10.0.0.2"], "2.2.2.2"),
            ("::ffff:10.0.0.1", &["[2001:db8::1]:443", "fd00::1"], "2001:db8::1"),
            ("10.0.0.1", &["2.2.2.2, unknown"], "10.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers
                    .append("x-forwarded-for", HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            assert_eq!(addresses().client(peer.parse().unwrap(), &headers).to_string(), client);
        }
    }

    #[test]
    fn an_ipv6_network_is_one_address_and_ipv4_is_itself_however_it_is_written() {
        let key = |text: &str| addresses().limited(text.parse().unwrap());
        assert_eq!(key("2001:db8:0:1::1"), key("2001:db8:0:1:ffff::2"));
        assert_ne!(key("2001:db8:0:1::1"), key("2001:db8:0:2::1"));
        assert_eq!(key("::ffff:1.1.1.1"), key("1.1.1.1"));
        assert_ne!(key("::ffff:1.1.1.1"), key("::ffff:1.1.1.2"));
        assert_eq!(key("::ffff:192.0.2.7"), None);
    }
}
