//! The headers that every page has.

use std::{sync::LazyLock, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use http::{
    HeaderMap, StatusCode,
    header::{
        ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE,
        REFERRER_POLICY, VARY, X_CONTENT_TYPE_OPTIONS,
    },
};
use http_body_util::Full;
use noughts_service::{Response, ResponseExt, gzip};
use ring::digest::{SHA256, digest};
use tonic::body::Body;

/// One known inline script, nothing from another host, and no string ever parsed as HTML.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    let inline = BASE64_STANDARD.encode(digest(&SHA256, noughts_web::LOAD_FAILURE.as_bytes()));
    format!(
        "default-src 'none'; script-src 'self' 'sha256-{inline}'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; worker-src 'self'; manifest-src 'self'; base-uri 'self'; \
         form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    )
});

pub(crate) fn refusal(sentence: &str, wait: Duration) -> Response {
    text(StatusCode::TOO_MANY_REQUESTS, format!("{sentence}\n")).with_retry_after(wait)
}

pub(super) fn text(status: StatusCode, text: impl Into<Bytes>) -> Response {
    page(status, "text/plain; charset=utf-8", text.into())
}

pub(super) fn page(status: StatusCode, content_type: &'static str, content: Bytes) -> Response {
    Response::of(status, content)
        .with_header(CONTENT_TYPE, content_type)
        .with_header(CACHE_CONTROL, "no-cache")
        .with_header(CONTENT_SECURITY_POLICY, POLICY.as_str())
        // A room's address is its invitation.
        .with_header(REFERRER_POLICY, "no-referrer")
        .with_header(X_CONTENT_TYPE_OPTIONS, "nosniff")
}

/// `zip` gives the response's content, zipped.
pub(super) fn zipped_if_accepted(
    mut response: Response,
    request: &HeaderMap,
    zip: impl FnOnce() -> Bytes,
) -> Response {
    response.headers_mut().append(VARY, ACCEPT_ENCODING.into());
    if !gzip::is_accepted(request.get(ACCEPT_ENCODING)) {
        return response;
    }
    response.map(|_| Body::new(Full::new(zip()))).with_header(CONTENT_ENCODING, "gzip")
}
