//! Any text as an operator's language file, and as `accept-language`. Neither may panic or hang.

#![no_main]

use noughts_locales::{Locales, Message, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source { path: "fr.ftl".into(), language: "fr".into(), text: text.into() };
    let Ok(locales) = Locales::new("Noughts", &[source]) else { return };
    for language in [locales.best_for(text), locales.best_for("fr")] {
        let said = language.say(&Message::new("audience"));
        assert!(!said.contains(|it: char| it.is_control() && !it.is_whitespace()));
    }
});
