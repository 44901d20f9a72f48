//! The HTTP client for all receivers. It has a timeout, follows no redirects and reads little.

use std::{
    error::Error,
    fmt, iter,
    time::{Duration, SystemTime},
};

use noughts_service::http_client::{LazyClient, read_up_to};
use reqwest::{ClientBuilder, Request, StatusCode, header::RETRY_AFTER, redirect::Policy};

/// The least that the Standard Webhooks specification recommends.
const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_REPLY_BYTES: usize = 16 * 1024;
const MAX_QUOTED_BYTES: usize = 200;

pub(crate) struct HttpClient(LazyClient);

/// A receiver's answer.
pub(crate) struct Reply {
    pub status: StatusCode,
    /// The start of its body.
    pub text: String,
    retry_after: Duration,
}

pub(crate) enum Failure {
    Transient {
        why: String,
        retry_after: Duration,
    },
    Permanent(String),
    /// The push service does not accept our signature, and says this of it.
    Refused(String),
    /// The push service no longer knows the subscription.
    Unsubscribed,
}

impl HttpClient {
    pub(crate) fn new(adjust: fn(ClientBuilder) -> ClientBuilder) -> Self {
        Self(LazyClient::new(move |builder| {
            adjust(builder.timeout(TIMEOUT).pool_idle_timeout(TIMEOUT).redirect(Policy::none()))
        }))
    }

    pub(crate) async fn send(&self, request: Request) -> Result<Reply, Failure> {
        let client = self.0.get().await.map_err(Failure::transient)?;
        let mut response =
            client.execute(request).await.map_err(|error| Failure::transient(causes(error)))?;
        let retry_after = response.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok());
        let retry_after = retry_after.and_then(read_retry_after).unwrap_or_default();
        // Only a connection whose reply has been read can be used again.
        let mut body = read_up_to(&mut response, MAX_REPLY_BYTES).await.unwrap_or_default();
        body.truncate(MAX_QUOTED_BYTES);
        Ok(Reply {
            status: response.status(),
            text: String::from_utf8_lossy(&body).into(),
            retry_after,
        })
    }
}

impl Reply {
    pub(crate) fn retry_unless_accepted(self) -> Result<(), Failure> {
        let Self { status, retry_after, .. } = self;
        if status.is_success() {
            return Ok(());
        }
        Err(Failure::Transient { why: format!("it answered {status}"), retry_after })
    }
}

impl Failure {
    pub(crate) fn transient(why: impl fmt::Display) -> Self {
        Self::Transient { why: why.to_string(), retry_after: Duration::ZERO }
    }

    pub(crate) fn permanent(why: impl fmt::Display) -> Self {
        Self::Permanent(why.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transient { why, .. } | Self::Permanent(why) | Self::Refused(why) => {
                f.write_str(why)
            }
            Self::Unsubscribed => f.write_str("the subscription has ended"),
        }
    }
}

/// `Retry-After` is a number of seconds, or a date.
fn read_retry_after(text: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).ok();
    text.parse()
        .ok()
        .map(Duration::from_secs)
        .or_else(|| until(httpdate::parse_http_date(text).ok()?))
}

/// The error and its sources, without the URL, which may be a credential.
fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = iter::successors(Some(&error as &dyn Error), |&error| error.source());
    Vec::from_iter(chain.map(ToString::to_string)).join(": ")
}
