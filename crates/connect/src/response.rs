//! What the responses of every protocol share.

use bytes::Bytes;
use http::{
    StatusCode,
    header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS},
};
use noughts_service::{Response, ResponseExt};

/// Zipping a smaller reply costs more than it saves. A room is smaller.
pub(crate) const MIN_ZIPPED_BYTES: usize = 2048;

pub(crate) fn response(content_type: &'static str, content: Bytes) -> Response {
    // A GET can be opened in a browser, which must neither cache the reply nor sniff it as HTML.
    Response::of(StatusCode::OK, content)
        .with_header(CONTENT_TYPE, content_type)
        .with_header(CACHE_CONTROL, "no-store")
        .with_header(X_CONTENT_TYPE_OPTIONS, "nosniff")
}

/// Tells nginx not to hold a stream's messages back.
pub(crate) fn unbuffered(response: Response) -> Response {
    response.with_header("x-accel-buffering", "no")
}
