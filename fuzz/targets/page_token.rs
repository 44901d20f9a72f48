//! A page token belongs to one list at most, and reads back as the same place.

#![no_main]

use std::fmt::Debug;

use noughts_proto::paging::{
    AfterAction, AfterGame, AfterPlayer, AfterRating, AfterResult, AfterRoom, FromGame, PageCursor,
};

fn is_of<P: PageCursor + Debug + PartialEq>(token: &str) -> bool {
    let Ok(Some(place)) = P::from_token(token) else { return false };
    assert_eq!(P::from_token(&place.token()).ok().flatten(), Some(place));
    true
}

libfuzzer_sys::fuzz_target!(|token: &str| {
    let lists = [
        is_of::<AfterRoom>,
        is_of::<FromGame>,
        is_of::<AfterRating>,
        is_of::<AfterGame>,
        is_of::<AfterResult>,
        is_of::<AfterPlayer>,
        is_of::<AfterAction>,
    ];
    assert!(lists.iter().filter(|is_of| is_of(token)).count() <= 1);
});
