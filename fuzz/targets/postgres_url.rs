//! Any text around a password, as `--database-url`. A URL that is accepted is shown without it.

#![no_main]

use noughts_store::PostgresUrl;

const PASSWORD: &str = "qzjxqzjxqzjx";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<PostgresUrl>();
    if text.contains(PASSWORD) {
        return;
    }
    match format!("postgres://user:{PASSWORD}@{text}").parse::<PostgresUrl>() {
        Ok(url) => assert!(!url.to_string().contains(PASSWORD), "{url}"),
        Err(why) => assert!(!why.contains(PASSWORD), "{why}"),
    }
});
