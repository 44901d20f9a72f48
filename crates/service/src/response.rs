//! Builds the responses that are not a generated server's.

use std::time::Duration;

use bytes::Bytes;
use http::{
    HeaderValue, StatusCode,
    header::{IntoHeaderName, RETRY_AFTER},
};
use http_body_util::Full;
use tonic::body::Body;

use crate::Response;

pub trait ResponseExt {
    fn of(status: StatusCode, content: impl Into<Bytes>) -> Self;
    fn with_header(self, name: impl IntoHeaderName, value: &'static str) -> Self;
    fn with_retry_after(self, wait: Duration) -> Self;
}

impl ResponseExt for Response {
    fn of(status: StatusCode, content: impl Into<Bytes>) -> Self {
        let mut response = Self::new(Body::new(Full::new(content.into())));
        *response.status_mut() = status;
        response
    }

    fn with_header(mut self, name: impl IntoHeaderName, value: &'static str) -> Self {
        self.headers_mut().insert(name, HeaderValue::from_static(value));
        self
    }

    fn with_retry_after(mut self, wait: Duration) -> Self {
        self.headers_mut().insert(RETRY_AFTER, (wait.as_secs_f64().ceil() as u64).into());
        self
    }
}
