//! Any text as a file of blocked names. A word of plain letters on a line of its own is blocked.

#![no_main]

use noughts_roster::BlockedNames;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(blocked) = text.parse::<BlockedNames>() else { return };
    for line in text.lines() {
        let is_a_word = !line.is_empty() && line.bytes().all(|it| it.is_ascii_alphabetic());
        assert!(blocked.blocks(&line.to_uppercase()) || !is_a_word, "{line}");
    }
});
