//! What all paged lists have in common. A token names a place in its list, so new items shift nothing.

use tonic::Status;

use crate::v1::ErrorReason;

const USUAL_SIZE: u16 = 50;
const LARGEST_SIZE: u16 = 200;

/// # Errors
/// If the size is negative.
pub fn size(asked: i32) -> Result<u16, Status> {
    match asked {
        ..0 => Err(ErrorReason::InvalidRequest.status("A page size cannot be negative.")),
        0 => Ok(USUAL_SIZE),
        1.. => Ok(u16::try_from(asked).map_or(LARGEST_SIZE, |size| size.min(LARGEST_SIZE))),
    }
}

/// Reads a token that is the letter of its `kind` of list, and then a place. None for the first page.
///
/// # Errors
/// If it is not such a token.
pub fn read_token<T>(
    token: &str,
    kind: char,
    place: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, Status> {
    if token.is_empty() {
        return Ok(None);
    }
    let invalid = || ErrorReason::InvalidRequest.status("That page token is not from this list.");
    token.strip_prefix(kind).and_then(place).map(Some).ok_or_else(invalid)
}
