use std::{collections::HashMap, error::Error as _, io, iter, time::Duration};

use noughts_proto::{
    TRACE_ID, error_metadata, retry_delay,
    v1::{ErrorReason, PlayEnd},
};
use tonic::{Code, Status};

/// Why a call failed. Its text is fit to show a player, and for a traced server's own fault ends with
/// the id by which its operator finds the call.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server refused the call, and changed nothing.
    #[error("{message}")]
    Refused {
        /// The reason to branch on. `Unspecified` if this crate is older than the reason.
        reason: ErrorReason,
        /// The server's explanation, for a player to read.
        message: String,
    },
    /// The call is over a limit, for longer than the client's patience. Nothing was changed.
    #[error("{message}")]
    Limited {
        /// `RateLimited` or `TooManyStreams`.
        reason: ErrorReason,
        /// The server's explanation, for a player to read.
        message: String,
        /// How long to wait before trying again.
        retry_after: Duration,
    },
    /// No answer came within the client's patience. The call may have taken effect.
    #[error("{0}")]
    Unavailable(String),
    /// The server's certificate was not accepted. `SSL_CERT_FILE` can name another authority.
    #[error("The server is not trusted ({0}).")]
    Untrusted(String),
    /// An address, link or token cannot be used, or the answer was not a Noughts server's.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// The server's reason, if it refused.
    pub fn reason(&self) -> Option<ErrorReason> {
        match self {
            Self::Refused { reason, .. } | Self::Limited { reason, .. } => Some(*reason),
            _ => None,
        }
    }

    /// The minimum wait before a retry. `None` if retrying would not help.
    pub(crate) fn min_retry_delay(&self) -> Option<Duration> {
        match self {
            Self::Limited { retry_after, .. } => Some(*retry_after),
            Self::Unavailable(_) => Some(Duration::ZERO),
            Self::Refused { .. } | Self::Untrusted(_) | Self::Invalid(_) => None,
        }
    }

    pub(crate) fn no_answer() -> Self {
        Self::Unavailable("The server is not answering.".into())
    }

    /// Not a `From`, which would make tonic part of this crate's API.
    pub(crate) fn from_status(status: Status) -> Self {
        let message = status.message().to_owned();
        // Only a status that tonic made locally, for a failed connection, has a source.
        if let Some(cause) = iter::successors(status.source(), |&cause| cause.source()).last() {
            let inner = cause.downcast_ref().and_then(io::Error::get_ref);
            return match inner.and_then(|inner| inner.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(_)) => Self::Untrusted(cause.to_string()),
                _ => Self::Unavailable(format!("The server cannot be reached ({cause}).")),
            };
        }
        let message = with_trace_id(status.code(), message, &error_metadata(&status));
        Self::new(status.code(), ErrorReason::of(&status), message, retry_delay(&status))
    }

    pub(crate) fn from_play_end(end: PlayEnd) -> Self {
        let reason = Some(end.reason()).filter(|&reason| reason != ErrorReason::Unspecified);
        let wait = end.retry_delay.and_then(|it| it.try_into().ok());
        let code = end.code.into();
        Self::new(code, reason, with_trace_id(code, end.message, &end.metadata), wait)
    }

    fn new(
        code: Code,
        reason: Option<ErrorReason>,
        message: String,
        wait: Option<Duration>,
    ) -> Self {
        match (code, reason) {
            (Code::Ok, _) => Self::no_answer(),
            (Code::Unavailable | Code::DeadlineExceeded | Code::Cancelled, _) => {
                Self::Unavailable(message)
            }
            // Caused by a connection that was cut mid-reply, or by a proxy's error page.
            (Code::Unknown | Code::Internal, None) => {
                Self::Unavailable(format!("The server's answer was not understood ({message})."))
            }
            (Code::Unimplemented, None) => Self::Invalid(
                "That address is not a Noughts server, or is one without this feature.".into(),
            ),
            (_, Some(reason @ (ErrorReason::RateLimited | ErrorReason::TooManyStreams))) => {
                Self::Limited { reason, message, retry_after: wait.unwrap_or_default() }
            }
            (_, reason) => Self::Refused { reason: reason.unwrap_or_default(), message },
        }
    }
}

/// An operator finds the cause of the server's own fault by its trace's id.
fn with_trace_id(code: Code, message: String, metadata: &HashMap<String, String>) -> String {
    match (code, metadata.get(TRACE_ID)) {
        (Code::Unavailable | Code::DataLoss, Some(id)) => format!("{message} (Trace {id}.)"),
        _ => message,
    }
}

/// Unwraps a field that the server always sets.
pub(crate) fn required<T>(part: Option<T>) -> Result<T, Error> {
    part.ok_or_else(|| Error::Invalid("The server's answer is incomplete.".into()))
}
