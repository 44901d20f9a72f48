//! `noughts device`: carries a player between this terminal and another device.

use std::io::{self, IsTerminal, Write};

use crossterm::style::Stylize;
use noughts_client::{server_of_device_link, v1::ErrorReason};

use crate::{
    Error,
    profile::Profile,
    session::{connect, find_player},
    wording::name_or_alias,
};

const QR_MARGIN: usize = 4;

/// Prints a code for this terminal's player.
pub async fn show_code(url: &str, profile: &str) -> Result<(), Error> {
    let (profile, visitor) = (Profile::named(profile)?, connect(url).await?);
    let tokens = profile.tokens(&visitor.address()).map_err(Error::Profile)?;
    let (_, token) =
        find_player(&visitor, &tokens).await?.ok_or(Error::NoPlayer(visitor.address()))?;
    let made = visitor.with_token(&token)?.create_device_code().await?;
    let picture =
        if io::stdout().is_terminal() { draw_qr_code(&made.qr_code) } else { String::new() };
    let (code, url) = (printable(&made.code), printable(&made.url));
    print(&format!(
        "{picture}Your code is {code}. It works once, for ten minutes, and whoever has it becomes you.\n\
         On your other device, open {url}\n\
         or run: noughts device '{url}'\n"
    ))
}

/// Makes this terminal the code's player. The server is the link's, or else the one at `url`.
/// The player who was here gets a profile of their own.
pub async fn redeem_code(
    code: &str,
    url: &str,
    profile: &str,
    confirmed: bool,
) -> Result<(), Error> {
    let visitor = connect(server_of_device_link(code).as_deref().unwrap_or(url)).await?;
    let (profile, address) = (Profile::named(profile)?, visitor.address());
    let tokens = profile.tokens(&address).map_err(Error::Profile)?;
    let earlier = match find_player(&visitor, &tokens).await {
        // A suspended player's token stays in the profile, behind the new one.
        Err(Error::Client(error)) if error.reason() == Some(ErrorReason::PlayerSuspended) => None,
        found => found?,
    };
    if !confirmed
        && let Some((_, token)) = &earlier
        && !visitor.with_token(token)?.rooms(true).await?.is_empty()
    {
        confirm()?;
    }
    // Check that the profile can be written before the code is spent.
    profile.save(&address, None).map_err(Error::Profile)?;
    let redeemed = visitor.redeem_device_code(code).await?;
    profile.save(&address, Some(&redeemed.token)).map_err(Error::Profile)?;
    let player = redeemed.player.unwrap_or_default();
    let who = printable(name_or_alias(&player));
    print(&format!("This terminal is now {who}. Play on with: noughts play --url {address}\n"))?;

    let Some((earlier, token)) = earlier.filter(|(earlier, _)| earlier.id != player.id) else {
        return Ok(());
    };
    let name = earlier.alias.to_lowercase().replace(' ', "-");
    Profile::named(&name)?.save(&address, Some(&token)).map_err(Error::Profile)?;
    print(&format!("To be its earlier player again, add: --profile {name}\n"))
}

fn confirm() -> Result<(), Error> {
    print(
        "This terminal has games of its own, which the other player will not have. They will \
         move to a profile of their own. Go ahead? [y/N] ",
    )?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).map_err(Error::Terminal)?;
    let is_yes = ["y", "yes"].contains(&&*answer.trim().to_lowercase());
    if is_yes { Ok(()) } else { Err(Error::NotConfirmed) }
}

/// Draws two rows to a line, in fixed colors, since a scanner needs dark on light.
fn draw_qr_code(rows: &[String]) -> String {
    let is_dark = |row: usize, column: usize| {
        let square = || {
            rows.get(row.checked_sub(QR_MARGIN)?)?.as_bytes().get(column.checked_sub(QR_MARGIN)?)
        };
        square() == Some(&b'#')
    };
    let side = rows.len() + 2 * QR_MARGIN;
    let line = |row| {
        let block = |column| {
            [[' ', '▄'], ['▀', '█']][usize::from(is_dark(row, column))]
                [usize::from(is_dark(row + 1, column))]
        };
        format!("{}\n", String::from_iter((0..side).map(block)).black().on_white())
    };
    (0..side).step_by(2).map(line).collect()
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, "")
}

fn print(text: &str) -> Result<(), Error> {
    write!(io::stdout(), "{text}").and_then(|()| io::stdout().flush()).map_err(Error::Terminal)
}
