//! Any text as the value of a setting, and as a roster. Neither may panic or hang.

#![no_main]

use noughts_roster::Roster;
use noughts_service::Secrets;
use noughts_settings::values;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (values::address(text), values::duration(text), values::list(text));
    let _ = (values::count(text), values::switch(text), values::service_urls(text));
    let _ = (values::public_url(text), text.parse::<Secrets>());
    if let Ok(path) = values::path(text) {
        assert!(!path.to_string_lossy().contains(char::is_control), "{path:?}");
    }
    if let Ok(changes) = toml::from_str(text) {
        let _ = Roster::built_in().with(changes, |image| Ok(image.into()));
    }
});
