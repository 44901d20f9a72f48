use noughts_proto::v1::ErrorReason;
use tonic::Status;

use crate::room::Refusal;

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        let reason = match refusal {
            Refusal::NotSeated => ErrorReason::NotSeated,
            Refusal::Malformed(_) => ErrorReason::InvalidRequest,
            Refusal::Stale => ErrorReason::StaleRequest,
            Refusal::Closed => ErrorReason::RoomClosed,
            Refusal::Full => ErrorReason::RoomFull,
            Refusal::CharacterTaken => ErrorReason::CharacterTaken,
            Refusal::GameNotStarted => ErrorReason::GameNotStarted,
            Refusal::GameOver => ErrorReason::GameOver,
            Refusal::GameInProgress => ErrorReason::GameInProgress,
            Refusal::NotYourTurn => ErrorReason::NotYourTurn,
            Refusal::Move(illegal) => illegal.into(),
            Refusal::ClaimNotAllowed => ErrorReason::ClaimNotAllowed,
            Refusal::ClaimTooEarly => ErrorReason::ClaimTooEarly,
            Refusal::TooManyOffers => ErrorReason::TooManyOffers,
            Refusal::UptimeUnconfirmed(_) => ErrorReason::ServiceUnavailable,
        };
        reason.status(refusal)
    }
}
