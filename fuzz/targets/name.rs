//! A name that is accepted is safe to show, and is accepted again unchanged.

#![no_main]

use noughts_roster::Name;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(name) = Name::parse(text).map(String::from) else { return };
    assert!(
        (1..=256).contains(&name.len()) && name.trim() == name && !name.contains(char::is_control)
    );
    assert_eq!(Name::parse(&name).map(String::from), Ok(name));
});
