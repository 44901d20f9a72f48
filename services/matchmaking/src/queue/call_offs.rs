//! Penalties for a player who calls matches off, or never moves. Each search derives them from the
//! player's latest matches, so they apply as soon as a room closes, and nothing more is stored.
//!
//! The feed of results would report a call-off too late for two players who search again at once.

use std::time::Duration;

use noughts_proto::{
    PlayerId,
    internal::v1::{CallOff, Opening},
};

/// How many of a player's latest matches are read, which is enough for the longest ban.
pub(crate) const HISTORY_LENGTH: i64 = 16;
const AVOIDED_FOR: Duration = Duration::from_mins(10);
const CALL_OFFS_FOR_BAN: u32 = 3;
const FIRST_BAN: Duration = Duration::from_mins(10);
const MAX_BAN: Duration = Duration::from_hours(3 * 24);

/// The opponents with whom the player has just had a match called off, by either side.
pub(crate) fn players_to_avoid(player: PlayerId, openings: &[Opening]) -> Vec<PlayerId> {
    let call_offs = openings.iter().filter_map(|opening| opening.call_off.as_ref());
    let recent = call_offs.filter(|call_off| age(call_off) < AVOIDED_FOR);
    let ids = recent.flat_map(|call_off| [&call_off.player_id, &call_off.other_player_id]);
    ids.filter_map(|id| PlayerId::parse(id)).filter(|&id| id != player).collect()
}

/// How long until the player may search again. `openings` are newest first.
pub(crate) fn ban(player: PlayerId, openings: &[Opening]) -> Option<Duration> {
    // A match that the other called off neither adds to the run nor ends it.
    let unplayed = openings.iter().map_while(|opening| opening.call_off.as_ref());
    let ages = Vec::from_iter(unplayed.filter(|it| it.player_id == player.as_str()).map(age));
    let repeats = (ages.len() as u32).checked_sub(CALL_OFFS_FOR_BAN)?;
    let length = MAX_BAN.min(FIRST_BAN * 2_u32.pow(repeats));
    length.checked_sub(ages.into_iter().min()?)
}

fn age(call_off: &CallOff) -> Duration {
    Duration::from_micros(call_off.age.try_into().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: i64 = 60_000_000;

    /// One opening for each letter, newest first, all `minutes` old: `m` was called off by me, `o`
    /// by the other, and `p` was played.
    fn openings(letters: &str, me: PlayerId, other: PlayerId, minutes: i64) -> Vec<Opening> {
        let by = |one: PlayerId, two: PlayerId| CallOff {
            player_id: one.to_string(),
            other_player_id: two.to_string(),
            age: minutes * MINUTE,
        };
        let call_off = |letter| match letter {
            'm' => Some(by(me, other)),
            'o' => Some(by(other, me)),
            _ => None,
        };
        letters.chars().map(|letter| Opening { call_off: call_off(letter) }).collect()
    }

    #[test]
    fn three_in_a_row_bring_a_ban_that_doubles_up_to_three_days() {
        let (me, other) = (PlayerId::random(), PlayerId::random());
        for (letters, minutes_later, minutes_left) in [
            ("mm", 0, None),
            ("ooo", 0, None),
            ("mmpm", 0, None),
            ("pmmm", 0, None),
            ("mmm", 4, Some(6)),
            ("momom", 0, Some(10)),
            ("mmm", 11, None),
            ("mmmmm", 0, Some(40)),
            ("mmmmmmmmmmmmmmmm", 0, Some(3 * 24 * 60)),
        ] {
            let ban = ban(me, &openings(letters, me, other, minutes_later));
            assert_eq!(ban, minutes_left.map(Duration::from_mins), "{letters}");
        }
    }

    #[test]
    fn both_avoid_each_other_for_ten_minutes() {
        let (me, other) = (PlayerId::random(), PlayerId::random());
        assert_eq!(players_to_avoid(me, &openings("pm", me, other, 9)), [other]);
        assert_eq!(players_to_avoid(other, &openings("pm", me, other, 9)), [me]);
        assert_eq!(players_to_avoid(me, &openings("pm", me, other, 10)), []);
    }
}
