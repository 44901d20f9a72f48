use std::{fmt, sync::Arc, time::Duration};

use futures_util::FutureExt;
use http::Uri;
use noughts_base::is_local_host;
use noughts_proto::{
    MAX_REQUEST_BYTES,
    v1::{ErrorReason, play_request::Command, play_response::Answer},
};
use tokio::time::{Instant, sleep};
use tonic::{
    Request, Response, Status,
    metadata::MetadataValue,
    transport::{ClientTlsConfig, Endpoint},
};

use crate::{
    Error,
    connection::{ATTEMPT_TIMEOUT, Connection, with_timeout},
    play_stream::{Answers, PlayStream},
    retry,
    think_time::TurnsSeen,
    token::Token,
};

/// One server, as seen by one player or by a visitor without a token.
///
/// Clones, and the clients made by [`with_token`](Self::with_token), share one connection. Every
/// call can fail with an [`Error`].
#[derive(Clone)]
pub struct Client {
    pub(crate) connection: Connection,
    patience: Duration,
    pub(crate) is_brief: bool,
    /// `None` after `without_play`, which makes each command a call of its own.
    play_stream: Option<Arc<PlayStream>>,
    pub(crate) turns_seen: Arc<TurnsSeen>,
}

impl Client {
    /// A visitor to the server at an address such as `https://example.com` or `localhost:8080`. The
    /// default scheme is `https`, unless the host is this machine. The client connects on first
    /// use, and reconnects as needed.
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
        let channel = endpoint.connect_lazy();
        Ok(Self {
            connection: Connection {
                channel,
                origin,
                token: Token::None,
                language: None,
                uses_websocket: false,
            },
            patience: Duration::from_secs(30),
            is_brief: false,
            play_stream: Some(Arc::default()),
            turns_seen: Arc::default(),
        })
    }

    /// The same server, as the player whose token this is, or as the holder of this key.
    pub fn with_token(&self, token: &str) -> Result<Self, Error> {
        Ok(self.bearing(Token::fixed(token)?))
    }

    /// The same server, as a player whose short-lived tokens come from your own backend. `fetch` is
    /// called before the first request, and again when its token has expired or been revoked. Calls
    /// and watches then go on. It is retried if it fails with [`Error::Unavailable`].
    ///
    /// ```no_run
    /// # async fn token_from_our_site() -> Result<String, noughts_client::Error> { Ok(String::new()) }
    /// let ana = noughts_client::Client::new("example.com")?.with_token_source(token_from_our_site);
    /// # Ok::<(), noughts_client::Error>(())
    /// ```
    #[must_use]
    pub fn with_token_source<F>(&self, fetch: impl Fn() -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<String, Error>> + Send + 'static,
    {
        self.bearing(Token::fetched_by(Box::new(move || fetch().boxed())))
    }

    fn bearing(&self, token: Token) -> Self {
        let play_stream = self.play_stream.as_ref().map(|_| Arc::default());
        let connection = Connection { token, ..self.connection.clone() };
        Self { connection, play_stream, turns_seen: Arc::default(), ..self.clone() }
    }

    /// Has the server word its errors, the coach and descriptions in a language such as `pt-BR`, if
    /// it is among the server info's `languages`. This crate's own errors are in English.
    pub fn with_language(&self, language: &str) -> Result<Self, Error> {
        let language = MetadataValue::try_from(language.trim())
            .map_err(|_| Error::Invalid("That is not a language.".into()))?;
        let connection = Connection { language: Some(language), ..self.connection.clone() };
        let play_stream = self.play_stream.as_ref().map(|_| Arc::default());
        Ok(Self { connection, play_stream, ..self.clone() })
    }

    /// Makes each command and watch a call of its own, for a proxy without bidirectional streams.
    #[must_use]
    pub fn without_play(&self) -> Self {
        Self { play_stream: None, ..self.clone() }
    }

    /// Sends commands and watches over a WebSocket, which costs the server least. Other calls still
    /// use gRPC.
    #[must_use]
    pub fn with_websocket(&self) -> Self {
        let connection = Connection { uses_websocket: true, ..self.connection.clone() };
        Self { connection, play_stream: Some(Arc::default()), ..self.clone() }
    }

    /// Has the server send only what changes. A watch still gives whole rooms, but a command such as
    /// [`make_move`](Self::make_move) may give one with only its `id` and `version`.
    #[must_use]
    pub fn with_brief(&self) -> Self {
        Self { is_brief: true, ..self.clone() }
    }

    /// Sends a command on the `Play` stream. `None` if it needs a call of its own: over gRPC
    /// `Play` requires a token, and an oversized message would end the stream.
    pub(crate) fn send_by_play(&self, command: Command) -> Option<Answers> {
        let fits = command.encoded_len() < MAX_REQUEST_BYTES / 2;
        let can_send =
            !matches!(self.connection.token, Token::None) || self.connection.uses_websocket;
        let stream = self.play_stream.as_ref().filter(|_| can_send && fits)?;
        Some(stream.send(&self.connection, command, self.is_brief))
    }

    pub(crate) fn without_token(&self) -> Self {
        let connection = Connection { token: Token::None, ..self.connection.clone() };
        Self { connection, ..self.clone() }
    }

    /// Sets how long after its start a call may still be retried: 30 seconds by default, and never
    /// with zero. One attempt waits at most 12 seconds. Streams keep retrying regardless.
    #[must_use]
    pub fn with_patience(&self, patience: Duration) -> Self {
        Self { patience, ..self.clone() }
    }

    /// The server's address, with its scheme and without a trailing slash.
    pub fn address(&self) -> String {
        self.connection.origin.to_string().trim_end_matches('/').into()
    }

    /// Sends an idempotent request, retrying until it is answered or `patience` runs out. With
    /// `by_play`, it goes on the `Play` stream if possible.
    pub(crate) async fn call<T: Clone, R, F>(
        &self,
        message: T,
        mut by_play: Option<ByPlay<T, R>>,
        send: impl Fn(Request<T>) -> F,
    ) -> Result<R, Error>
    where
        F: Future<Output = Result<Response<R>, Status>>,
    {
        let (started, mut backoff) = (Instant::now(), retry::pauses());
        let (token, mut refused) = (&self.connection.token, None);
        loop {
            let prepared = token.prepare(refused.as_ref()).await;
            let sent = by_play.filter(|_| prepared.is_ok()).and_then(|(wrap, unwrap)| {
                Some((self.send_by_play(wrap(message.clone()))?, unwrap))
            });
            let answer = match (&prepared, sent) {
                (Err(error), _) => Err(error.clone()),
                (_, Some((mut answers, unwrap))) => answers.next(ATTEMPT_TIMEOUT, unwrap).await,
                (_, None) => {
                    let request = self.connection.request(message.clone());
                    with_timeout(ATTEMPT_TIMEOUT, send(request)).await.map(Response::into_inner)
                }
            };
            let Err(error) = answer else { return answer };
            if error.reason() == Some(ErrorReason::TooManyStreams) && by_play.take().is_some() {
                continue;
            }
            if let (None, Ok(Some(used))) = (&refused, &prepared)
                && token.should_refresh(&error)
            {
                refused = Some(used.clone());
                continue;
            }
            // The new token too may expire during an outage.
            refused.take_if(|_| prepared.is_ok());
            let delays = error.min_retry_delay().zip(backoff.next());
            let pause = delays.map(|(wait, pause)| wait.saturating_add(pause));
            let time_left = self.patience.saturating_sub(started.elapsed());
            sleep(pause.filter(|&pause| pause <= time_left).ok_or(error)?).await;
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("address", &self.connection.origin).finish_non_exhaustive()
    }
}

/// Converts a request to a `Play` command, and that command's answer to the response.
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
            $client.connection.stub($stub::with_origin).$method(request).await
        })
    };
}
pub(crate) use rpc;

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
