use std::time::Duration;

use http::Uri;
use tokio::time::timeout;
use tonic::{
    Request, Status,
    metadata::{Ascii, MetadataValue},
    transport::Channel,
};

use crate::{Error, token::Token};

/// A little longer than the server's own timeout for a call to one of its services.
pub(crate) const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(12);

/// The server sends something on a stream at least every 15 seconds.
pub(crate) const SILENCE_TIMEOUT: Duration = Duration::from_secs(25);

/// The channel to a server, and the token and language that its requests carry.
#[derive(Clone)]
pub(crate) struct Connection {
    pub channel: Channel,
    pub origin: Uri,
    pub token: Token,
    pub language: Option<MetadataValue<Ascii>>,
    /// Whether `Play` runs over a WebSocket, and not over the channel.
    pub uses_websocket: bool,
}

impl Connection {
    /// Makes a generated client, given its `with_origin`.
    pub(crate) fn stub<S>(&self, with_origin: fn(Channel, Uri) -> S) -> S {
        with_origin(self.channel.clone(), self.origin.clone())
    }

    pub(crate) fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(bearer) = self.token.current() {
            request.metadata_mut().insert("authorization", bearer);
        }
        if let Some(language) = &self.language {
            request.metadata_mut().insert("accept-language", language.clone());
        }
        request
    }
}

pub(crate) async fn with_timeout<T>(
    limit: Duration,
    step: impl Future<Output = Result<T, Status>>,
) -> Result<T, Error> {
    timeout(limit, step).await.map_err(|_| Error::no_answer())?.map_err(Error::from_status)
}
