//! gRPC's framing: a flag byte, a four-byte big-endian length, and the message.

use bytes::Bytes;
use http::HeaderMap;
use http_body::Frame;
use tonic::Status;

pub const PREFIX_BYTES: usize = 5;

/// The length that the first message declares, once its prefix has arrived.
pub fn declared_length(bytes: &[u8]) -> Option<usize> {
    let &[_flags, length @ ..] = bytes.first_chunk::<PREFIX_BYTES>()?;
    usize::try_from(u32::from_be_bytes(length)).ok()
}

/// How many of the leading bytes make up whole messages.
pub fn whole_messages(bytes: &[u8]) -> usize {
    let mut end = 0;
    while let Some(length) = declared_length(&bytes[end..])
        && length <= bytes.len() - end - PREFIX_BYTES
    {
        end += PREFIX_BYTES + length;
    }
    end
}

/// The trailers that end a response with `status`.
pub(crate) fn ending(status: &Status) -> Result<Frame<Bytes>, Status> {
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
