//! Connect's streaming calls: enveloped messages, and then an enveloped ending in JSON. The HTTP
//! status is always 200.

use std::sync::Arc;

use bytes::Bytes;
use http::{header::CONTENT_TYPE, request::Parts};
use http_body::Frame;
use noughts_proto::translate;
use noughts_service::{
    Request, Response, ResponseExt, frame, gzip, language_of,
    message::{self, Encoding},
};
use serde_json::json;
use tonic::{Code, Status, body::Body};

use crate::{
    codec::Codec,
    error,
    grpc::{self, Replies, Reply},
    response::{MIN_ZIPPED_BYTES, response, unbuffered},
    schema::{Method, Schema, Translator},
};

const END_OF_STREAM: u8 = 2;
const ENCODING: &str = "connect-content-encoding";

pub(crate) async fn answer(
    translator: Arc<Translator>,
    method: Arc<Method>,
    codec: Codec,
    request: Request,
) -> Response {
    let (head, body) = request.into_parts();
    let may_zip = gzip::is_accepted(head.headers.get("connect-accept-encoding"));
    let language = language_of(&head.headers, translator.locales);
    let replies = (call(&translator, &method, codec, head, body).await)
        .unwrap_or_else(|status| Replies::only(translate(status, language)));

    let body = replies.into_body(move |reply| {
        let (flags, content) = match reply {
            Reply::Message(message) => match codec.write(message, &method)? {
                large if may_zip && large.len() >= MIN_ZIPPED_BYTES => {
                    (frame::COMPRESSED, gzip::zip(&large).into())
                }
                message => (0, message),
            },
            Reply::End(status) => (END_OF_STREAM, ending(&status, &translator.schema)),
        };
        Ok(Frame::data(frame::envelope(flags, &content)))
    });
    let response = unbuffered(Response::new(body).with_header(CONTENT_TYPE, content_type(codec)));
    if may_zip { response.with_header(ENCODING, "gzip") } else { response }
}

pub(crate) fn refusal(status: &Status, codec: Codec, schema: &Schema) -> Response {
    response(content_type(codec), frame::envelope(END_OF_STREAM, &ending(status, schema)))
}

fn ending(status: &Status, schema: &Schema) -> Bytes {
    match status.code() {
        Code::Ok => "{}".into(),
        _ => json!({ "error": error::to_json(status, schema) }).to_string().into(),
    }
}

fn content_type(codec: Codec) -> &'static str {
    if codec == Codec::Json { "application/connect+json" } else { "application/connect+proto" }
}

async fn call(
    translator: &Translator,
    method: &Method,
    codec: Codec,
    mut head: Parts,
    body: Body,
) -> Result<Replies, Status> {
    grpc::adopt_connect_headers(&mut head.headers)?;
    let encoding = Encoding::named(head.headers.get(ENCODING))?;
    let body = match (method.descriptor.is_client_streaming(), codec) {
        (false, _) => {
            frame::body_of(&codec.read(message::read_enveloped(body, encoding).await?, method)?)
        }
        // Reflection, as `buf curl` calls it. Its envelopes are gRPC's already.
        (true, Codec::Proto) => body,
        (true, Codec::Json) => {
            return Err(Status::unimplemented("A stream of requests must be binary."));
        }
    };
    Ok(grpc::send(&translator.grpc, head, body).await)
}
