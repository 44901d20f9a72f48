//! Noughts in a terminal. It uses only `noughts-client`, and holds no rules of the game.

mod app;
mod board;
mod calls;
mod cancelled_search;
mod device;
mod durations;
mod error;
mod games;
mod input;
mod layout;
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

use crate::{app::App, profile::Profile, session::Session};
pub use crate::{
    device::{redeem_code, show_code},
    error::Error,
};

/// Runs the app until the player quits. The server is the link's, or else the one at `url`.
pub async fn run(link: Option<&str>, url: &str, profile: &str) -> Result<(), Error> {
    let link = link.map(str::parse::<RoomLink>).transpose()?;
    let address = link.as_ref().and_then(|link| link.server.as_deref()).unwrap_or(url);
    let profile = Profile::named(profile)?;
    let visitor = session::connect(address).await?;
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::NoTerminal);
    }
    let session = Session::open(visitor, profile).await?;
    let first_reply = match link {
        Some(link) => Some(calls::look_up(&link.room_id, &session).await?),
        None => None,
    };

    let stop = signals::stop().map_err(Error::Terminal)?;
    let mut terminal = ratatui::try_init().map_err(Error::Terminal)?;
    // A terminal without bracketed paste delivers a paste as keys, which works too.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    let ended = tokio::select! {
        ended = App::new(session, first_reply).run(&mut terminal) => ended,
        () = stop => Ok(()),
    };
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = (terminal.show_cursor(), ratatui::try_restore());
    // Dropping the terminal prints any failure, as `ratatui::restore` does, and printing to a
    // closed terminal panics.
    std::mem::forget(terminal);
    ended
}
