//! No text is accepted but the very token that was issued.

#![no_main]

use std::sync::LazyLock;

use noughts_proto::PlayerId;
use noughts_service::{Claims, Tokens};

static TOKENS: LazyLock<Tokens> =
    LazyLock::new(|| Tokens::new(&"s".repeat(32).parse().expect("a secret")));

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &str)| {
    let player = PlayerId::parse("0123456789ABCDEF").expect("an id");
    let issued = TOKENS.issue(Claims::lasting(player, 0));
    // An edit of a real token, since no fuzzer would find a signature by itself.
    let (kept, skipped, inserted) = input;
    let (start, rest) = issued.split_at(issued.len().min(kept.into()));
    let edited = [start, inserted, rest.get(skipped.into()..).unwrap_or_default()].concat();
    assert_eq!(TOKENS.verify(&edited).is_some(), edited == issued);
});
