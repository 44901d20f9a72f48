use http::header::CONTENT_TYPE;
use noughts_service::Request;

use crate::codec::Codec;

#[derive(Clone, Copy)]
pub(crate) enum Protocol {
    Grpc,
    GrpcWeb(Codec),
    GrpcWebText,
    ConnectUnary(Codec),
    ConnectStream(Codec),
}

impl Protocol {
    pub(crate) fn of(request: &Request) -> Option<Self> {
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
        let is_post = request.method() == http::Method::POST;
        let content_type = request.headers().get(CONTENT_TYPE).filter(|_| is_post)?;
        let without_charset = content_type.to_str().ok()?.split(';').next()?.trim();
        let (_, protocol) =
            CONTENT_TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(without_charset))?;
        Some(*protocol)
    }
}
