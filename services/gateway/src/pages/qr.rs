//! A room's link as a QR code, so that no frontend needs a library for one.

use http::StatusCode;
use noughts_proto::RoomId;
use noughts_service::Response;
use qrcode::{QrCode, render::svg};

use super::{page, text};

const LONGEST_LINK: usize = 300;

/// The link comes from the caller, who knows better than the server at what address it was reached.
pub(super) fn of_link(query: &str) -> Response {
    let link = url::form_urlencoded::parse(query.as_bytes())
        .find(|(name, _)| name == "link")
        .map(|(_, link)| link);
    let code = link
        .filter(|link| {
            link.len() <= LONGEST_LINK && link.starts_with("http") && link.parse::<RoomId>().is_ok()
        })
        .and_then(|link| QrCode::new(link.as_bytes()).ok());
    match code {
        Some(code) => {
            page(StatusCode::OK, "image/svg+xml", code.render::<svg::Color>().build().into())
        }
        None => text(StatusCode::BAD_REQUEST, "Give a room's link, as /qr.svg?link=LINK.\n"),
    }
}
