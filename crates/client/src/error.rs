use std::{error::Error as _, iter};

use tonic::{Code, Status};

use crate::v1::ErrorReason;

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
    /// No answer came within the client's patience. The call may have taken effect.
    #[error("{0}")]
    Unavailable(String),
    /// An address, link or token cannot be used, or the answer was not a Noughts server's.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// The server's reason, if it refused.
    pub fn reason(&self) -> Option<ErrorReason> {
        match self {
            Self::Refused { reason, .. } => Some(*reason),
            _ => None,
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
            return Self::Unavailable(format!("The server cannot be reached ({cause})."));
        }
        match (status.code(), ErrorReason::of(&status)) {
            (Code::Unavailable | Code::DeadlineExceeded | Code::Cancelled, _) => {
                Self::Unavailable(message)
            }
            // A connection cut at an awkward moment, or a proxy's error page.
            (Code::Unknown | Code::Internal, None) => {
                Self::Unavailable(format!("The server's answer was not understood ({message})."))
            }
            (Code::Unimplemented, None) => {
                Self::Invalid("That address is not a Noughts server, or is too old a one.".into())
            }
            (_, reason) => Self::Refused { reason: reason.unwrap_or_default(), message },
        }
    }
}
