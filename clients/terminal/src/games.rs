//! The games on offer, and any rules in words.

use noughts_client::v1::{Movement, Rules, Starter};

pub(crate) const CLASSIC: Rules = board(3, 3, 3);

pub(crate) const PRESETS: [(&str, Rules); 5] = [
    ("Classic", CLASSIC),
    ("Four in a row", board(7, 6, 4)),
    ("Five in a row", board(15, 15, 5)),
    ("Three pieces", Rules { pieces: 3, ..CLASSIC }),
    ("Three pieces, one step", Rules { pieces: 3, movement: Movement::Adjacent as i32, ..CLASSIC }),
];

/// With the defaults spelled out, as the server does.
const fn board(width: i32, height: i32, line_length: i32) -> Rules {
    let (movement, starter) = (Movement::Anywhere as i32, Starter::Alternate as i32);
    Rules { width, height, line_length, pieces: 0, movement, starter }
}

pub(crate) fn describe(rules: Rules) -> String {
    sentences(rules).join(" ")
}

pub(crate) fn sentences(rules: Rules) -> Vec<String> {
    let Rules { width, height, line_length, pieces, .. } = rules;
    let game = match rules.movement() {
        Movement::Adjacent => "Three pieces each, which then move one step.".into(),
        _ if pieces > 0 => "Three pieces each, which then move anywhere.".into(),
        _ if width * height == 9 => "Classic tic-tac-toe.".into(),
        _ => format!("{line_length} in a row, on {width} by {height}."),
    };
    let starter = (rules.starter() == Starter::Loser).then(|| "The loser goes first.".into());
    [Some(game), starter].into_iter().flatten().collect()
}
