//! Lets a page on any origin call. That is safe, because there are no cookies: a page can act only
//! for a player whose token it has.

use std::time::Duration;

use http::{HeaderName, Method, header::ORIGIN};
use noughts_service::Handler;
use tower::Layer;
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use crate::routing::either;

const EXPOSED_HEADERS: [&str; 6] = [
    "retry-after",
    "grpc-status",
    "grpc-message",
    "grpc-status-details-bin",
    "grpc-accept-encoding",
    "connect-content-encoding",
];

pub(crate) fn allow_any_origin(inner: Handler) -> Handler {
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::POST])
        // A wildcard would leave out `authorization`.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(EXPOSED_HEADERS.map(HeaderName::from_static))
        .max_age(Duration::from_hours(2));
    // Only browsers send an origin. Other callers are spared the headers, unless a cache between
    // might keep their response for a browser.
    either(
        |request| request.headers().contains_key(ORIGIN) || request.method() != Method::POST,
        Handler::of(cors.layer(inner.clone())),
        inner,
    )
}
