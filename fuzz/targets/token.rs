//! No text is accepted but the very token that was issued.

#![no_main]

use std::sync::LazyLock;

use noughts_base::Time;
use noughts_proto::PlayerId;
use noughts_service::{Claims, Tokens};

static TOKENS: LazyLock<Tokens> =
    LazyLock::new(|| Tokens::new(&"s".repeat(32).parse().expect("a secret")));

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &str, u32, Option<u32>)| {
    let player = PlayerId::parse("0123456789ABCDEF").expect("an id");
    let (kept, skipped, inserted, generation, seconds) = input;
    let expire_time = seconds.map(|it| Time(1_000_000 * (1 + i64::from(it))));
    let claims = Claims { player, generation, expire_time };
    let issued = TOKENS.issue(claims);
    assert_eq!(TOKENS.verify(&issued), Some(claims));
    // An edit of a real token, since no fuzzer would find a signature by itself.
    let (start, rest) = issued.split_at(issued.len().min(kept.into()));
    let edited = [start, inserted, rest.get(skipped.into()..).unwrap_or_default()].concat();
    assert_eq!(TOKENS.verify(&edited).is_some(), edited == issued);
});
