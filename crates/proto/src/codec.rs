//! The prost codec, with small buffers and the API's own error for a malformed request.

use std::marker::PhantomData;

use noughts_locales::message;
use prost::{DecodeError, Message};
use tonic::{
    Status,
    codec::{self, BufferSettings, DecodeBuf},
};
use tonic_prost::ProstEncoder;

use crate::v1::ErrorReason;

pub(crate) type ClientCodec<Out, In> = Codec<Out, In, false>;
pub(crate) type ServerCodec<Out, In> = Codec<Out, In, true>;

/// Every call and open stream holds buffers, 8 KiB each by default. A room fits in far less.
fn small_buffers() -> BufferSettings {
    BufferSettings::new(512, 32 * 1024)
}

#[derive(Default)]
pub(crate) struct Codec<Out, In, const SERVER: bool>(PhantomData<(Out, In)>);

pub(crate) struct Decoder<In, const SERVER: bool>(PhantomData<In>);

impl<Out, In, const SERVER: bool> codec::Codec for Codec<Out, In, SERVER>
where
    Out: Message + 'static,
    In: Message + Default + 'static,
{
    type Encode = Out;
    type Decode = In;
    type Encoder = ProstEncoder<Out>;
    type Decoder = Decoder<In, SERVER>;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::new(small_buffers())
    }

    fn decoder(&mut self) -> Self::Decoder {
        Decoder(PhantomData)
    }
}

impl<In: Message + Default, const SERVER: bool> codec::Decoder for Decoder<In, SERVER> {
    type Item = In;
    type Error = Status;

    fn decode(&mut self, bytes: &mut DecodeBuf<'_>) -> Result<Option<In>, Status> {
        In::decode(bytes).map(Some).map_err(|error| {
            if SERVER {
                malformed_request(error)
            } else {
                Status::internal(format!("The reply is malformed: {error}."))
            }
        })
    }

    fn buffer_settings(&self) -> BufferSettings {
        small_buffers()
    }
}

pub(crate) fn malformed_request(error: DecodeError) -> Status {
    ErrorReason::InvalidRequest.status(message!("error-request-malformed", detail = error))
}
