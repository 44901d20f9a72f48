//! The games that a frontend should offer, and any game's name.

use noughts_locales::{Message, message};

use crate::v1::{Movement, Rules};

/// Each one's id and rules.
pub const VARIANTS: [(&str, Rules); 8] = [
    ("classic", Rules::CLASSIC),
    ("gravity", Rules::board(7, 6, 4).with_gravity()),
    ("ultimate", Rules::ULTIMATE),
    ("vanishing-marks", Rules::three_pieces(Movement::Vanish)),
    ("four-in-a-row", Rules::board(7, 6, 4)),
    ("five-in-a-row", Rules::board(15, 15, 5)),
    ("three-pieces", Rules::three_pieces(Movement::Anywhere)),
    ("three-pieces-one-step", Rules::three_pieces(Movement::Adjacent)),
];

/// What follows the sizes in a [`board_key`].
fn kind(rules: &Rules) -> &'static str {
    match rules.movement() {
        _ if rules.gravity => "gravity",
        _ if rules.ultimate => "ultimate",
        _ if rules.pieces == 0 => "plain",
        Movement::Adjacent => "3-step",
        Movement::Vanish => "3-vanish",
        Movement::Anywhere | Movement::Unspecified => "3-free",
    }
}

/// A choice of the message `board-name`, such as `on-7x6-4-gravity`.
pub fn board_key(rules: &Rules) -> String {
    let key = format!("on-{}x{}-{}-{}", rules.width, rules.height, rules.line_length, kind(rules));
    key.trim_end_matches("-plain").into()
}

pub fn board_name(rules: &Rules) -> Message {
    with_sizes(message!("board-name", board = board_key(rules), kind = kind(rules)), rules)
}

pub fn how_to_play(rules: &Rules) -> Message {
    let id = match kind(rules) {
        "gravity" => "game-how-gravity",
        "ultimate" => "game-how-ultimate",
        "3-step" => "game-how-one-step",
        "3-vanish" => "game-how-vanish",
        "3-free" => "game-how-anywhere",
        _ => "game-how",
    };
    with_sizes(message!(id, count = rules.pieces), rules)
}

fn with_sizes(message: Message, rules: &Rules) -> Message {
    message
        .with("width", &rules.width)
        .with("height", &rules.height)
        .with("line", &rules.line_length)
}
