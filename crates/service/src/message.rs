//! Reads the messages of a public request, without decoding them. One that is too large is refused
//! as soon as that is known.

use std::time::Duration;

use bytes::{Bytes, BytesMut};
use http::HeaderValue;
use http_body::Body as _;
use http_body_util::{BodyExt, Limited};
use noughts_locales::{Message, message};
pub use noughts_proto::MAX_REQUEST_BYTES;
use noughts_proto::v1::ErrorReason;
use tokio::time::{Instant, timeout, timeout_at};
use tonic::{Status, body::Body};

use crate::{
    frame::{COMPRESSED, PREFIX_BYTES, declared_length, take_message},
    gzip,
};

const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_DISCARDED_BYTES: usize = 16 << 20;
const DISCARD_TIMEOUT: Duration = Duration::from_secs(5);

/// How a request says that it is compressed.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Identity,
    Gzip,
}

impl Encoding {
    pub fn named(name: Option<impl AsRef<[u8]>>) -> Result<Self, Status> {
        match name.map(|name| name.as_ref().trim_ascii().to_ascii_lowercase()).as_deref() {
            None | Some(b"" | b"identity") => Ok(Self::Identity),
            Some(b"gzip") => Ok(Self::Gzip),
            Some(_) => {
                let mut status =
                    Status::unimplemented("The only compression that this server takes is gzip.");
                let headers = status.metadata_mut().as_mut();
                headers.insert("grpc-accept-encoding", HeaderValue::from_static("gzip"));
                Err(status)
            }
        }
    }

    /// The size limit applies both before and after decompression.
    pub fn decode(self, message: Bytes) -> Result<Bytes, Status> {
        let message = match self {
            Self::Gzip if (1..=MAX_REQUEST_BYTES).contains(&message.len()) => {
                gzip::unzip(&message, MAX_REQUEST_BYTES + 1)
                    .map_err(|_| malformed(message!("error-gzip")))?
                    .into()
            }
            _ => message,
        };
        check_size(&message, MAX_REQUEST_BYTES).map(|()| message)
    }
}

/// Reads a body that is the message itself.
pub async fn read_bare(body: Body, encoding: Encoding) -> Result<Bytes, Status> {
    encoding.decode(read_up_to(body, MAX_REQUEST_BYTES).await?)
}

/// Reads a whole body, whatever is in it.
pub async fn read_up_to(body: Body, max_bytes: usize) -> Result<Bytes, Status> {
    read(body, max_bytes, |_| Ok(())).await
}

/// Reads a body that is one message with its prefix, and gives the message.
pub async fn read_enveloped(body: Body, encoding: Encoding) -> Result<Bytes, Status> {
    let not_one_message = || malformed(message!("error-not-one-message"));
    // These are the codes that gRPC gives its own faults.
    let wrong_count = || Status::unimplemented("This method takes exactly one message.");
    let check = |bytes: &[u8]| match declared_length(bytes) {
        // First, so that a message sent with no prefix is not taken for a huge one.
        _ if bytes.first().is_some_and(|&flags| flags > COMPRESSED) => Err(not_one_message()),
        Some(length) if length > MAX_REQUEST_BYTES => Err(too_large()),
        Some(length) if bytes.len() > PREFIX_BYTES + length => Err(wrong_count()),
        _ => Ok(()),
    };
    let bytes = read(body, PREFIX_BYTES + MAX_REQUEST_BYTES, check).await?;
    if bytes.is_empty() {
        return Err(wrong_count());
    } else if declared_length(&bytes).is_none_or(|length| bytes.len() < PREFIX_BYTES + length) {
        return Err(not_one_message());
    }
    decompress(bytes[0], bytes.slice(PREFIX_BYTES..), encoding)
}

/// A body that is any number of messages, each with its prefix.
pub struct Messages {
    body: Body,
    encoding: Encoding,
    buffer: BytesMut,
}

impl Messages {
    pub fn new(body: Body, encoding: Encoding) -> Self {
        Self { body, encoding, buffer: BytesMut::new() }
    }

    /// `None` at the end of the body. Safe to cancel.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        loop {
            let flags = self.buffer.first().copied().unwrap_or_default();
            if declared_length(&self.buffer).is_some_and(|length| length > MAX_REQUEST_BYTES) {
                return Err(too_large());
            }
            if let Some(message) = take_message(&mut self.buffer) {
                return decompress(flags, message, self.encoding).map(Some);
            }
            match self.body.frame().await {
                Some(Ok(frame)) => {
                    self.buffer.extend_from_slice(frame.data_ref().map_or(&[], |data| data))
                }
                None if self.buffer.is_empty() => return Ok(None),
                None | Some(Err(_)) => return Err(cut_short()),
            }
        }
    }
}

/// The one mistake of a caller's for which gRPC specifies `INTERNAL`.
pub(crate) const UNANNOUNCED_COMPRESSION: &str =
    "The message is compressed, but no header says how.";

fn decompress(flags: u8, message: Bytes, encoding: Encoding) -> Result<Bytes, Status> {
    match (flags, encoding) {
        (0, _) => Ok(message),
        (COMPRESSED, Encoding::Gzip) => encoding.decode(message),
        _ => Err(Status::internal(UNANNOUNCED_COMPRESSION)),
    }
}

async fn read(
    mut body: Body,
    max_bytes: usize,
    check: impl Fn(&[u8]) -> Result<(), Status>,
) -> Result<Bytes, Status> {
    if body.size_hint().lower() > max_bytes as u64 {
        discard(body);
        return Err(too_large());
    }
    let mut bytes = BytesMut::new();
    let deadline = Instant::now() + BODY_TIMEOUT;
    let too_slow = |_| Status::deadline_exceeded("The request did not arrive within 10 seconds.");
    while let Some(frame) = timeout_at(deadline, body.frame()).await.map_err(too_slow)? {
        let frame = frame.map_err(|_| cut_short())?;
        bytes.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
        if let Err(refusal) = check(&bytes).and_then(|()| check_size(&bytes, max_bytes)) {
            discard(body);
            return Err(refusal);
        }
    }
    Ok(bytes.freeze())
}

/// Reads and drops the rest of a refused request, for a while. Closing a connection on a caller who
/// is still sending would reset it, and the refusal would never be read.
pub fn discard(body: Body) {
    if !body.is_end_stream() {
        let mut body = Limited::new(body, MAX_DISCARDED_BYTES);
        let reading = async move { while let Some(Ok(_)) = body.frame().await {} };
        tokio::spawn(timeout(DISCARD_TIMEOUT, reading));
    }
}

fn check_size(bytes: &[u8], max_bytes: usize) -> Result<(), Status> {
    if bytes.len() > max_bytes { Err(too_large()) } else { Ok(()) }
}

pub fn too_large() -> Status {
    ErrorReason::RequestTooLarge
        .status(message!("error-request-too-large", max = MAX_REQUEST_BYTES / 1024))
}

fn cut_short() -> Status {
    malformed(message!("error-body-cut"))
}

fn malformed(why: Message) -> Status {
    ErrorReason::InvalidRequest.status(why)
}
