//! A notice's type name and id, for both the webhook and pushes.

use noughts_proto::internal::v1::{Notice, NoticeType};

/// Such as `turn.waiting`.
pub(crate) fn type_name(notice: &Notice) -> &'static str {
    match notice.r#type() {
        NoticeType::PlayerJoined => "player.joined",
        NoticeType::MatchCreated => "match.created",
        NoticeType::TurnWaiting => "turn.waiting",
        NoticeType::ClaimNear => "claim.near",
        NoticeType::ClaimOpen => "claim.open",
        NoticeType::ClockLow => "clock.low",
        NoticeType::GameEnded => "game.ended",
        NoticeType::RematchOffered => "rematch.offered",
        NoticeType::Unspecified => "unknown",
    }
}

/// An id that stays the same however often the notice is leased from rooms.
pub(crate) fn id(Notice { room_id, r#type, player_id, since_time, .. }: &Notice) -> String {
    format!("{since_time}_{room_id}_{player_id}_{type}")
}
