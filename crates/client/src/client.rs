use std::{fmt, sync::Arc, time::Duration};

use http::Uri;
use noughts_proto::{
    LARGEST_REQUEST, is_local_host,
    v1::{ErrorReason, play_request::Command, play_response::Answer},
};

use tokio::time::{Instant, sleep, timeout};
use tonic::{
    Request, Response, Status,
    metadata::{Ascii, MetadataValue},
    transport::{Channel, ClientTlsConfig, Endpoint},
};

use crate::{
    Error,
    line::{Answers, Line},
    retry::Backoff,
    think_time::TurnsSeen,
};

/// A little longer than the server itself waits for any of its parts.
pub(crate) const LONGEST_ATTEMPT: Duration = Duration::from_secs(12);

/// The server sends something on a stream at least every 15 seconds.
pub(crate) const LONGEST_SILENCE: Duration = Duration::from_secs(25);

/// One server, as seen by one player or by a visitor without a token.
///
/// Clones, and the clients made by [`with_token`](Self::with_token), share one connection. Every
/// call can fail with an [`Error`].
#[derive(Clone)]
pub struct Client {
    channel: Channel,
    origin: Uri,
    authorization: Option<MetadataValue<Ascii>>,
    patience: Duration,
    /// None if each command is a call of its own.
    line: Option<Arc<Line>>,
    pub(crate) turns_seen: Arc<TurnsSeen>,
}

impl Client {
    /// A visitor to the server at an address such as `https://example.com` or `localhost:8080`.
    /// With no scheme it is `https`, unless the host is this machine. It connects when first used, and again whenever it has to.
    ///
    /// # Panics
    /// Outside a Tokio runtime.
    pub fn new(address: &str) -> Result<Self, Error> {
        let address = address.trim().trim_end_matches('/');
        let invalid =
            || Error::Invalid(format!("{address:?} is not an address like http://127.0.0.1:8080."));
        let parse = |url: &str| url.parse::<Uri>().map_err(|_| invalid());
        let origin = match address.contains("://") {
            true => parse(address)?,
            false => match parse(&format!("http://{address}"))? {
                local if local.host().is_some_and(is_local_host) => local,
                _ => parse(&format!("https://{address}"))?,
            },
        };
        let endpoint = Endpoint::from(origin.clone())
            .connect_timeout(Duration::from_secs(5))
            // Finds a connection that died silently, as when a laptop changes networks.
            .http2_keep_alive_interval(Duration::from_secs(12))
            .keep_alive_timeout(Duration::from_secs(8))
            // Streams that nobody reads must not use up the window that the others share.
            .initial_stream_window_size(256 * 1024)
            .initial_connection_window_size(i32::MAX.unsigned_abs());
        let endpoint = match origin.scheme_str() {
            Some("http") => endpoint,
            Some("https") => endpoint
                .tls_config(ClientTlsConfig::new().with_native_roots())
                .map_err(|error| Error::Invalid(format!("TLS cannot be set up: {error}.")))?,
            _ => return Err(invalid()),
        };
        Ok(Self {
            channel: endpoint.connect_lazy(),
            origin,
            authorization: None,
            patience: Duration::from_secs(30),
            line: Some(Arc::default()),
            turns_seen: Arc::default(),
        })
    }

    /// The same server, as the player whose token this is.
    pub fn with_token(&self, token: &str) -> Result<Self, Error> {
        let mut authorization = MetadataValue::try_from(format!("Bearer {}", token.trim()))
            .map_err(|_| Error::Invalid("That is not a token.".into()))?;
        authorization.set_sensitive(true);
        let line = self.line.as_ref().map(|_| Arc::default());
        Ok(Self {
            authorization: Some(authorization),
            line,
            turns_seen: Arc::default(),
            ..self.clone()
        })
    }

    /// Makes each command and watch a call of its own, as for a proxy that cannot carry a stream both ways.
    #[must_use]
    pub fn without_play(&self) -> Self {
        Self { line: None, ..self.clone() }
    }

    /// None if it cannot go by `Play`, which needs a token, and ends at a message that is too large.
    pub(crate) fn send(&self, command: Command) -> Option<Answers> {
        let fits = command.encoded_len() < LARGEST_REQUEST / 2;
        Some(
            self.line
                .as_ref()
                .filter(|_| self.authorization.is_some() && fits)?
                .send(self, command),
        )
    }

    pub(crate) fn without_token(&self) -> Self {
        Self { authorization: None, ..self.clone() }
    }

    /// Sets how long after its start a call may still be sent again: 30 seconds otherwise. With zero
    /// it is sent once. One attempt waits at most 12 seconds. Streams keep trying regardless.
    #[must_use]
    pub fn with_patience(&self, patience: Duration) -> Self {
        Self { patience, ..self.clone() }
    }

    /// The server's address, with its scheme and without a trailing slash.
    pub fn address(&self) -> String {
        self.origin.to_string().trim_end_matches('/').into()
    }

    /// Makes a generated client, given its `with_origin`.
    pub(crate) fn stub<S>(&self, with_origin: fn(Channel, Uri) -> S) -> S {
        with_origin(self.channel.clone(), self.origin.clone())
    }

    pub(crate) fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(authorization) = &self.authorization {
            request.metadata_mut().insert("authorization", authorization.clone());
        }
        request
    }

    /// Sends a message that is safe to repeat, until it is answered or patience runs out. It goes by `Play`
    /// if it is one of its commands.
    pub(crate) async fn call<T: Clone, R, F>(
        &self,
        message: T,
        mut by_play: Option<ByPlay<T, R>>,
        send: impl Fn(Request<T>) -> F,
    ) -> Result<R, Error>
    where
        F: Future<Output = Result<Response<R>, Status>>,
    {
        let (started, mut backoff) = (Instant::now(), Backoff::new());
        loop {
            let sent = by_play
                .and_then(|(wrap, unwrap)| Some((self.send(wrap(message.clone()))?, unwrap)));
            let answer = match sent {
                Some((mut answers, unwrap)) => answers.next(LONGEST_ATTEMPT, unwrap).await,
                None => within(LONGEST_ATTEMPT, send(self.request(message.clone())))
                    .await
                    .map(Response::into_inner),
            };
            let Err(error) = answer else { return answer };
            if error.reason() == Some(ErrorReason::TooManyStreams) && by_play.take().is_some() {
                continue;
            }
            let pause = error.passes_in().map(|wait| wait.saturating_add(backoff.next_pause()));
            let patience_left = self.patience.saturating_sub(started.elapsed());
            sleep(pause.filter(|&pause| pause <= patience_left).ok_or(error)?).await;
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("address", &self.origin).finish_non_exhaustive()
    }
}

/// How to make a command of a request, and get the response out of its answer.
pub(crate) type ByPlay<T, R> = (fn(T) -> Command, fn(Answer) -> Option<R>);

/// The [`ByPlay`] of a method, such as `MakeMove`.
macro_rules! by_play {
    ($name:ident) => {
        (play_request::Command::$name, |answer| match answer {
            play_response::Answer::$name(response) => Some(response),
            _ => None,
        })
    };
}
pub(crate) use by_play;

/// `rpc!(client, GeneratedClient::method, message)` is [`Client::call`] for that method.
macro_rules! rpc {
    ($client:expr, $stub:ident::$method:ident, $message:expr) => {
        rpc!($client, $stub::$method, $message, None)
    };
    ($client:expr, $stub:ident::$method:ident, $message:expr, $by_play:expr) => {
        $client.call($message, $by_play, |request| async {
            $client.stub($stub::with_origin).$method(request).await
        })
    };
}
pub(crate) use rpc;

/// A part that every reply of its kind has.
pub(crate) fn required<T>(part: Option<T>) -> Result<T, Error> {
    part.ok_or_else(|| Error::Invalid("The server's answer is incomplete.".into()))
}

pub(crate) async fn within<T>(
    limit: Duration,
    step: impl Future<Output = Result<T, Status>>,
) -> Result<T, Error> {
    timeout(limit, step).await.map_err(|_| Error::silence())?.map_err(Error::from_status)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_token_goes_in_the_clear_only_to_this_machine_or_where_the_address_says_so() {
        for (typed, address) in [
            ("example.com/games/", "https://example.com/games"),
            ("192.168.1.20:8080", "https://192.168.1.20:8080"),
            ("localhost.example.com", "https://localhost.example.com"),
            ("http://example.com", "http://example.com"),
            ("localhost:8080", "http://localhost:8080"),
            ("127.0.0.2:8080", "http://127.0.0.2:8080"),
            ("[::1]:8080", "http://[::1]:8080"),
        ] {
            assert_eq!(Client::new(typed).unwrap().address(), address);
        }
    }
}
