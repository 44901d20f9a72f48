//! What follows when a player calls matches off, or never moves. It is worked out from their latest
//! matches at each search, so it holds from the moment that a room closes, and nothing more is stored.

use std::time::Duration;

use noughts_proto::{PlayerId, internal::v1::Opening};

use crate::clock::{between, micros};

/// Enough for the longest ban.
pub(crate) const MATCHES_LOOKED_AT: i64 = 16;
const AVOIDED_FOR: Duration = Duration::from_mins(10);
const BANNED_FROM: u32 = 3;
const FIRST_BAN: Duration = Duration::from_mins(10);
const LONGEST_BAN: Duration = Duration::from_hours(3 * 24);

/// Those with whom the player has just had a match called off, by either side.
pub(crate) fn players_to_avoid(player: PlayerId, openings: &[Opening]) -> Vec<PlayerId> {
    let call_offs = openings.iter().filter_map(|opening| opening.call_off.as_ref());
    let recent = call_offs.filter(|call_off| call_off.age < micros(AVOIDED_FOR));
    let ids = recent.flat_map(|call_off| [&call_off.player_id, &call_off.other_player_id]);
    ids.filter_map(|id| PlayerId::parse(id)).filter(|&id| id != player).collect()
}

/// How long until the player may search again. `openings` are newest first.
pub(crate) fn ban(player: PlayerId, openings: &[Opening]) -> Option<Duration> {
    // A match that the other called off neither adds to the run nor ends it.
    let unplayed = openings.iter().map_while(|opening| opening.call_off.as_ref());
    let ages =
        Vec::from_iter(unplayed.filter(|it| it.player_id == player.as_str()).map(|it| it.age));
    let repeats = (ages.len() as u32).checked_sub(BANNED_FROM)?;
    let length = LONGEST_BAN.min(FIRST_BAN * 2_u32.pow(repeats));
    length.checked_sub(between(0, ages.into_iter().min()?))
}

#[cfg(test)]
mod tests {
    use noughts_proto::internal::v1::CallOff;

    use super::*;

    const MINUTE: i64 = 60_000_000;

    /// Newest first, all so many minutes ago: `m` was called off by me, `o` by the other, and `p` was played.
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
