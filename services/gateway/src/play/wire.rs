//! Reads a `PlayRequest` and writes a `PlayResponse`, leaving the inner message as bytes.

use bytes::Bytes;
use noughts_locales::{Catalogue, message};
use noughts_proto::{
    METHODS, Method, error_metadata, retry_delay, translate,
    v1::{Authenticate, ErrorReason, PlayEnd, PlayResponse, play_response::Answer},
};
use prost::{
    DecodeError, Message,
    encoding::{self, DecodeContext, WireType, decode_key, int64, skip_field},
};
use serde_json::Value;
use tonic::Status;

pub(crate) const PATH: &str = "/noughts.v1.RoomService/Play";

const ID: u32 = 1;
const TOKEN: u32 = 2;
const TRACEPARENT: u32 = 3;
const STOP_WATCHING: u32 = 4;
const BRIEF: u32 = 5;
const AUTHENTICATE: u32 = 6;
/// A command is read before any limit applies, so reading it must not be much work.
const MAX_FIELDS: usize = 32;

#[derive(Default)]
pub(super) struct Command {
    pub id: i64,
    pub token: Bytes,
    pub traceparent: Bytes,
    pub is_brief: bool,
    pub kind: CommandKind,
}

#[derive(Default)]
pub(super) enum CommandKind {
    #[default]
    Unknown,
    /// JSON that was not read, or is no `PlayRequest`.
    Unread {
        why: Status,
        may_authenticate: bool,
    },
    StopWatching,
    Authenticate(Authenticate),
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

    /// For JSON that cannot be read as a whole. Its id is looked for, so that it fails alone.
    pub(super) fn unread(json: &[u8], why: Status) -> Self {
        #[derive(Default, serde::Deserialize)]
        struct OnlyId {
            id: Value,
        }
        // Serde would take the first item of a list for the id.
        let object = if json.trim_ascii_start().starts_with(b"{") { json } else { &[] };
        let id = match serde_json::from_slice::<OnlyId>(object).unwrap_or_default().id {
            Value::String(digits) => digits.parse().ok(),
            number => number.as_i64().or(number.as_f64().map(|it| it as i64)),
        };
        let may_authenticate = String::from_utf8_lossy(json).contains("authenticate");
        let kind = CommandKind::Unread { why, may_authenticate };
        Self { id: id.unwrap_or_default(), kind, ..Self::default() }
    }

    fn read_field(&mut self, message: &mut Bytes) -> Result<(), DecodeError> {
        let ((field, wire_type), context) = (decode_key(message)?, DecodeContext::default());
        if field == ID {
            return int64::merge(wire_type, &mut self.id, message, context);
        } else if field == BRIEF {
            return encoding::bool::merge(wire_type, &mut self.is_brief, message, context);
        } else if wire_type != WireType::LengthDelimited {
            return skip_field(wire_type, field, message, context);
        }
        let mut value = Bytes::new();
        encoding::bytes::merge(wire_type, &mut value, message, context)?;
        match field {
            TOKEN => self.token = value,
            TRACEPARENT => self.traceparent = value,
            STOP_WATCHING => self.kind = CommandKind::StopWatching,
            AUTHENTICATE => self.kind = CommandKind::Authenticate(Authenticate::decode(value)?),
            _ => {
                if let Some(method) = METHODS.iter().find(|it| it.command == Some(field)) {
                    self.kind = CommandKind::Call(method, value);
                }
            }
        }
        Ok(())
    }
}

/// The `PlayResponse` that has one of a method's responses.
pub(super) fn answer(id: i64, method: &Method, message: &Bytes) -> Bytes {
    let field = method.command.unwrap_or_default();
    let length = int64::encoded_len(ID, &id) + encoding::bytes::encoded_len(field, message);
    let mut answer = Vec::with_capacity(length);
    int64::encode(ID, &id, &mut answer);
    encoding::bytes::encode(field, message, &mut answer);
    answer.into()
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
    PlayResponse { id, answer: Some(Answer::End(end)) }.encode_to_vec().into()
}
