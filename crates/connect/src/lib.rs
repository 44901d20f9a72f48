//! Lets browsers and `curl` call a gRPC handler: Connect and gRPC-Web, in JSON or binary, go in as
//! gRPC. It works from descriptors, so a new method needs no code here.
//!
//! Specifications: <https://connectrpc.com/docs/protocol>, and gRPC's `doc/PROTOCOL-WEB.md`.

mod codec;
mod error;
mod grpc;
mod grpc_web;
mod lenient;
mod openapi;
mod protocol;
mod response;
mod schema;
mod shape;
mod stream;
mod unary;

use std::sync::Arc;

use http::{
    StatusCode,
    header::{ALLOW, CONTENT_TYPE},
};
use noughts_locales::Locales;
use noughts_service::{Handler, Request, Response, ResponseExt, message, translate_errors};
use tonic::Status;

use crate::{
    codec::Codec,
    protocol::Protocol,
    schema::{Method, Translator},
};
pub use crate::{codec::JsonCodec, schema::Schema};

/// A handler that takes all three protocols, and gives `grpc` only gRPC. Errors are worded in the
/// caller's language.
pub fn translate(grpc: Handler, schema: Arc<Schema>, locales: &'static Locales) -> Handler {
    let translator =
        Arc::new(Translator { grpc: translate_errors(grpc, locales), schema, locales });
    Handler::new(move |request| match Protocol::of(&request) {
        Some(Protocol::Grpc) => translator.grpc.answer(request),
        protocol => Box::pin(translator.clone().answer(protocol, request)),
    })
}

pub fn is_grpc(request: &Request) -> bool {
    matches!(Protocol::of(request), Some(Protocol::Grpc))
}

/// Answers with an error, in the request's own protocol, without looking at its message.
pub fn refuse(request: Request, status: Status, schema: &Schema) -> Response {
    let response = match Protocol::of(&request) {
        Some(Protocol::ConnectUnary(_)) | None => error::response(&status, schema),
        Some(Protocol::ConnectStream(codec)) => stream::refusal(&status, codec, schema),
        // In gRPC-Web too, a reply with no message may have its status in its headers.
        Some(Protocol::Grpc | Protocol::GrpcWeb(_) | Protocol::GrpcWebText) => {
            let mut response = status.into_http();
            response.headers_mut().insert(CONTENT_TYPE, request.headers()[CONTENT_TYPE].clone());
            response
        }
    };
    message::discard(request.into_body());
    response
}

impl Translator {
    async fn answer(self: Arc<Self>, protocol: Option<Protocol>, request: Request) -> Response {
        let method = self.schema.methods.get(request.uri().path()).cloned();
        let streams = |Method { descriptor, .. }: &Method| {
            descriptor.is_server_streaming() || descriptor.is_client_streaming()
        };
        let (http_status, sentence) = match (protocol, method) {
            (Some(Protocol::GrpcWeb(Codec::Json)), Some(method)) => {
                return grpc_web::answer_in_json(&self, method, request).await;
            }
            (Some(Protocol::GrpcWebText), _) => {
                return grpc_web::answer_in_text(&self, request).await;
            }
            (Some(Protocol::GrpcWeb(_)), _) => {
                return grpc_web::answer(self.grpc.clone(), request).await;
            }
            (Some(Protocol::ConnectUnary(codec)), Some(method)) if !streams(&method) => {
                return unary::answer_post(&self, &method, codec, request).await;
            }
            (Some(Protocol::ConnectStream(codec)), Some(method)) if streams(&method) => {
                return stream::answer(self, method, codec, request).await;
            }
            (_, None) => (StatusCode::NOT_FOUND, "This server has no such method."),
            (_, Some(method))
                if request.method() == http::Method::GET && unary::allows_get(&method) =>
            {
                return unary::answer_get(&self, &method, request).await;
            }
            _ if request.method() != http::Method::POST => {
                (StatusCode::METHOD_NOT_ALLOWED, "Call this method with POST.")
            }
            (_, Some(method)) if streams(&method) => (
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "This method streams: send it as application/connect+json or application/connect+proto.",
            ),
            _ => (
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "Send this method as application/json or application/proto.",
            ),
        };
        message::discard(request.into_body());
        let mut response = error::response(&Status::unimplemented(sentence), &self.schema);
        *response.status_mut() = http_status;
        if http_status == StatusCode::METHOD_NOT_ALLOWED {
            return response.with_header(ALLOW, "POST");
        }
        response
    }
}
