//! Checks that many kinds of request share.

use noughts_locales::{Message, message};
use noughts_proto::v1::ErrorReason;
use tonic::Status;

const MAX_REQUEST_ID_BYTES: usize = 128;

pub(crate) fn check_request_id(id: &str) -> Result<(), Status> {
    require(id.len() <= MAX_REQUEST_ID_BYTES, || {
        message!("error-request-id-too-long", field = "request_id", max = MAX_REQUEST_ID_BYTES)
    })
}

/// Fails with `INVALID_REQUEST`.
pub(crate) fn require(condition: bool, why: impl FnOnce() -> Message) -> Result<(), Status> {
    if condition { Ok(()) } else { Err(ErrorReason::InvalidRequest.status(why())) }
}
