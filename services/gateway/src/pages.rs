//! What a browser gets: the portraits, and a word on how to use a link.

use bytes::Bytes;
use http::{
    HeaderValue, Method, StatusCode,
    header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS},
};
use http_body_util::Full;
use noughts_service::{Request, Response};
use tonic::body::Body;

macro_rules! portraits {
    ($($id:literal),*) => {
        [$((concat!("/art/", $id, ".svg"), include_str!(concat!("../art/", $id, ".svg")))),*]
    };
}

const PORTRAITS: &[(&str, &str)] = &portraits![
    "pip",
    "marlow",
    "tansy",
    "bramble",
    "odo",
    "juniper",
    "fizz",
    "mochi",
    "scribble",
    "nino",
    "granny-quelonia"
];

const TEXT: &str = "text/plain; charset=utf-8";

pub(crate) fn answer(request: &Request) -> Response {
    let path = request.uri().path();
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        page(StatusCode::UNSUPPORTED_MEDIA_TYPE, TEXT, "Calls to this server must be gRPC.\n")
    } else if let Some((_, svg)) = PORTRAITS.iter().find(|(at, _)| *at == path) {
        let mut response = page(StatusCode::OK, "image/svg+xml", svg);
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("max-age=86400"));
        response
    } else if path == "/" {
        page(
            StatusCode::OK,
            TEXT,
            "This is a Noughts server. To play, run: noughts play --url THIS_ADDRESS\n",
        )
    } else if path.starts_with("/r/") {
        page(
            StatusCode::OK,
            TEXT,
            "To join or watch this game of Noughts, run: noughts play THIS_LINK\n",
        )
    } else {
        page(StatusCode::NOT_FOUND, TEXT, "There is no such page.\n")
    }
}

fn page(status: StatusCode, content_type: &'static str, content: &'static str) -> Response {
    let mut response = Response::new(Body::new(Full::new(Bytes::from_static(content.as_bytes()))));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
