//! A gRPC status as a Connect error.

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use http::{StatusCode, header::RETRY_AFTER};
use noughts_proto::retry_delay;
use noughts_service::Response;
use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tonic::{Code, Status};

use crate::{Schema, unary};

/// For a unary call.
pub(crate) fn response(status: &Status, schema: &Schema) -> Response {
    let mut response =
        unary::response("application/json", to_json(status, schema).to_string().into());
    *response.status_mut() =
        StatusCode::from_u16(name_and_http_status(status.code()).1).unwrap_or_default();
    if let Some(wait) = retry_delay(status) {
        response.headers_mut().insert(RETRY_AFTER, (wait.as_secs_f64().ceil() as u64).into());
    }
    response
}

pub(crate) fn to_json(status: &Status, schema: &Schema) -> Value {
    let mut error =
        json!({ "code": name_and_http_status(status.code()).0, "message": status.message() });
    let details = tonic_types::pb::Status::decode(status.details()).unwrap_or_default().details;
    if !details.is_empty() {
        error["details"] = details
            .iter()
            .map(|detail| detail_to_json(&detail.type_url, &detail.value, schema))
            .collect();
    }
    error
}

fn detail_to_json(type_url: &str, value: &[u8], schema: &Schema) -> Value {
    let name = type_url.rsplit('/').next().unwrap_or_default();
    let mut detail = json!({ "type": name, "value": BASE64_STANDARD_NO_PAD.encode(value) });
    let decoded = schema
        .pool
        .get_message_by_name(name)
        .and_then(|of_type| DynamicMessage::decode(of_type, value).ok());
    if let Some(readable) = decoded.and_then(|message| serde_json::to_value(message).ok()) {
        detail["debug"] = readable;
    }
    detail
}

fn name_and_http_status(code: Code) -> (&'static str, u16) {
    match code {
        Code::Cancelled => ("canceled", 499),
        Code::Ok | Code::Unknown => ("unknown", 500),
        Code::InvalidArgument => ("invalid_argument", 400),
        Code::DeadlineExceeded => ("deadline_exceeded", 504),
        Code::NotFound => ("not_found", 404),
        Code::AlreadyExists => ("already_exists", 409),
        Code::PermissionDenied => ("permission_denied", 403),
        Code::ResourceExhausted => ("resource_exhausted", 429),
        Code::FailedPrecondition => ("failed_precondition", 400),
        Code::Aborted => ("aborted", 409),
        Code::OutOfRange => ("out_of_range", 400),
        Code::Unimplemented => ("unimplemented", 501),
        Code::Internal => ("internal", 500),
        Code::Unavailable => ("unavailable", 503),
        Code::DataLoss => ("data_loss", 500),
        Code::Unauthenticated => ("unauthenticated", 401),
    }
}
