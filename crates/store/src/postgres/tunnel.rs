//! Carries sqlx's connections over our own TLS, when the URL has an `sslrootcert`.
//!
//! sqlx trusts the machine's authorities besides that one, and can neither leave them out nor be
//! given a stream. With `verify-ca`, which checks no name, anyone who has a public certificate
//! could then pose as the database. So sqlx connects in the clear to this tunnel, on loopback.

use std::{io, net::Ipv4Addr, sync::Arc, time::Duration};

use noughts_base::supervised;
use rustls::pki_types::ServerName;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};
use tokio_rustls::{TlsConnector, client::TlsStream};
use tokio_util::task::AbortOnDropHandle;

use super::{
    authority::{client_config, invalid},
    url::Host,
};

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The message that asks PostgreSQL for TLS.
const SSL_REQUEST: [u8; 8] = [0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f];
/// PostgreSQL's own limit on a `StartupMessage`.
const MAX_STARTUP_BYTES: usize = 10_000;

/// What sqlx is to connect with. New connections work for as long as this is kept.
pub(crate) struct Endpoint {
    pub(super) options: Box<PgConnectOptions>,
    _tunnel: Option<AbortOnDropHandle<()>>,
}

struct Tunnel {
    address: (String, u16),
    name: ServerName<'static>,
    tls: TlsConnector,
    /// Other users of this machine can reach the port, and must not borrow the client certificate.
    /// So sqlx sends this in its `application_name`, and the tunnel takes it out again.
    password: String,
}

impl Endpoint {
    /// Fails if a tunnel is needed, and cannot reach the server or verify its certificate.
    pub(super) async fn open(host: &Host, default_name: &str) -> io::Result<Self> {
        let name = host.options.get_application_name().unwrap_or(default_name);
        let options = host.options.clone().application_name(name);
        let Some(files) = &host.tls_files else {
            return Ok(Self { options: options.into(), _tunnel: None });
        };

        let verifies_name = matches!(options.get_ssl_mode(), PgSslMode::VerifyFull);
        let bare = |name: &str| name.trim_matches(['[', ']']).to_owned();
        let tunnel = Tunnel {
            address: (bare(&host.address), options.get_port()),
            name: bare(options.get_host()).try_into().map_err(invalid)?,
            tls: Arc::new(client_config(files, verifies_name).await?).into(),
            password: format!("{:032x}", rand::random::<u128>()),
        };
        // Dial once now: through the tunnel, sqlx would see a closed connection and not the cause.
        let _ = tunnel.dial().await?.shutdown().await;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let options = (options.hostaddr(Ipv4Addr::LOCALHOST).port(listener.local_addr()?.port()))
            .ssl_mode(PgSslMode::Disable)
            .application_name(&format!("{}{name}", tunnel.password));
        let serving =
            tokio::spawn(supervised("tunnel to PostgreSQL", Arc::new(tunnel).serve(listener)));
        Ok(Self { options: options.into(), _tunnel: Some(AbortOnDropHandle::new(serving)) })
    }
}

impl Tunnel {
    async fn serve(self: Arc<Self>, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((client, _)) => drop(tokio::spawn(self.clone().forward(client))),
                // For example, the process is out of file descriptors.
                Err(_) => sleep(Duration::from_millis(100)).await,
            }
        }
    }

    async fn forward(self: Arc<Self>, mut client: TcpStream) -> io::Result<()> {
        client.set_nodelay(true)?;
        let startup = timeout(CONNECT_TIMEOUT, self.read_startup(&mut client)).await??;
        let mut server = timeout(CONNECT_TIMEOUT, self.dial()).await?.inspect_err(|error| {
            if error.kind() == io::ErrorKind::InvalidData {
                tracing::warn!("TLS to PostgreSQL failed: {error}");
            }
        })?;
        server.write_all(&startup).await?;
        server.flush().await?;
        copy_bidirectional(&mut client, &mut server).await.map(drop)
    }

    /// Gives the connection's first message, without the password.
    async fn read_startup(&self, client: &mut TcpStream) -> io::Result<Vec<u8>> {
        let length = (client.read_u32().await? as usize).clamp(4, MAX_STARTUP_BYTES);
        let mut body = vec![0; length - 4];
        client.read_exact(&mut body).await?;
        let password = self.password.as_bytes();
        let start = body.windows(password.len()).position(|it| it == password);
        let start = start.ok_or(io::ErrorKind::PermissionDenied)?;
        body.drain(start..start + password.len());
        Ok([&(body.len() as u32 + 4).to_be_bytes()[..], &body].concat())
    }

    async fn dial(&self) -> io::Result<TlsStream<TcpStream>> {
        let mut server = TcpStream::connect(&self.address).await?;
        server.set_nodelay(true)?;
        server.write_all(&SSL_REQUEST).await?;
        if server.read_u8().await? != b'S' {
            return Err(invalid("the server does not support TLS"));
        }
        self.tls.connect(self.name.clone(), server).await
    }
}
