//! Pairs each error reason with its gRPC code, and carries it in a `google.rpc.ErrorInfo`.

use std::{collections::HashMap, time::Duration};

use noughts_locales::{Catalogue, Locales, Message, message};
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::v1::ErrorReason;

const DOMAIN: &str = "noughts";
const PREFIX: &str = "ERROR_REASON_";
/// The key in an error's metadata that leads to its trace.
pub const TRACE_ID: &str = "trace_id";

// Methods that name tonic's types are hidden, because the client crate exports this enum and
// promises no tonic version.
impl ErrorReason {
    /// The reason as it is sent, such as `NOT_YOUR_TURN`.
    pub fn name(self) -> &'static str {
        self.as_str_name().trim_start_matches(PREFIX)
    }

    /// The gRPC code that this reason is always sent with.
    #[doc(hidden)]
    pub fn code(self) -> Code {
        use ErrorReason::*;
        match self {
            Unspecified => Code::Unknown,
            ServiceUnavailable => Code::Unavailable,
            RequestTooLarge | RateLimited | TooManyStreams | TooManySpectators | TooManyRooms => {
                Code::ResourceExhausted
            }
            TokenMissing | TokenInvalid | TokenExpired => Code::Unauthenticated,
            RoomNotFound | OpponentNotFound | CharacterNotFound | CodeNotFound | PlayerNotFound => {
                Code::NotFound
            }
            RoomDamaged => Code::DataLoss,
            NotSeated | PlayerSuspended | NotAllowed => Code::PermissionDenied,
            InvalidName | InvalidRules | InvalidSquare | InvalidPosition | InvalidRequest => {
                Code::InvalidArgument
            }
            StaleRequest => Code::Aborted,
            RoomClosed | RoomFull | CharacterTaken | GameNotStarted | GameOver | GameInProgress
            | NotYourTurn | SquareTaken | IllegalMove | ClaimNotAllowed | ClaimTooEarly
            | TooManyOffers => Code::FailedPrecondition,
        }
    }

    /// An error with this reason. It is worded in English, until the gateway [`translate`]s it.
    #[doc(hidden)]
    pub fn status(self, message: Message) -> Status {
        self.status_with(message, None)
    }

    /// Like `status`, with a retry delay, which also ends the sentence.
    #[doc(hidden)]
    pub fn status_with_retry(self, message: Message, wait: Duration) -> Status {
        let (unit, count) = match wait.as_secs_f64().ceil() {
            seconds @ ..=1.0 => ("moment", seconds),
            seconds @ ..=120.0 => ("seconds", seconds),
            seconds @ ..=7200.0 => ("minutes", (seconds / 60.0).ceil()),
            seconds => ("hours", (seconds / 3600.0).ceil()),
        };
        self.status_with(
            message.then(message!("error-try-again", unit = unit, count = count)),
            Some(wait),
        )
    }

    fn status_with(self, message: Message, wait: Option<Duration>) -> Status {
        let sentence = Locales::original().say(&message);
        let mut details =
            ErrorDetails::with_error_info(self.name(), DOMAIN, message.into_metadata());
        if wait.is_some() {
            details.set_retry_info(wait);
        }
        Status::with_error_details(self.code(), sentence, details)
    }

    /// The reason in an error, if it has one that this release knows.
    #[doc(hidden)]
    pub fn of(status: &Status) -> Option<Self> {
        let info = status.get_details_error_info().filter(|info| info.domain == DOMAIN)?;
        Self::from_str_name(&format!("{PREFIX}{}", info.reason))
    }
}

/// The values in an error's sentence, and the ids of its messages.
pub fn error_metadata(status: &Status) -> HashMap<String, String> {
    status.get_details_error_info().map(|info| info.metadata).unwrap_or_default()
}

/// An error that has no reason has no metadata either, and stays as it is.
pub fn with_trace_id(status: Status, id: String) -> Status {
    let mut details = status.get_error_details();
    let Some(mut info) = details.error_info().cloned() else { return status };
    info.metadata.insert(TRACE_ID.into(), id);
    details.set_error_info(info.reason, info.domain, info.metadata);
    let metadata = status.metadata().clone();
    Status::with_error_details_and_metadata(status.code(), status.message(), details, metadata)
}

/// Words an error anew. One that has no reason is about the protocol, and stays in English.
pub fn translate(status: Status, language: &Catalogue) -> Status {
    let message = (!language.is_original).then(|| Message::from_metadata(error_metadata(&status)));
    let Some(message) = message.flatten().filter(|it| language.knows(it)) else { return status };
    let mut details = status.get_error_details();
    details.set_localized_message(&language.tag, language.say(&message));
    Status::with_error_details_and_metadata(
        status.code(),
        language.say(&message),
        details,
        status.metadata().clone(),
    )
}

/// How long an error asks its caller to wait.
pub fn retry_delay(status: &Status) -> Option<Duration> {
    status.get_details_retry_info()?.retry_delay
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reason_has_the_code_that_its_comment_in_the_proto_gives() {
        let proto = include_str!("../proto/noughts/v1/errors.proto");
        let mut checked = 0;
        for entry in proto.split(";\n").filter(|entry| !entry.contains("UNSPECIFIED")) {
            let Some((comment, declaration)) = entry.split_once(PREFIX) else { continue };
            let name = declaration.split(' ').next().unwrap();
            let reason = ErrorReason::from_str_name(&format!("{PREFIX}{name}")).unwrap();
            let documented = comment.split(['/', ' ', '\n', '.']).find(|word| !word.is_empty());
            let status = reason.status(message!("close"));
            let code = format!("{:?}", status.code()).to_uppercase();
            assert_eq!(code, documented.unwrap().replace('_', ""), "{name}");
            assert_eq!(status.get_details_error_info().unwrap().reason, name);
            assert_eq!(ErrorReason::of(&status), Some(reason));
            checked += 1;
        }
        assert_eq!(checked, 36);
    }
}
