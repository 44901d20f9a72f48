//! Connect's unary calls: a bare message each way, or an HTTP error with JSON.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use bytes::Bytes;
use http::{
    StatusCode,
    header::{ACCEPT_ENCODING, CONTENT_ENCODING},
    request::Parts,
};
use noughts_locales::message;
use noughts_proto::{translate, v1::ErrorReason};
use noughts_service::{
    Request, Response, ResponseExt, frame, gzip, language_of,
    message::{self, Encoding},
};
use prost_reflect::prost_types::method_options::IdempotencyLevel;
use tonic::Status;

use crate::{
    codec::Codec,
    error, grpc,
    response::{MIN_ZIPPED_BYTES, response},
    schema::{Method, Translator},
};

pub(crate) async fn answer_post(
    translator: &Translator,
    method: &Method,
    codec: Codec,
    request: Request,
) -> Response {
    let (head, body) = request.into_parts();
    let language = language_of(&head.headers, translator.locales);
    let answer = async {
        let message =
            message::read_bare(body, Encoding::named(head.headers.get(CONTENT_ENCODING))?).await?;
        call(translator, method, codec, head, message).await
    };
    answer
        .await
        .unwrap_or_else(|status| error::response(&translate(status, language), &translator.schema))
}

pub(crate) fn allows_get(method: &Method) -> bool {
    let options = method.descriptor.method_descriptor_proto().options.as_ref();
    options.is_some_and(|options| options.idempotency_level() == IdempotencyLevel::NoSideEffects)
}

/// The message is in the query, with how it is encoded.
pub(crate) async fn answer_get(
    translator: &Translator,
    method: &Method,
    request: Request,
) -> Response {
    let (head, _) = request.into_parts();
    let language = language_of(&head.headers, translator.locales);
    let query = head.uri.query().unwrap_or_default().as_bytes();
    let query: HashMap<_, _> = url::form_urlencoded::parse(query).into_owned().collect();
    let parameter = |name| query.get(name).map(String::as_str);
    let codec = match parameter("encoding") {
        Some("json") => Codec::Json,
        Some("proto") => Codec::Proto,
        _ => {
            let status = Status::unimplemented("The query needs encoding=json or encoding=proto.");
            let mut response = error::response(&status, &translator.schema);
            *response.status_mut() = StatusCode::UNSUPPORTED_MEDIA_TYPE;
            return response;
        }
    };
    let answer = async {
        let message = parameter("message").unwrap_or_default();
        let message = match parameter("base64") {
            Some("1") => BASE64_URL_SAFE_NO_PAD
                .decode(message.trim_end_matches('='))
                .map_err(|_| ErrorReason::InvalidRequest.status(message!("error-base64")))?,
            _ => message.into(),
        };
        let message = Encoding::named(parameter("compression"))?.decode(message.into())?;
        call(translator, method, codec, head, message).await
    };
    answer
        .await
        .unwrap_or_else(|status| error::response(&translate(status, language), &translator.schema))
}

async fn call(
    translator: &Translator,
    method: &Method,
    codec: Codec,
    mut head: Parts,
    message: Bytes,
) -> Result<Response, Status> {
    grpc::adopt_connect_headers(&mut head.headers)?;
    let may_zip = gzip::is_accepted(head.headers.get(ACCEPT_ENCODING));
    let body = frame::body_of(&codec.read(message, method)?);
    let reply =
        codec.write(grpc::send(&translator.grpc, head, body).await.single().await?, method)?;

    let content_type = if codec == Codec::Json { "application/json" } else { "application/proto" };
    if !may_zip || reply.len() < MIN_ZIPPED_BYTES {
        return Ok(response(content_type, reply));
    }
    Ok(response(content_type, gzip::zip(&reply).into()).with_header(CONTENT_ENCODING, "gzip"))
}
