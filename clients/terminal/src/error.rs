use std::io;

use noughts_client::v1::ErrorReason;

/// Why the app cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "No server answers at {address}. {why} Start one with `noughts serve` (in the source folder, \
         `cargo run --release`), or name another with --url."
    )]
    NoServer { address: String, why: String },
    #[error(
        "{address} is not trusted ({why}). Check the address, or name the file of its certificate's authority in SSL_CERT_FILE."
    )]
    Untrusted { address: String, why: String },
    #[error(
        "{0} answers over HTTP/1.1, but not over gRPC, which this app needs. A proxy on the way has to \
         pass on HTTP/2; until then, play in a browser."
    )]
    NoGrpc(String),
    #[error(transparent)]
    Client(#[from] noughts_client::Error),
    #[error("The server no longer knows your player. {0} Run `noughts play` again to go on.")]
    UnknownPlayer(noughts_client::Error),
    #[error(
        "{0} takes no new players. Ask whoever runs it for a device code, and give that to `noughts device`."
    )]
    NoGuests(String),
    #[error("A profile's name can have only letters, digits, hyphens and underscores.")]
    ProfileName,
    #[error(
        "This terminal has no player at {0}. Run `noughts play` first, or name another server with --url."
    )]
    NoPlayer(String),
    #[error(
        "Nothing has changed, and the code is not spent. Add --yes to go ahead, or --profile NAME to keep both players."
    )]
    NotConfirmed,
    #[error("Your player cannot be remembered: {0}.")]
    Profile(io::Error),
    #[error("This needs a terminal. Run it without redirecting its input or output.")]
    NoTerminal,
    #[error("The terminal failed: {0}.")]
    Terminal(io::Error),
}

impl Error {
    /// Why the inbox has ended.
    pub(crate) fn of_inbox(error: noughts_client::Error) -> Self {
        match error.reason() {
            Some(ErrorReason::TokenInvalid | ErrorReason::TokenExpired) => {
                Self::UnknownPlayer(error)
            }
            _ => Self::Client(error),
        }
    }
}
