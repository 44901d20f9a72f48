//! Noughts in a terminal. It uses only `noughts-client`, and holds no rules of the game.

mod app;
mod board;
mod calls;
mod cancelled_search;
mod device;
mod games;
mod profile;
mod screens;
mod server_time;
mod session;
mod signals;
mod wording;

use std::io::{self, IsTerminal};

use crossterm::{
    event::{DisableBracketedPaste, EnableBracketedPaste},
    execute,
};
use noughts_client::RoomLink;

pub use crate::device::{redeem_code, show_code};
use crate::{app::App, calls::Outcome, profile::Profile, session::Session};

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
    Forgotten(noughts_client::Error),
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

/// Runs the app until the player quits. The server is the link's, or else the one at `url`.
///
/// # Errors
/// If the server, the link or the terminal cannot be used.
pub async fn run(link: Option<&str>, url: &str, profile: &str) -> Result<(), Error> {
    let link = link.map(str::parse::<RoomLink>).transpose()?;
    let address = link.as_ref().and_then(|link| link.server.as_deref()).unwrap_or(url);
    let profile = Profile::named(profile)?;
    let visitor = session::reach(address).await?;
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::NoTerminal);
    }
    let session = Session::open(visitor, profile).await?;
    let opening = match link {
        Some(link) => Some(Outcome::Invite(Box::new(session.client.invite(&link.room_id).await?))),
        None => None,
    };

    let stop = signals::stop().map_err(Error::Terminal)?;
    let mut terminal = ratatui::try_init().map_err(Error::Terminal)?;
    // A terminal without it delivers a paste as keys, which works too.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    let ended = tokio::select! {
        ended = App::new(session, opening).run(&mut terminal) => ended,
        () = stop => Ok(()),
    };
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = (terminal.show_cursor(), ratatui::try_restore());
    // Dropping it, like `ratatui::restore`, prints any failure, and printing to a closed terminal panics.
    std::mem::forget(terminal);
    ended
}
