//! A notice in words, for the player that it goes to.

use noughts_proto::{
    internal::v1::{Notice, NoticeType},
    v1::{EndReason, Mark, Room},
};
use serde_json::json;

use crate::notice::type_name;

/// Two names are at most 512 bytes, so the payload is well within what a push can carry.
pub(super) fn payload(notice: &Notice, room: &Room) -> String {
    let (title, body) = words(notice, room);
    json!({ "type": type_name(notice), "roomId": room.id, "url": room.url, "title": title, "body": body }).to_string()
}

fn words(notice: &Notice, room: &Room) -> (String, String) {
    let is_x = room.x.as_ref().is_some_and(|x| x.player_id == notice.player_id);
    let (me, rival) = if is_x { (Mark::X, &room.o) } else { (Mark::O, &room.x) };
    let is_deleted = rival.as_ref().is_some_and(|seat| seat.deleted);
    let rival = rival.as_ref().map_or("", |seat| &seat.name);
    let game = room.game.clone().unwrap_or_default();
    let result = game.result.unwrap_or_default();
    let ending = match result.winner() {
        Mark::Unspecified if result.reason() == EndReason::Abandoned => {
            format!("Your game with {rival} was not finished.")
        }
        _ if is_deleted && result.reason() == EndReason::Resignation && result.winner() == me => {
            "The other player was deleted, so you won.".into()
        }
        Mark::Unspecified => format!("You drew with {rival}."),
        winner if winner == me => format!("You won against {rival}."),
        _ => format!("{rival} won."),
    };
    let (title, body) = match notice.r#type() {
        NoticeType::PlayerJoined => ("Your turn", format!("{rival} has joined your game.")),
        NoticeType::TurnWaiting if game.moves.is_empty() => {
            ("Your turn", format!("A game with {rival} has begun."))
        }
        NoticeType::TurnWaiting => ("Your turn", format!("{rival} has moved.")),
        NoticeType::ClaimNear => {
            ("Your time is nearly up", format!("Move soon, or {rival} can claim the win."))
        }
        NoticeType::ClockLow => (
            "Your time is nearly up",
            format!("Your clock is running low in your game with {rival}."),
        ),
        NoticeType::ClaimOpen => {
            ("You can claim the win", format!("{rival} has not moved in time."))
        }
        // A device shows one notice for a room, and these two can come in either order.
        NoticeType::GameEnded | NoticeType::RematchOffered
            if room.rematch_offered_by() != Mark::Unspecified && room.close_time.is_none() =>
        {
            ("Rematch?", format!("{ending} They want to play again."))
        }
        NoticeType::GameEnded | NoticeType::RematchOffered => ("Game over", ending),
        NoticeType::Unspecified => ("Noughts", format!("There is news of your game with {rival}.")),
    };
    (title.into(), body)
}
