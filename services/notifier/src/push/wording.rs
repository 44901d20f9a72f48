//! A notice in words, for the player that it goes to.

use noughts_locales::{Catalogue, Message, message};
use noughts_proto::{
    internal::v1::{Notice, NoticeType},
    v1::{EndReason, Mark, Room, Seat},
};
use serde_json::json;

use crate::notice::type_name;

/// An operator's wording is cut to these many characters, so that it fits the 4 KiB of a push.
const MAX_TITLE: usize = 100;
const MAX_BODY: usize = 600;

pub(super) fn payload(notice: &Notice, room: &Room, language: &Catalogue) -> String {
    let is_x = room.x.as_ref().is_some_and(|x| x.player_id == notice.player_id);
    let (me, rival) = if is_x { (Mark::X, &room.o) } else { (Mark::O, &room.x) };
    let rival = rival.clone().unwrap_or_default();
    let name =
        if rival.deleted { language.say(&message!("seat-deleted")) } else { rival.name.clone() };
    let (title, body) = messages(notice, room, ending(room, me, &rival));
    let say = |message: Message, max| {
        String::from_iter(language.say(&message.with("name", &name)).chars().take(max))
    };
    let (title, body) = (say(message!(title), MAX_TITLE), say(body, MAX_BODY));
    json!({ "type": type_name(notice), "roomId": room.id, "url": room.url, "title": title, "body": body }).to_string()
}

/// The id of the title, and the body.
fn messages(notice: &Notice, room: &Room, ending: &'static str) -> (&'static str, Message) {
    let is_new = room.game.as_ref().is_none_or(|game| game.moves.is_empty());
    let (title, body) = match notice.r#type() {
        NoticeType::PlayerJoined => ("push-title-turn", "push-joined"),
        NoticeType::MatchCreated => ("push-title-match", "push-begun"),
        NoticeType::TurnWaiting if is_new => ("push-title-turn", "push-begun"),
        NoticeType::TurnWaiting => ("push-title-turn", "push-moved"),
        NoticeType::ClaimNear => ("push-title-hurry", "push-claim-near"),
        NoticeType::ClockLow => ("push-title-hurry", "push-clock-low"),
        NoticeType::ClaimOpen => ("push-title-claim", "push-claim-open"),
        // A device shows one notice for a room, and these two can come in either order.
        NoticeType::GameEnded | NoticeType::RematchOffered
            if room.rematch_offered_by() != Mark::Unspecified && room.close_time.is_none() =>
        {
            return ("push-title-rematch", message!(ending).then(message!("push-rematch")));
        }
        NoticeType::GameEnded | NoticeType::RematchOffered => ("push-title-over", ending),
        NoticeType::Unspecified => ("push-title-other", "push-other"),
    };
    (title, message!(body))
}

/// The id of the message that says how the game ended.
fn ending(room: &Room, me: Mark, rival: &Seat) -> &'static str {
    let result = room.game.as_ref().and_then(|game| game.result.clone()).unwrap_or_default();
    match (result.winner(), result.reason()) {
        (Mark::Unspecified, EndReason::Abandoned) => "push-unfinished",
        (Mark::Unspecified, _) => "push-drew",
        (winner, EndReason::Resignation) if winner == me && rival.deleted => "push-won-by-deletion",
        (winner, _) if winner == me => "push-won",
        _ => "push-lost",
    }
}
