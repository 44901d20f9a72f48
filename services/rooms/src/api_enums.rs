//! A room's mode and a game's ending as the API's enums, which label the metrics too.

use noughts_proto::v1::{EndReason, RoomMode};
use noughts_rules::Draw;

use crate::room::{Ending, Origin, Room, Seating};

pub(crate) fn mode_of(room: &Room) -> RoomMode {
    match (room.origin, room.seating()) {
        (Origin::Invite, _) => RoomMode::Invite,
        (Origin::QuickMatch, _) => RoomMode::QuickMatch,
        (Origin::Match, _) => RoomMode::Match,
        (Origin::Solo, Seating::Computer) => RoomMode::Computer,
        (Origin::Solo, _) => RoomMode::SharedDevice,
    }
}

pub(crate) fn end_reason(ending: &Ending) -> EndReason {
    match ending {
        Ending::Line { .. } => EndReason::Line,
        Ending::Draw(Draw::BoardFull) => EndReason::BoardFull,
        Ending::Draw(Draw::Repetition) => EndReason::Repetition,
        Ending::Draw(Draw::MoveLimit) => EndReason::MoveLimit,
        Ending::Resignation { .. } => EndReason::Resignation,
        Ending::NoShow { .. } => EndReason::NoShow,
        Ending::Timeout { .. } => EndReason::Timeout,
        Ending::TimeoutDraw => EndReason::TimeoutDraw,
        Ending::Agreement => EndReason::Agreement,
        Ending::Ruling { .. } => EndReason::Ruling,
        Ending::Abandoned => EndReason::Abandoned,
    }
}
