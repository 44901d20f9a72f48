//! `noughts device`: carries a player between this terminal and another device.

use std::io::{self, IsTerminal, Write};

use crossterm::style::Stylize;
use noughts_client::server_of_device_link;

use crate::{
    Error,
    profile::Profile,
    session::{reach, recognise},
};

const MARGIN: usize = 4;

/// Prints a code for this terminal's player.
///
/// # Errors
/// If there is no such player, or the server cannot be used.
pub async fn show_code(url: &str, profile: &str) -> Result<(), Error> {
    let (profile, visitor) = (Profile::named(profile)?, reach(url).await?);
    let tokens = profile.tokens(&visitor.address()).map_err(Error::Profile)?;
    let (_, token) =
        recognise(&visitor, &tokens).await?.ok_or(Error::NoPlayer(visitor.address()))?;
    let made = visitor.with_token(&token)?.create_device_code().await?;
    let picture = if io::stdout().is_terminal() { draw(&made.qr_code) } else { String::new() };
    let (code, url) = (plain(&made.code), plain(&made.url));
    say(&format!(
        "{picture}Your code is {code}. It works once, for ten minutes, and whoever has it becomes you.\n\
         On your other device, open {url}\n\
         or run: noughts device '{url}'\n"
    ))
}

/// Makes this terminal the code's player. The server is the link's, or else the one at `url`.
/// The player who was here gets a profile of their own.
///
/// # Errors
/// If the code or the server cannot be used, or the player says no.
pub async fn redeem_code(code: &str, url: &str, profile: &str, is_sure: bool) -> Result<(), Error> {
    let visitor = reach(server_of_device_link(code).as_deref().unwrap_or(url)).await?;
    let (profile, address) = (Profile::named(profile)?, visitor.address());
    let earlier = recognise(&visitor, &profile.tokens(&address).map_err(Error::Profile)?).await?;
    if !is_sure
        && let Some((_, token)) = &earlier
        && !visitor.with_token(token)?.rooms(true).await?.is_empty()
    {
        confirm()?;
    }
    // Before the code is spent, to find out whether its token can be kept.
    profile.keep(&address, None).map_err(Error::Profile)?;
    let redeemed = visitor.redeem_device_code(code).await?;
    profile.keep(&address, Some(&redeemed.token)).map_err(Error::Profile)?;
    let player = redeemed.player.unwrap_or_default();
    let who = plain(if player.name.is_empty() { &player.alias } else { &player.name });
    say(&format!("This terminal is now {who}. Play on with: noughts play --url {address}\n"))?;

    let Some((earlier, token)) = earlier.filter(|(earlier, _)| earlier.id != player.id) else {
        return Ok(());
    };
    let name = earlier.alias.to_lowercase().replace(' ', "-");
    Profile::named(&name)?.keep(&address, Some(&token)).map_err(Error::Profile)?;
    say(&format!("To be its earlier player again, add: --profile {name}\n"))
}

fn confirm() -> Result<(), Error> {
    say("This terminal has games of its own, which the other player will not have. They will \
         move to a profile of their own. Go ahead? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).map_err(Error::Terminal)?;
    if ["y", "yes"].contains(&&*answer.trim().to_lowercase()) {
        Ok(())
    } else {
        Err(Error::NotConfirmed)
    }
}

/// Two rows to a line, in colors of its own, since a scanner needs dark on light.
fn draw(rows: &[String]) -> String {
    let is_dark = |row: usize, column: usize| {
        let square =
            || rows.get(row.checked_sub(MARGIN)?)?.as_bytes().get(column.checked_sub(MARGIN)?);
        square() == Some(&b'#')
    };
    let side = rows.len() + 2 * MARGIN;
    let line = |row| {
        let block = |column| {
            [[' ', '▄'], ['▀', '█']][usize::from(is_dark(row, column))]
                [usize::from(is_dark(row + 1, column))]
        };
        format!("{}\n", String::from_iter((0..side).map(block)).black().on_white())
    };
    (0..side).step_by(2).map(line).collect()
}

fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control(), "")
}

fn say(text: &str) -> Result<(), Error> {
    write!(io::stdout(), "{text}").and_then(|()| io::stdout().flush()).map_err(Error::Terminal)
}
