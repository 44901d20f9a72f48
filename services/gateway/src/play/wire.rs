//! Reads a `PlayRequest` and writes a `PlayResponse`, leaving the inner message as bytes.

use bytes::{Buf, BufMut, Bytes};
use noughts_locales::{Catalogue, message};
use noughts_proto::{
    METHODS, Method, error_metadata, retry_delay, translate,
    v1::{ErrorReason, PlayEnd, PlayResponse, play_response::Answer},
};
use noughts_service::frame::{self, PREFIX_BYTES};
use prost::{
    DecodeError, Message,
    encoding::{self, DecodeContext, WireType, decode_key, int64, skip_field},
};
use tonic::Status;

const ID: u32 = 1;
const TOKEN: u32 = 2;
const TRACEPARENT: u32 = 3;
const STOP_WATCHING: u32 = 4;
/// A command is read before any limit applies, so reading it must not be much work.
const MAX_FIELDS: usize = 32;

#[derive(Default)]
pub(super) struct Command {
    pub id: i64,
    pub token: Bytes,
    pub traceparent: Bytes,
    pub kind: CommandKind,
}

#[derive(Default)]
pub(super) enum CommandKind {
    #[default]
    Unknown,
    StopWatching,
    Call(&'static Method, Bytes),
}

impl Command {
    pub(super) fn read(mut message: Bytes) -> Result<Self, Status> {
        let mut command = Self::default();
        for _ in 0..MAX_FIELDS {
            if message.is_empty() {
                return Ok(command);
            }
            (command.read_field(&mut message)).map_err(|error| {
                ErrorReason::InvalidRequest
                    .status(message!("error-command-malformed", detail = error))
            })?;
        }
        Err(ErrorReason::InvalidRequest.status(message!("error-command-fields")))
    }

    fn read_field(&mut self, message: &mut Bytes) -> Result<(), DecodeError> {
        let ((field, wire_type), context) = (decode_key(message)?, DecodeContext::default());
        if field == ID {
            return int64::merge(wire_type, &mut self.id, message, context);
        } else if wire_type != WireType::LengthDelimited {
            return skip_field(wire_type, field, message, context);
        }
        let mut value = Bytes::new();
        encoding::bytes::merge(wire_type, &mut value, message, context)?;
        match (field, METHODS.iter().find(|method| method.command == Some(field))) {
            (TOKEN, _) => self.token = value,
            (TRACEPARENT, _) => self.traceparent = value,
            (STOP_WATCHING, _) => self.kind = CommandKind::StopWatching,
            (_, Some(method)) => self.kind = CommandKind::Call(method, value),
            (_, None) => {}
        }
        Ok(())
    }
}

/// A `PlayResponse` for each of `messages`, which are whole and have their prefixes.
pub(super) fn answers(id: i64, method: &Method, mut messages: &[u8]) -> Bytes {
    let field = method.command.unwrap_or_default();
    let mut answers = Vec::with_capacity(messages.len() + 16);
    while let Some(length) = frame::declared_length(messages) {
        let whole = int64::encoded_len(ID, &id)
            + encoding::key_len(field)
            + prost::length_delimiter_len(length)
            + length;
        answers.put_u8(0);
        answers.put_u32(whole as u32);
        int64::encode(ID, &id, &mut answers);
        encoding::encode_key(field, WireType::LengthDelimited, &mut answers);
        encoding::encode_varint(length as u64, &mut answers);
        answers.put_slice(&messages[PREFIX_BYTES..][..length]);
        messages.advance(PREFIX_BYTES + length);
    }
    answers.into()
}

pub(super) fn end(id: i64, status: Status, language: &Catalogue) -> Bytes {
    let status = &translate(status, language);
    let end = PlayEnd {
        code: status.code().into(),
        message: status.message().into(),
        reason: ErrorReason::of(status).unwrap_or_default().into(),
        retry_delay: retry_delay(status).and_then(|delay| delay.try_into().ok()),
        metadata: error_metadata(status),
    };
    frame::envelope(0, &PlayResponse { id, answer: Some(Answer::End(end)) }.encode_to_vec())
}
