//! A room's refusals as the API's errors.

use noughts_locales::Message;
use noughts_proto::{RoomId, explain_illegal_move, v1::ErrorReason};
use tonic::Status;

use crate::room::Refusal;

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        use ErrorReason::*;
        let (reason, message) = match refusal {
            Refusal::Move(illegal) => {
                return ErrorReason::from(illegal).status(explain_illegal_move(illegal));
            }
            Refusal::Private => return RoomId::not_found(),
            Refusal::NotSeated => (NotSeated, "error-not-seated"),
            Refusal::Malformed(how) => (InvalidRequest, how),
            Refusal::Stale => (StaleRequest, "error-stale"),
            Refusal::Closed => (RoomClosed, "error-room-closed"),
            Refusal::Full => (RoomFull, "error-room-full"),
            Refusal::CharacterTaken => (CharacterTaken, "error-character-taken"),
            Refusal::GameNotStarted => (GameNotStarted, "error-game-not-started"),
            Refusal::GameOver => (GameOver, "error-game-over"),
            Refusal::GameInProgress => (GameInProgress, "error-game-in-progress"),
            Refusal::SeriesInProgress => (GameInProgress, "error-series-in-progress"),
            Refusal::NotYourTurn => (NotYourTurn, "error-not-your-turn"),
            Refusal::ClaimNotAllowed => (ClaimNotAllowed, "error-claim-not-allowed"),
            Refusal::ClaimTooEarly => (ClaimTooEarly, "error-claim-too-early"),
            Refusal::TooManyOffers => (TooManyOffers, "error-too-many-offers"),
            Refusal::UptimeUnconfirmed(_) => (ServiceUnavailable, "error-catching-up"),
        };
        reason.status(Message::new(message))
    }
}
