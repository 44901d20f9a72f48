//! Whatever is read as a room's id or a device code reads back the same, alone or in its link.

#![no_main]

use noughts_proto::{DeviceCode, PlayerId, RoomId};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(id) = text.parse::<RoomId>() {
        for spelling in [id.to_string(), format!("https://example.com/r/{id}?{text}")] {
            assert_eq!(spelling.parse().ok(), Some(id));
        }
    }
    if let Ok(code) = text.parse::<DeviceCode>() {
        for spelling in [code.to_string(), format!("{text}{}{code}", DeviceCode::IN_A_LINK)] {
            assert!(spelling.parse().ok() == Some(code));
        }
    }
    assert!(PlayerId::parse(text).is_none_or(|id| id.as_str() == text));
});
