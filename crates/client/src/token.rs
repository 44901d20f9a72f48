//! The token that a client sends, and how it gets the next one.

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use noughts_proto::v1::ErrorReason;
use parking_lot::Mutex;
use tokio::time::timeout;
use tonic::metadata::{Ascii, MetadataValue};

use crate::Error;

const FETCH_TIMEOUT: Duration = Duration::from_secs(12);

/// The value of the `authorization` header.
pub(crate) type Bearer = MetadataValue<Ascii>;

type Fetch = dyn Fn() -> BoxFuture<'static, Result<String, Error>> + Send + Sync;

#[derive(Clone, Default)]
pub(crate) enum Token {
    #[default]
    None,
    Fixed(Bearer),
    Fetched(Arc<TokenSource>),
}

pub(crate) struct TokenSource {
    fetch: Box<Fetch>,
    current: Mutex<Option<Bearer>>,
    /// Held during a fetch, so that the calls which need a token at once share one.
    fetching: tokio::sync::Mutex<()>,
}

impl Token {
    pub(crate) fn fixed(text: &str) -> Result<Self, Error> {
        bearer(text).map(Self::Fixed)
    }

    pub(crate) fn fetched_by(fetch: Box<Fetch>) -> Self {
        let (current, fetching) = Default::default();
        Self::Fetched(Arc::new(TokenSource { fetch, current, fetching }))
    }

    pub(crate) fn current(&self) -> Option<Bearer> {
        match self {
            Self::None => None,
            Self::Fixed(bearer) => Some(bearer.clone()),
            Self::Fetched(source) => source.current.lock().clone(),
        }
    }

    /// The token for the next request. It is fetched first if there is none yet, or if it is the one
    /// that has been `refused`.
    pub(crate) async fn prepare(&self, refused: Option<&Bearer>) -> Result<Option<Bearer>, Error> {
        let Self::Fetched(source) = self else { return Ok(self.current()) };
        let _fetching = source.fetching.lock().await;
        if self.current().is_none_or(|current| Some(&current) == refused) {
            let late = |_| Error::Unavailable("No new token came in time.".into());
            let text = timeout(FETCH_TIMEOUT, (source.fetch)()).await.map_err(late)??;
            *source.current.lock() = Some(bearer(&text)?);
        }
        Ok(self.current())
    }

    /// Whether a new token can be fetched, and might mend this error.
    pub(crate) fn should_refresh(&self, error: &Error) -> bool {
        matches!(self, Self::Fetched(_))
            && matches!(error.reason(), Some(ErrorReason::TokenExpired | ErrorReason::TokenInvalid))
    }
}

fn bearer(text: &str) -> Result<Bearer, Error> {
    let mut bearer = Bearer::try_from(format!("Bearer {}", text.trim()))
        .map_err(|_| Error::Invalid("That is not a token.".into()))?;
    bearer.set_sensitive(true);
    Ok(bearer)
}
