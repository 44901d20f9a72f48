//! gRPC-Web. tonic-web does the framing; JSON messages and text requests are converted here.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use bytes::Bytes;
use http::{
    HeaderValue,
    header::{ACCEPT, CONTENT_TYPE},
};
use http_body::Frame;
use http_body_util::Full;
use noughts_locales::message;
use noughts_proto::{MAX_REQUEST_BYTES, translate, v1::ErrorReason};
use noughts_service::{
    Handler, Request, Response, ResponseExt, frame, handler, language_of,
    message::{self, Encoding},
    translate_errors,
};
use tonic::{Status, body::Body};
use tonic_web::GrpcWebLayer;
use tower::Layer;

use crate::{
    codec::Codec,
    grpc::{self, Reply},
    protocol::Protocol,
    response::unbuffered,
    schema::{Method, Translator},
};

const BINARY: HeaderValue = HeaderValue::from_static("application/grpc-web");
const TEXT: HeaderValue = HeaderValue::from_static("application/grpc-web-text");
/// The largest request in base64, with room for each chunk's padding.
const MAX_TEXT_BYTES: usize = 2 * MAX_REQUEST_BYTES;

/// Takes a request whose body is binary.
pub(crate) async fn answer(grpc: Handler, mut request: Request) -> Response {
    // tonic-web knows only its own exact spellings.
    let accepted = if wants_text(&request) { TEXT } else { BINARY };
    request.headers_mut().insert(ACCEPT, accepted);
    request.headers_mut().insert(CONTENT_TYPE, BINARY);
    unbuffered(Handler::of(GrpcWebLayer::new().layer(grpc)).answer(request).await)
}

/// A caller who accepts both forms, or names neither, is answered in the form of the request.
fn wants_text(request: &Request) -> bool {
    let accepts = |wanted: HeaderValue| {
        let lists = request.headers().get_all(ACCEPT).iter().flat_map(|list| list.to_str());
        let mut parts = lists.flat_map(|list| list.split([',', ';', '+']));
        parts.any(|part| part.trim().as_bytes().eq_ignore_ascii_case(wanted.as_bytes()))
    };
    match (accepts(TEXT), accepts(BINARY)) {
        (true, false) => true,
        (false, true) => false,
        _ => matches!(Protocol::of(request), Some(Protocol::GrpcWebText)),
    }
}

/// tonic-web would refuse padding before the end, which a sender adds each time that it flushes.
pub(crate) async fn answer_in_text(translator: &Translator, request: Request) -> Response {
    let binary = translator.grpc.clone();
    let locales = translator.locales;
    let decoding = handler(move |request: Request| {
        let binary = binary.clone();
        async move {
            let (head, body) = request.into_parts();
            let language = language_of(&head.headers, locales);
            let text = message::read_up_to(body, MAX_TEXT_BYTES).await;
            let bytes =
                text.and_then(|it| decode_chunks(&it)).map_err(|it| translate(it, language))?;
            Ok(binary.answer(Request::from_parts(head, Body::new(Full::new(bytes)))).await)
        }
    });
    answer(decoding, request).await
}

fn decode_chunks(text: &[u8]) -> Result<Bytes, Status> {
    let mut bytes = Vec::new();
    for chunk in text.trim_ascii().split(|&byte| byte == b'=') {
        BASE64_STANDARD_NO_PAD
            .decode_vec(chunk, &mut bytes)
            .map_err(|_| ErrorReason::InvalidRequest.status(message!("error-base64-body")))?;
    }
    Ok(bytes.into())
}

pub(crate) async fn answer_in_json(
    translator: &Translator,
    method: Arc<Method>,
    request: Request,
) -> Response {
    let binary = translator.grpc.clone();
    let in_json = handler(move |request: Request| {
        let (binary, method) = (binary.clone(), method.clone());
        async move {
            let (head, body) = request.into_parts();
            let encoding = Encoding::named(head.headers.get("grpc-encoding"))?;
            let message = message::read_enveloped(body, encoding).await?;
            let body = frame::body_of(&Codec::Json.read(message, &method)?);
            Ok(Response::new(grpc::send(&binary, head, body).await.into_body(move |reply| {
                match reply {
                    Reply::Message(message) => {
                        Ok(Frame::data(frame::envelope(0, &Codec::Json.write(message, &method)?)))
                    }
                    Reply::End(status) => frame::ending(&status),
                }
            })))
        }
    });
    answer(translate_errors(in_json, translator.locales), request)
        .await
        .with_header(CONTENT_TYPE, "application/grpc-web+json")
}
