//! The HTTP client with which services call other people's servers.

use std::{io, sync::Arc};

use noughts_base::crypto_provider;
use reqwest::{Client, ClientBuilder, Response};
use tokio::{sync::OnceCell, task::spawn_blocking};

/// For libraries that leave the choice to the program, as reqwest does.
pub fn install_crypto_provider() {
    // This fails only if a provider is installed already.
    let _ = crypto_provider().install_default();
}

/// An HTTP client that is made at its first use, so that an idle server holds no certificates.
#[derive(Clone)]
pub struct LazyClient {
    adjust: Arc<dyn Fn(ClientBuilder) -> ClientBuilder + Send + Sync>,
    client: Arc<OnceCell<Client>>,
}

impl LazyClient {
    pub fn new(adjust: impl Fn(ClientBuilder) -> ClientBuilder + Send + Sync + 'static) -> Self {
        Self { adjust: Arc::new(adjust), client: Arc::default() }
    }

    pub async fn get(&self) -> io::Result<&Client> {
        let adjust = self.adjust.clone();
        // Making a client reads the machine's certificates, which must not hold up the runtime.
        let make =
            async || spawn_blocking(move || client(&*adjust)).await?.map_err(io::Error::other);
        self.client.get_or_try_init(make).await
    }
}

/// A client that trusts this machine's authorities. If there are none, it still speaks plain HTTP.
fn client(adjust: impl Fn(ClientBuilder) -> ClientBuilder) -> reqwest::Result<Client> {
    install_crypto_provider();
    let builder = || adjust(Client::builder().user_agent("noughts"));
    builder().build().or_else(|_| builder().tls_certs_only([]).build())
}

/// Reads a reply's body, and stops once it has `max_bytes`, however many more there are.
pub async fn read_up_to(response: &mut Response, max_bytes: usize) -> reqwest::Result<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() < max_bytes
        && let Some(chunk) = response.chunk().await?
    {
        body.extend(chunk);
    }
    Ok(body)
}
