//! The name that strangers see, such as "Brave Otter 27".
//!
//! An alias is derived from the player's random id, so nothing is stored and nobody can choose
//! theirs. That is also why these lists never change, not even in order.
//!
//! Any word goes with any other. So no adjective is about looks, color or wits, and no animal is a
//! common insult or slang in English, Portuguese or Spanish.

use noughts_proto::PlayerId;

const ADJECTIVES: &str = "\
    Agile Amazing Bold Brave Breezy Bright Brisk Calm Careful Caring Cheerful Cheery Cosmic Curious \
    Dancing Daring Dashing Dazzling Eager Epic Fearless Festive Friendly Gallant Gentle Gleaming \
    Glowing Graceful Happy Helpful Heroic Honest Hopeful Jazzy Jolly Joyful Keen Kind Lively Loyal \
    Lucky Lunar Magic Merry Mighty Musical Nimble Noble Patient Peaceful Polite Radiant Roaming \
    Singing Smiling Soaring Sparkly Speedy Starry Steady Sunny Swift Valiant Zippy";

const ANIMALS: &str = "\
    Alpaca Antelope Axolotl Badger Bison Capybara Caribou Chipmunk Condor Crane Dolphin Dove \
    Eagle Egret Falcon Finch Firefly Gecko Griffin Hawk Hedgehog Heron Ibis Impala Jaguar \
    Kangaroo Kestrel Koala Lark Leopard Lion Llama Lynx Macaw Marlin Meerkat Narwhal Ocelot \
    Octopus Oriole Osprey Otter Owl Panda Pangolin Pegasus Pelican Penguin Phoenix Platypus \
    Puffin Quetzal Quokka Reindeer Robin Seahorse Sparrow Starling Swan Tiger Toucan Turtle \
    Wombat Wren";

/// Leaves out numbers that are widely read as unlucky, rude or a code for hate, such as 13, 14, 17,
/// 18, 24, 41, 69 and 88.
const NUMBERS: [u8; 48] = [
    10, 12, 15, 16, 19, 20, 21, 25, 26, 27, 29, 30, 31, 32, 35, 36, 37, 50, 52, 53, 55, 56, 57, 58,
    59, 60, 61, 62, 63, 65, 70, 71, 72, 73, 75, 76, 77, 79, 80, 82, 85, 90, 92, 95, 96, 97, 98, 99,
];

pub(crate) fn alias_of(player: PlayerId) -> String {
    // Each part has letters of the id to itself, which are random already.
    let [adjective, animal, number] = [0, 4, 8].map(|start| {
        let letters = &player.as_str().as_bytes()[start..start + 4];
        letters.iter().fold(0, |sum, &letter| sum * 131 + usize::from(letter))
    });
    let word = |list: &'static str, index: usize| {
        list.split(' ').nth(index % list.split(' ').count()).unwrap_or_default()
    };
    let number = NUMBERS[number % NUMBERS.len()];
    format!("{} {} {number}", word(ADJECTIVES, adjective), word(ANIMALS, animal))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use noughts_roster::Name;
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    fn many_aliases() -> Vec<String> {
        let mut rng = StdRng::seed_from_u64(1);
        let mut letter =
            || char::from(b"0123456789ABCDEFGHJKMNPQRSTVWXYZ"[rng.random_range(0..32)]);
        let mut id = || PlayerId::parse(&String::from_iter((0..16).map(|_| letter()))).unwrap();
        (0..2000).map(|_| alias_of(id())).collect()
    }

    #[test]
    fn an_alias_never_changes() {
        assert_eq!(alias_of(PlayerId::parse("01AB23CD45EF67GH").unwrap()), "Dancing Lion 35");
        let lists = format!("{ADJECTIVES} {ANIMALS} {NUMBERS:?}");
        let digest = ring::digest::digest(&ring::digest::SHA256, lists.as_bytes());
        assert_eq!(digest.as_ref()[..4], [85, 174, 191, 94]);
    }

    #[test]
    fn aliases_are_valid_names_that_use_every_word_and_seldom_repeat() {
        let aliases = many_aliases();
        assert!(aliases.iter().all(|alias| Name::parse(alias).is_ok()));
        let words = HashSet::<_>::from_iter(aliases.iter().flat_map(|alias| alias.split(' ')));
        assert_eq!(words.len(), 64 + 64 + NUMBERS.len());
        assert!(HashSet::<_>::from_iter(&aliases).len() > 1970);
    }
}
