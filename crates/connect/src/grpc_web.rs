//! gRPC-Web. tonic-web does the framing; JSON messages, which it does not know, are converted here.

use std::sync::Arc;

use http::{HeaderValue, header::CONTENT_TYPE};
use http_body::Frame;
use noughts_service::{
    Handler, Request, Response, ResponseExt, frame, handler,
    message::{self, Encoding},
    translate_errors,
};
use tonic_web::GrpcWebLayer;
use tower::Layer;

use crate::{
    codec::Codec,
    grpc::{self, Reply},
    protocol::Protocol,
    response::unbuffered,
    schema::{Method, Translator},
};

pub(crate) async fn answer(grpc: Handler, mut request: Request) -> Response {
    // tonic-web knows only its own exact spellings.
    let content_type = match Protocol::of(&request) {
        Some(Protocol::GrpcWebText) => "application/grpc-web-text",
        _ => "application/grpc-web",
    };
    request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    unbuffered(Handler::of(GrpcWebLayer::new().layer(grpc)).answer(request).await)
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
