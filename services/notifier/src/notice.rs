//! What both kinds of receiver are told of a notice.

use noughts_proto::internal::v1::{Notice, NoticeType};

/// Such as `turn.waiting`.
pub(crate) fn type_name(notice: &Notice) -> &'static str {
    match notice.r#type() {
        NoticeType::PlayerJoined => "player.joined",
        NoticeType::TurnWaiting => "turn.waiting",
        NoticeType::ClaimNear => "claim.near",
        NoticeType::ClaimOpen => "claim.open",
        NoticeType::ClockLow => "clock.low",
        NoticeType::GameEnded => "game.ended",
        NoticeType::RematchOffered => "rematch.offered",
        NoticeType::Unspecified => "unknown",
    }
}

/// The same however often rooms hands the notice out.
pub(crate) fn id(Notice { room_id, r#type, player_id, since_time, .. }: &Notice) -> String {
    format!("{since_time}_{room_id}_{player_id}_{type}")
}
