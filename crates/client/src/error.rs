use std::{error::Error as _, io, iter, time::Duration};

use noughts_proto::{
    retry_delay,
    v1::{ErrorReason, PlayEnd},
};
use tonic::{Code, Status};

/// Why a call failed. Its text is fit to show a player.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server said no, and changed nothing.
    #[error("{message}")]
    Refused {
        /// What to branch on. `Unspecified` if this crate is older than the reason.
        reason: ErrorReason,
        /// The server's sentence.
        message: String,
    },
    /// The server says no for now, and for longer than the client's patience. It changed nothing.
    #[error("{message}")]
    Limited {
        /// `RateLimited` or `TooManyStreams`.
        reason: ErrorReason,
        /// The server's sentence.
        message: String,
        /// When to try again.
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

    /// How long to wait, at least, before trying again. None if that would not help.
    pub(crate) fn passes_in(&self) -> Option<Duration> {
        match self {
            Self::Limited { retry_after, .. } => Some(*retry_after),
            Self::Unavailable(_) => Some(Duration::ZERO),
            Self::Refused { .. } | Self::Untrusted(_) | Self::Invalid(_) => None,
        }
    }

    pub(crate) fn silence() -> Self {
        Self::Unavailable("The server is not answering.".into())
    }

    /// Not a `From`, which would make tonic part of this crate's API.
    pub(crate) fn from_status(status: Status) -> Self {
        let message = status.message().to_owned();
        // Only a status made on this side, from a failure of the connection, has a cause.
        if let Some(cause) = iter::successors(status.source(), |&cause| cause.source()).last() {
            let inner = cause.downcast_ref().and_then(io::Error::get_ref);
            return match inner.and_then(|inner| inner.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(_)) => Self::Untrusted(cause.to_string()),
                _ => Self::Unavailable(format!("The server cannot be reached ({cause}).")),
            };
        }
        Self::new(status.code(), ErrorReason::of(&status), message, retry_delay(&status))
    }

    pub(crate) fn from_end(end: PlayEnd) -> Self {
        let reason = Some(end.reason()).filter(|&reason| reason != ErrorReason::Unspecified);
        Self::new(
            end.code.into(),
            reason,
            end.message,
            end.retry_delay.and_then(|it| it.try_into().ok()),
        )
    }

    fn new(
        code: Code,
        reason: Option<ErrorReason>,
        message: String,
        wait: Option<Duration>,
    ) -> Self {
        match (code, reason) {
            (Code::Ok, _) => Self::silence(),
            (Code::Unavailable | Code::DeadlineExceeded | Code::Cancelled, _) => {
                Self::Unavailable(message)
            }
            // A connection cut at an awkward moment, or a proxy's error page.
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
