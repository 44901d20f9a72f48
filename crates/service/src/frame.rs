//! gRPC's framing: a flag byte, a four-byte big-endian length, and the message.

use bytes::{Bytes, BytesMut};
use http::HeaderMap;
use http_body::Frame;
use http_body_util::Full;
use tonic::{Status, body::Body};

pub const PREFIX_BYTES: usize = 5;

/// The flag of a message that is compressed.
pub const COMPRESSED: u8 = 1;

/// A message with its prefix.
pub fn envelope(flags: u8, message: &[u8]) -> Bytes {
    [&prefix(flags, message)[..], message].concat().into()
}

/// Adds an uncompressed message, with its prefix.
pub fn append(bytes: &mut Vec<u8>, message: &[u8]) {
    bytes.reserve(PREFIX_BYTES + message.len());
    bytes.extend(prefix(0, message));
    bytes.extend_from_slice(message);
}

fn prefix(flags: u8, message: &[u8]) -> [u8; PREFIX_BYTES] {
    let length = u32::try_from(message.len()).expect("no message is near 4 GiB");
    let [a, b, c, d] = length.to_be_bytes();
    [flags, a, b, c, d]
}

/// A body of one uncompressed message.
pub fn body_of(message: &[u8]) -> Body {
    Body::new(Full::new(envelope(0, message)))
}

/// Takes the first message from `bytes`, without its prefix, if all of it has arrived.
pub fn take_message(bytes: &mut BytesMut) -> Option<Bytes> {
    let end =
        PREFIX_BYTES.checked_add(declared_length(bytes)?).filter(|&end| end <= bytes.len())?;
    Some(bytes.split_to(end).split_off(PREFIX_BYTES).freeze())
}

/// The length that the first message declares, once its prefix has arrived.
pub(crate) fn declared_length(bytes: &[u8]) -> Option<usize> {
    let &[_flags, length @ ..] = bytes.first_chunk::<PREFIX_BYTES>()?;
    usize::try_from(u32::from_be_bytes(length)).ok()
}

/// How many of the leading bytes make up whole messages.
pub(crate) fn whole_messages(bytes: &[u8]) -> usize {
    let mut end = 0;
    while let Some(length) = declared_length(&bytes[end..])
        && length <= bytes.len() - end - PREFIX_BYTES
    {
        end += PREFIX_BYTES + length;
    }
    end
}

/// The trailers that end a response with `status`.
pub fn ending(status: &Status) -> Result<Frame<Bytes>, Status> {
    let mut trailers = HeaderMap::new();
    status.add_header(&mut trailers)?;
    Ok(Frame::trailers(trailers))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_messages_count() {
        let bytes = [0, 0, 0, 0, 2, 7, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 7];
        for arrived in 0..=bytes.len() {
            let expected = [18, 12, 7, 0].into_iter().find(|&end| end <= arrived).unwrap();
            assert_eq!(whole_messages(&bytes[..arrived]), expected);
        }
    }
}
