//! The preset games and clocks, and descriptions of rules.

use std::time::Duration;

use noughts_client::v1::{Clock, Movement, Room, Rules, Starter};

use crate::{durations::countdown, session::InviteChoice};

pub(crate) const PRESETS: [(&str, Rules); 8] = [
    ("Classic", Rules::CLASSIC),
    ("Four in a row", Rules::board(7, 6, 4)),
    ("Five in a row", Rules::board(15, 15, 5)),
    ("Four in a row, falling", Rules::board(7, 6, 4).with_gravity()),
    ("Ultimate", Rules::ULTIMATE),
    ("Vanishing marks", Rules::three_pieces(Movement::Vanish)),
    ("Three pieces", Rules::three_pieces(Movement::Anywhere)),
    ("Three pieces, one step", Rules::three_pieces(Movement::Adjacent)),
];

/// The seconds that a side starts with, and gains with each move.
const CLOCKS: [(u64, u64); 3] = [(30, 1), (3 * 60, 2), (10 * 60, 5)];

/// No clock, and then the clocks on offer.
pub(crate) fn clocks() -> Vec<Option<Clock>> {
    [None].into_iter().chain(CLOCKS.map(clock).map(Some)).collect()
}

/// The clock of a search, unless the player chooses one.
pub(crate) fn default_clock() -> Clock {
    clock(CLOCKS[CLOCKS.len() - 1])
}

fn clock((initial, increment): (u64, u64)) -> Clock {
    Clock::new(Duration::from_secs(initial), Duration::from_secs(increment))
}

pub(crate) fn describe(rules: Rules) -> String {
    sentences(rules).join(" ")
}

/// A room's rules, its series and whether it is private.
pub(crate) fn describe_room(room: &Room) -> String {
    let invite = InviteChoice {
        wins: room.series.map_or(0, |series| series.wins),
        is_private: room.private,
    };
    let rules = sentences(room.rules.unwrap_or_default());
    Vec::from_iter(rules.into_iter().chain(invite_sentences(invite))).join(" ")
}

pub(crate) fn sentences(rules: Rules) -> Vec<String> {
    let starter = (rules.starter() == Starter::Loser).then(|| "The loser goes first.".into());
    let clock = rules.clock.map(|clock| format!("{}.", describe_clock(clock)));
    [Some(board_sentence(rules)), starter, clock].into_iter().flatten().collect()
}

pub(crate) fn invite_sentences(
    InviteChoice { wins, is_private }: InviteChoice,
) -> impl Iterator<Item = String> {
    let series = (wins > 1).then(|| format!("First to {wins} wins."));
    series.into_iter().chain(is_private.then(|| "Nobody can watch.".into()))
}

pub(crate) fn board_sentence(rules: Rules) -> String {
    let Rules { width, height, line_length, pieces, .. } = rules;
    match rules.movement() {
        _ if rules.ultimate => {
            "Ultimate: win three small boards in a line. Your square picks the next board.".into()
        }
        _ if rules.gravity => {
            format!("{line_length} in a row, on {width} by {height}. Marks fall.")
        }
        Movement::Vanish => "Line up three marks. A fourth makes your oldest vanish.".into(),
        Movement::Adjacent => "Line up three pieces, which then move one step.".into(),
        _ if pieces > 0 => "Line up three pieces, which then move anywhere.".into(),
        _ if width * height == 9 => "Classic tic-tac-toe.".into(),
        _ => format!("{line_length} in a row, on {width} by {height}."),
    }
}

pub(crate) fn describe_clock(Clock { initial, increment, .. }: Clock) -> String {
    let [initial, increment] = [initial, increment]
        .map(|it| Duration::try_from(it.unwrap_or_default()).unwrap_or_default());
    let each = format!("{} each", countdown(initial).trim_end_matches(" 0s"));
    if increment.is_zero() { each } else { format!("{each}, plus {} a move", countdown(increment)) }
}
