//! A gRPC status as a Connect error.

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use http::StatusCode;
use noughts_proto::retry_delay;
use noughts_service::{Response, ResponseExt};
use prost::Message;
use serde_json::{Value, json};
use tonic::{Code, Status};

use crate::{response, schema::Schema};

/// The response to a unary call that failed.
pub(crate) fn response(status: &Status, schema: &Schema) -> Response {
    let mut response =
        response::response("application/json", to_json(status, schema).to_string().into());
    *response.status_mut() =
        StatusCode::from_u16(name_and_http_status(status.code()).1).unwrap_or_default();
    match retry_delay(status) {
        Some(wait) => response.with_retry_after(wait),
        None => response,
    }
}

pub(crate) fn to_json(status: &Status, schema: &Schema) -> Value {
    let mut error =
        json!({ "code": name_and_http_status(status.code()).0, "message": status.message() });
    let details = tonic_types::pb::Status::decode(status.details()).unwrap_or_default().details;
    if !details.is_empty() {
        let details = details.iter().map(|it| detail_to_json(&it.type_url, &it.value, schema));
        error["details"] = details.collect();
    }
    error
}

fn detail_to_json(type_url: &str, value: &[u8], schema: &Schema) -> Value {
    let name = type_url.rsplit('/').next().unwrap_or_default();
    let mut detail = json!({ "type": name, "value": BASE64_STANDARD_NO_PAD.encode(value) });
    if let Some(readable) = schema.to_json(name, value) {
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
