//! A position that is accepted reads back the same, and so does each that follows it.

#![no_main]

use noughts_proto::v1;
use noughts_rules::Position;

libfuzzer_sys::fuzz_target!(|input: ([i8; 6], &str)| {
    let ([width, height, line_length, pieces, movement, turn], board) =
        (input.0.map(i32::from), input.1);
    let rules = v1::Rules { width, height, line_length, pieces, movement, ..v1::Rules::default() };
    let Ok(position) =
        Position::try_from(v1::Position { rules: Some(rules), board: board.into(), turn })
    else {
        return;
    };
    let following =
        position.successors().take(9).map(|(_, next)| next).filter(|next| next.outcome().is_none());
    for position in following.chain([position.clone()]) {
        let written = v1::Position::from(&position);
        let read = Position::try_from(written.clone()).expect("a position that play has reached");
        assert_eq!(v1::Position::from(&read), written);
    }
});
