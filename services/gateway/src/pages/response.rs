//! The headers that every page has.

use std::time::Duration;

use bytes::Bytes;
use http::{
    StatusCode,
    header::{
        CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY,
        X_CONTENT_TYPE_OPTIONS,
    },
};
use noughts_service::{Response, ResponseExt};

/// Nothing inline, nothing from another host, and no string ever parsed as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    worker-src 'self'; manifest-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

pub(crate) fn refusal(sentence: &str, wait: Duration) -> Response {
    text(StatusCode::TOO_MANY_REQUESTS, format!("{sentence}\n")).with_retry_after(wait)
}

pub(super) fn text(status: StatusCode, text: impl Into<Bytes>) -> Response {
    page(status, "text/plain; charset=utf-8", text.into())
}

pub(super) fn page(status: StatusCode, content_type: &'static str, content: Bytes) -> Response {
    Response::of(status, content)
        .with_header(CONTENT_TYPE, content_type)
        // Cached, but revalidated each time, so that the app's modules are never of two releases.
        .with_header(CACHE_CONTROL, "no-cache")
        .with_header(CONTENT_SECURITY_POLICY, POLICY)
        // A room's address is its invitation.
        .with_header(REFERRER_POLICY, "no-referrer")
        .with_header(X_CONTENT_TYPE_OPTIONS, "nosniff")
}
