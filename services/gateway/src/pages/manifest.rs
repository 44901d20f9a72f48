//! The web app manifest, by which a phone puts the site on its home screen.

use http::{StatusCode, header::VARY};
use noughts_locales::{Catalogue, message};
use noughts_roster::Site;
use noughts_service::{Response, ResponseExt};
use serde_json::json;

use super::{
    assets::{Assets, LOGO},
    response::page,
};

/// The app's background, as in its styles.
pub(super) const PAPER: &str = "#fff5e3";

pub(super) fn manifest(site: &Site, assets: &Assets, language: &Catalogue) -> Response {
    let icon = |name, sizes, purpose| json!({ "src": assets.url(name), "sizes": sizes, "type": "image/png", "purpose": purpose });
    let icons = match &site.logo {
        Some(logo) => {
            vec![json!({ "src": assets.url(LOGO), "sizes": "any", "type": logo.media_type })]
        }
        None => vec![
            icon("icons/192.png", "192x192", "any"),
            icon("icons/512.png", "512x512", "any"),
            icon("icons/maskable.png", "512x512", "maskable"),
        ],
    };
    let manifest = json!({
        "name": site.name(),
        "description": language.say(&message!("home-tagline")),
        "lang": language.tag,
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": site.accent.as_ref().map_or(PAPER, |accent| &accent.color),
        "icons": icons,
    });
    page(StatusCode::OK, "application/manifest+json", manifest.to_string().into())
        .with_header(VARY, "accept-language")
}
