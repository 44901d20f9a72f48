//! Where NATS is, and how to log in.

use std::str::FromStr;

use async_nats::{ConnectOptions, ServerAddr};
use noughts_base::is_local_host;
use noughts_settings::{read_text, values};
use percent_encoding::percent_decode_str;

/// The URL query by which an operator allows a password to travel unencrypted.
const PLAIN_TEXT: &str = "tls=off";

/// The text of a `.creds` file: a user's JWT and its key.
#[derive(Clone)]
pub(crate) struct NatsCreds(String);

/// The servers of one NATS cluster. The first one's user and password, or token, serve for all.
#[derive(Clone)]
pub(crate) struct NatsUrls(Vec<ServerAddr>);

impl FromStr for NatsUrls {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let server = |url: &str| {
            let server = url.trim().parse::<ServerAddr>().ok()?;
            let is_plain = server.clone().into_inner().path().len() <= 1;
            (is_plain && !server.is_websocket()).then_some(server)
        };
        let servers = text.trim_end_matches(',').split(',').map(server).collect::<Option<_>>();
        // The text is not repeated, since it may hold a password.
        let servers: Vec<_> =
            servers.ok_or("that is not a NATS URL; write one like nats://127.0.0.1:4222")?;
        let is_exposed = |server: &ServerAddr| {
            let is_meant = server.clone().into_inner().query() == Some(PLAIN_TEXT);
            !(server.tls_required() || is_meant || is_local_host(server.host()))
        };
        if servers[0].username().is_some() && servers.iter().any(is_exposed) {
            return Err(format!(
                "its password could go to another host in the clear; write tls:// for nats://, or for \
                 a private network end each URL with ?{PLAIN_TEXT}"
            ));
        }
        Ok(Self(servers))
    }
}

impl NatsUrls {
    /// Without credentials, since the client's debug log shows its URLs whole.
    pub(super) fn servers(&self) -> Vec<ServerAddr> {
        let bare = |server: &ServerAddr| {
            let mut url = server.clone().into_inner();
            let _ = (url.set_username(""), url.set_password(None));
            ServerAddr::from_url(url).expect("its scheme was accepted before")
        };
        self.0.iter().map(bare).collect()
    }

    pub(super) fn login(&self, creds: Option<&NatsCreds>) -> ConnectOptions {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        match (creds, self.0[0].username().map(decoded), self.0[0].password().map(decoded)) {
            (Some(creds), ..) => {
                ConnectOptions::with_credentials(&creds.0).expect("they were read before")
            }
            (_, Some(user), Some(password)) => {
                ConnectOptions::with_user_and_password(user, password)
            }
            (_, Some(token), None) => ConnectOptions::with_token(token),
            _ => ConnectOptions::new(),
        }
    }
}

impl NatsCreds {
    pub(crate) fn read(path: &str) -> Result<Self, String> {
        let path = values::path(path)?;
        let text = read_text(&path, "nats-creds").map_err(|error| error.to_string())?;
        // The client's pattern wants each line to end.
        let text = text + "\n";
        ConnectOptions::with_credentials(&text).map(|_| Self(text)).map_err(|_| {
            format!(
                "{} has no JWT and key; give the .creds file that nsc or your provider made",
                path.display()
            )
        })
    }
}
