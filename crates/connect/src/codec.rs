//! Between the caller's form of a message and protobuf's binary one.

use bytes::Bytes;
use noughts_proto::v1::ErrorReason;
use prost::Message;
use prost_reflect::{DeserializeOptions, DynamicMessage, MessageDescriptor};
use tonic::Status;

use crate::{Method, enums};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Codec {
    Proto,
    /// The canonical proto3 mapping.
    Json,
}

impl Codec {
    pub(crate) fn read(self, message: Bytes, method: &Method) -> Result<Bytes, Status> {
        if self == Self::Proto {
            return Ok(message);
        }
        // PowerShell adds a byte order mark, and people leave out the `{}` of an empty request.
        let json = message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&message);
        if json.trim_ascii().is_empty() {
            return Ok(Bytes::new());
        }
        let request = read_json(json, &method.descriptor.input()).map_err(|error| {
            ErrorReason::InvalidRequest.status(format!("The request's JSON is malformed: {error}."))
        })?;
        Ok(request.encode_to_vec().into())
    }

    pub(crate) fn write(self, message: Bytes, method: &Method) -> Result<Bytes, Status> {
        if self == Self::Proto {
            return Ok(message);
        }
        let json = method.reply.as_ref().and_then(|shape| shape.to_json(&message)).or_else(|| {
            serde_json::to_vec(&DynamicMessage::decode(method.descriptor.output(), message).ok()?)
                .ok()
        });
        json.map(Bytes::from).ok_or_else(|| Status::internal("The reply cannot be put in JSON."))
    }
}

fn read_json(json: &[u8], input: &MessageDescriptor) -> serde_json::Result<DynamicMessage> {
    let parse = |options| {
        let mut json = serde_json::Deserializer::from_slice(json);
        let message = DynamicMessage::deserialize_with_options(input.clone(), &mut json, options)?;
        json.end().map(|()| message)
    };
    let strict = DeserializeOptions::new();
    let lenient = DeserializeOptions::new().deny_unknown_fields(false);
    parse(&strict).or_else(|_| {
        // Only an error from the text itself says where in it the mistake is.
        parse(&lenient)?;
        let mut json = serde_json::from_slice(json)?;
        enums::number_all(&mut json, input);
        DynamicMessage::deserialize_with_options(input.clone(), json, &lenient)
    })
}
