//! Small readers of a request, and layers that choose who answers it.

use http::{HeaderValue, Uri};
use noughts_service::{Handler, Request};

pub(crate) const WEBSOCKET_PATH: &str = "/ws";

pub(crate) fn is_call(request: &Request) -> bool {
    let path = request.uri().path();
    request.method() == http::Method::POST
        || path.starts_with("/noughts.")
        || path.starts_with("/grpc.")
}

/// A client that is given a base URL with a slash at its end makes paths that start with two.
pub(crate) fn with_one_leading_slash(inner: Handler) -> Handler {
    Handler::new(move |mut request| {
        let target = request.uri().path_and_query();
        if let Some(target) = target.filter(|it| it.path().starts_with("//")) {
            let mut parts = request.uri().clone().into_parts();
            parts.path_and_query =
                format!("/{}", target.as_str().trim_start_matches('/')).parse().ok();
            *request.uri_mut() = Uri::from_parts(parts).unwrap_or_default();
        }
        inner.answer(request)
    })
}

pub(crate) fn either(
    is_for_first: fn(&Request) -> bool,
    first: Handler,
    second: Handler,
) -> Handler {
    Handler::new(move |request| {
        if is_for_first(&request) { &first } else { &second }.answer(request)
    })
}

pub(crate) fn bearer_token(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, token) = authorization.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
