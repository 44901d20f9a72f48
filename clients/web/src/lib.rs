//! The web app, built into the binary. `build/` joins its modules into one script, and its styles
//! into one sheet.

use std::borrow::Cow;

/// The HTML, with placeholders such as `{{language}}` for the gateway to fill.
pub const PAGE: &str = include_str!("../index.html");
/// The script that goes in the page itself.
pub const LOAD_FAILURE: &str = include_str!(concat!(env!("OUT_DIR"), "/load-failure.js"));
pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/app.js"));
pub const STYLES: &str = include_str!(concat!(env!("OUT_DIR"), "/app.css"));

/// The moderators' console, likewise. Its page links to the app's styles too.
pub const CONSOLE_PAGE: &str = include_str!("../console/index.html");
pub const CONSOLE_SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/console.js"));
pub const CONSOLE_STYLES: &str = include_str!(concat!(env!("OUT_DIR"), "/console.css"));

#[derive(rust_embed::Embed)]
#[folder = "public"]
struct Public;

/// The files that are served as they are, by a name such as `art/pip.svg`.
pub fn public_files() -> impl Iterator<Item = (Cow<'static, str>, Cow<'static, [u8]>)> {
    Public::iter().filter_map(|name| Public::get(&name).map(|file| (name, file.data)))
}
