//! Lets browsers and `curl` call a gRPC handler: Connect and gRPC-Web, in JSON or binary, go in as
//! gRPC. It works from descriptors, so a new method needs no code here.
//!
//! The protocols: <https://connectrpc.com/docs/protocol>, and `doc/PROTOCOL-WEB.md` in gRPC's source.

mod codec;
mod error;
mod grpc;
mod grpc_web;
mod lenient;
mod shape;
mod stream;
mod unary;

use std::{collections::HashMap, sync::Arc};

use http::{
    HeaderValue, StatusCode,
    header::{ALLOW, CONTENT_TYPE},
};
use noughts_service::{Handler, Request, Response, message};
use prost_reflect::{DescriptorError, DescriptorPool, MethodDescriptor};
use tonic::Status;

use crate::{codec::Codec, shape::Shape};

/// The methods that can be called, and the types of their messages and error details.
pub struct Schema {
    pool: DescriptorPool,
    /// By path, such as `/noughts.v1.RoomService/MakeMove`.
    methods: HashMap<String, Arc<Method>>,
}

struct Method {
    descriptor: MethodDescriptor,
    reply: Option<Shape>,
}

impl Schema {
    /// Reads encoded `FileDescriptorSet`s.
    ///
    /// # Errors
    /// If one is malformed, or lacks a file that it imports.
    pub fn new(descriptor_sets: &[&[u8]]) -> Result<Self, DescriptorError> {
        let mut pool = DescriptorPool::global();
        for &set in descriptor_sets {
            pool.decode_file_descriptor_set(set)?;
        }
        let methods = pool.services().flat_map(|service| Vec::from_iter(service.methods()));
        let by_path = |descriptor: MethodDescriptor| {
            let path =
                format!("/{}/{}", descriptor.parent_service().full_name(), descriptor.name());
            (path, Arc::new(Method { reply: Shape::of(&descriptor.output()), descriptor }))
        };
        Ok(Self { methods: methods.map(by_path).collect(), pool })
    }
}

/// A handler that takes all three protocols, and gives `grpc` only gRPC.
pub fn translate(grpc: Handler, schema: Arc<Schema>) -> Handler {
    let translator = Arc::new(Translator { grpc, schema });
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

#[derive(Clone, Copy)]
enum Protocol {
    Grpc,
    GrpcWeb(Codec),
    GrpcWebText,
    ConnectUnary(Codec),
    ConnectStream(Codec),
}

impl Protocol {
    fn of(request: &Request) -> Option<Self> {
        const CONTENT_TYPES: [(&str, Protocol); 11] = [
            ("application/grpc", Protocol::Grpc),
            ("application/grpc+proto", Protocol::Grpc),
            ("application/json", Protocol::ConnectUnary(Codec::Json)),
            ("application/proto", Protocol::ConnectUnary(Codec::Proto)),
            ("application/connect+json", Protocol::ConnectStream(Codec::Json)),
            ("application/connect+proto", Protocol::ConnectStream(Codec::Proto)),
            ("application/grpc-web", Protocol::GrpcWeb(Codec::Proto)),
            ("application/grpc-web+proto", Protocol::GrpcWeb(Codec::Proto)),
            ("application/grpc-web+json", Protocol::GrpcWeb(Codec::Json)),
            ("application/grpc-web-text", Protocol::GrpcWebText),
            ("application/grpc-web-text+proto", Protocol::GrpcWebText),
        ];
        let content_type = request
            .headers()
            .get(CONTENT_TYPE)
            .filter(|_| request.method() == http::Method::POST)?;
        let without_charset = content_type.to_str().ok()?.split(';').next()?.trim();
        let (_, protocol) =
            CONTENT_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(without_charset))?;
        Some(*protocol)
    }
}

struct Translator {
    grpc: Handler,
    schema: Arc<Schema>,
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
            (Some(Protocol::GrpcWeb(_) | Protocol::GrpcWebText), _) => {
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
            response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
        }
        response
    }
}
