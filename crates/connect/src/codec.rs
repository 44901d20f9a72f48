//! Between the caller's form of a message and protobuf's binary one.

use std::sync::Arc;

use bytes::Bytes;
use noughts_locales::message;
use noughts_proto::v1::ErrorReason;
use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor};
use serde_json::Value;
use tonic::Status;

use crate::{
    lenient,
    schema::{Method, Schema},
};

/// serde quotes a wrong value whole, which would make an error many times the size of its request.
const MAX_DETAIL_CHARS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Codec {
    Proto,
    /// The canonical proto3 mapping.
    Json,
}

/// Reads one method's requests from JSON, and writes its responses as JSON.
#[derive(Clone)]
pub struct JsonCodec(Arc<Method>);

impl Schema {
    /// `None` if there is no method at `path`.
    pub fn json_codec(&self, path: &str) -> Option<JsonCodec> {
        self.methods.get(path).cloned().map(JsonCodec)
    }
}

impl JsonCodec {
    pub fn read(&self, json: Bytes) -> Result<Bytes, Status> {
        Codec::Json.read(json, &self.0)
    }

    pub fn write(&self, response: Bytes) -> Result<Bytes, Status> {
        Codec::Json.write(response, &self.0)
    }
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
        let request = read_json(json, &method.descriptor.input())
            .map_err(|why| ErrorReason::InvalidRequest.status(why))?;
        Ok(request.encode_to_vec().into())
    }

    pub(crate) fn write(self, message: Bytes, method: &Method) -> Result<Bytes, Status> {
        if self == Self::Proto {
            return Ok(message);
        }
        let json = method.reply.as_ref().and_then(|shape| shape.to_json(&message)).or_else(|| {
            let message = DynamicMessage::decode(method.descriptor.output(), message).ok()?;
            serde_json::to_vec(&message).ok()
        });
        json.map(Bytes::from).ok_or_else(|| Status::internal("The reply cannot be put in JSON."))
    }
}

fn read_json(
    text: &[u8],
    input: &MessageDescriptor,
) -> Result<DynamicMessage, noughts_locales::Message> {
    let malformed = |error: serde_json::Error| {
        let detail = String::from_iter(error.to_string().chars().take(MAX_DETAIL_CHARS));
        message!("error-json", detail = detail)
    };
    let mut canonical = serde_json::Deserializer::from_slice(text);
    let message = DynamicMessage::deserialize(input.clone(), &mut canonical);
    message.and_then(|message| canonical.end().map(|()| message)).or_else(|text_error| {
        let written: Value = serde_json::from_slice(text).map_err(malformed)?;
        let mut json = written.clone();
        lenient::normalize(&mut json, input, "")?;
        // Only an error from the text itself says where in it the mistake is.
        if json == written {
            return Err(malformed(text_error));
        }
        DynamicMessage::deserialize(input.clone(), json).map_err(malformed)
    })
}
