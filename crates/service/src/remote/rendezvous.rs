//! Rendezvous hashing: each pair of a room and a replica has a weight, and the heaviest wins. When
//! a replica comes or goes, only its own share of the rooms moves.

use ring::digest::{SHA256, digest};

#[derive(Clone, Copy)]
pub(super) struct Key(u64);

impl Key {
    pub(super) fn of(name: &[u8]) -> Self {
        let hash = digest(&SHA256, name);
        Self(u64::from_be_bytes(*hash.as_ref().first_chunk().expect("it has 32 bytes")))
    }

    pub(super) fn random() -> Self {
        Self(rand::random())
    }

    /// The high half of a product, folded into the low: cheap, and every bit of each key counts.
    pub(super) fn weight_with(self, other: Self) -> u64 {
        let product = u128::from(self.0) * u128::from(other.0);
        (product >> 64) as u64 ^ product as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rooms_spread_evenly() {
        let replicas = ["10.0.0.1:8080", "10.0.0.2:8080", "10.0.0.3:8080", "10.0.0.3:8081"];
        let mut shares = [0; 4];
        for room in 0..8000 {
            let room = Key::of(room.to_string().as_bytes());
            let weight = |&index: &usize| room.weight_with(Key::of(replicas[index].as_bytes()));
            shares[(0..4).max_by_key(weight).unwrap()] += 1;
        }
        assert!(shares.iter().all(|share| (1850..2150).contains(share)), "{shares:?}");
    }

    /// Gateways of neighbouring releases must agree.
    #[test]
    fn weights_never_change() {
        assert_eq!(
            Key::of(b"01AB23CD45EF").weight_with(Key::of(b"10.0.0.1:8080")),
            0x2de8_959f_2ba6_9ead
        );
    }
}
