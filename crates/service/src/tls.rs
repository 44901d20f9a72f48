//! TLS on the public port, with rustls.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use noughts_base::crypto_provider;
use parking_lot::Mutex;
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::{io::AsyncWriteExt, net::TcpStream, task::spawn_blocking, time::sleep};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

use crate::socket::Socket;

const RELOAD_INTERVAL: Duration = Duration::from_secs(2);
const TLS_HANDSHAKE_BYTE: u8 = 0x16;
const USE_HTTPS: &[u8] =
    b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-length: 27\r\n\r\n\
    This port speaks https://.\n";

/// A certificate chain and its key, in PEM files that may be replaced at any time.
pub struct Certificate {
    files: [PathBuf; 2],
    in_use: Mutex<Arc<ServerConfig>>,
}

impl Certificate {
    pub fn load(chain: PathBuf, key: PathBuf) -> Result<Arc<Self>, String> {
        let files = [chain, key];
        let config = configure(&files, &read(&files)?)?;
        Ok(Arc::new(Self { files, in_use: Mutex::new(config) }))
    }

    /// Reloads the files whenever their contents change.
    pub(crate) async fn reload_forever(&self) {
        let mut last = None;
        loop {
            let files = self.files.clone();
            let now = spawn_blocking(move || read(&files)).await.ok();
            if let Some(contents) = now.as_ref().filter(|_| now != last) {
                match contents.clone().and_then(|contents| configure(&self.files, &contents)) {
                    Ok(config) => {
                        *self.in_use.lock() = config;
                        tracing::info!("the certificate in {} is in use", self.files[0].display());
                    }
                    // This is expected between the writes of the two files.
                    Err(why) => tracing::warn!("the old certificate stays in use: {why}"),
                }
            }
            last = now;
            sleep(RELOAD_INTERVAL).await;
        }
    }

    pub(crate) async fn accept(&self, mut stream: TcpStream) -> io::Result<TlsStream<Socket>> {
        let mut first = [0];
        if stream.peek(&mut first).await? == 1 && first != [TLS_HANDSHAKE_BYTE] {
            // Closing with the request unread would reset the connection before the answer is read.
            let _ = stream.try_read(&mut vec![0; 16 * 1024]);
            stream.write_all(USE_HTTPS).await?;
            return Err(io::Error::other("it is not TLS"));
        }
        let acceptor = TlsAcceptor::from(self.in_use.lock().clone());
        acceptor.accept(Socket::new(stream)?).await
    }
}

fn read(files: &[PathBuf; 2]) -> Result<[Vec<u8>; 2], String> {
    let read = |path: &Path| {
        fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
    };
    Ok([read(&files[0])?, read(&files[1])?])
}

fn configure(
    files: &[PathBuf; 2],
    [chain, key]: &[Vec<u8>; 2],
) -> Result<Arc<ServerConfig>, String> {
    let [chain_file, key_file] = files.each_ref().map(|path| path.display());
    let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>().ok();
    let chain = chain
        .filter(|it| !it.is_empty())
        .ok_or(format!("{chain_file} has no certificate in PEM form"))?;
    let key = PrivateKeyDer::from_pem_slice(key)
        .map_err(|_| format!("{key_file} has no unencrypted private key in PEM form"))?;
    let mut config = (ServerConfig::builder_with_provider(crypto_provider().into())
        .with_safe_default_protocol_versions())
    .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
    .map_err(|error| format!("{key_file} is not a key for {chain_file} ({error})"))?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(Arc::new(config))
}
