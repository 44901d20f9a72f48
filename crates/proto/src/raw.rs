//! Requests and replies as bytes, which is how the gateway handles them.

use prost::{Message, bytes::Bytes};
use tonic::{
    Request, Response, Status,
    codegen::{
        BoxStream,
        tokio_stream::{Stream, StreamExt},
    },
};

use crate::{Encoded, codec::malformed_request};

/// The encoded messages of a reply, with no framing.
pub enum RawReply {
    One(Bytes),
    Many(BoxStream<Bytes>),
}

pub(crate) fn decode<T: Message + Default>(request: Request<Bytes>) -> Result<Request<T>, Status> {
    let (metadata, extensions, message) = request.into_parts();
    Ok(Request::from_parts(metadata, extensions, T::decode(message).map_err(malformed_request)?))
}

pub(crate) fn one<T>(response: Response<Encoded<T>>) -> RawReply {
    RawReply::One(response.into_inner().into())
}

pub(crate) fn many<T>(
    response: Response<impl Stream<Item = Result<Encoded<T>, Status>> + Send + 'static>,
) -> RawReply {
    RawReply::Many(Box::pin(response.into_inner().map(|message| message.map(Bytes::from))))
}
