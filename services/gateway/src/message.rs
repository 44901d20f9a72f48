//! Reads the one message of a request, without decoding it.

use bytes::Bytes;
use http_body_util::BodyExt;
use noughts_proto::v1::ErrorReason;
use noughts_service::frame::{PREFIX_BYTES, declared_length};
use tonic::{Status, body::Body};

pub(crate) const LARGEST_REQUEST: usize = 64 * 1024;

/// Gives the message with its prefix. One that is too large is refused as soon as that is known.
pub(crate) async fn read(mut body: Body) -> Result<Bytes, Status> {
    let not_one_message =
        || ErrorReason::InvalidRequest.status("A request must be exactly one gRPC message.");
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        bytes.extend_from_slice(frame?.data_ref().map_or(&[], |data| data));
        match declared_length(&bytes) {
            Some(length) if length > LARGEST_REQUEST => {
                return Err(
                    ErrorReason::RequestTooLarge.status("The request is larger than 64 KiB.")
                );
            }
            Some(length) if bytes.len() > PREFIX_BYTES + length => return Err(not_one_message()),
            _ => {}
        }
    }
    if declared_length(&bytes).is_none_or(|length| bytes.len() < PREFIX_BYTES + length) {
        return Err(not_one_message());
    }
    match bytes[0] {
        0 => Ok(bytes.into()),
        1 => Err(Status::unimplemented("This server does not take compressed requests.")),
        _ => Err(not_one_message()),
    }
}
